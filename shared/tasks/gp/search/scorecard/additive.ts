// Logistic regression on binned columns, by Newton steps on one column at a time (backfitting).
import { sum } from "../../../../core/numeric/arrays.ts";
import { NormalEquations } from "../../../../core/numeric/normal-equations.ts";
import { probabilityOf } from "../formula.ts";
import type { Goal } from "../goal.ts";
import type { BinnedColumn } from "./bins.ts";

/** Multiples of the prior's precision. A bend in a number's effect is penalised more than a steady trend. */
const [BENDS, TREND] = [2, 0.25];
const MOST_SWEEPS = 30;
/** A sweep that gains less deviance than this is the last. */
const LEAST_GAIN = 0.05;
/** In log-odds. Newton's step overshoots where a bin has nearly one class. */
const LONGEST_STEP = 2;

export interface Effect {
  column: BinnedColumn;
  /** For each bin: its log-odds, and how firmly the rows fix that. */
  values: Float64Array;
  curvatures: Float64Array;
}

/** An entry of the penalty matrix. It shrinks a level towards 0, and a number's steps towards their mean. */
function penaltyBetween({ isOrdered, tests }: BinnedColumn, bin: number, other: number): number {
  if (!isOrdered) return +(bin === other);
  const ofSteps = bin === other ? +(bin > 0) + +(bin < tests.length) : -+(Math.abs(bin - other) === 1);
  const endOf = (own: number): number => +(own === tests.length) - +(own === 0);
  return BENDS * tests.length * ofSteps - (BENDS - TREND) * endOf(bin) * endOf(other);
}

export class AdditiveModel {
  readonly effects: Effect[] = [];
  intercept = 0;
  private readonly goal: Goal;
  private readonly precision: number;
  private readonly scores: Float64Array;
  private readonly errors: Float64Array;
  private readonly curvatures: Float64Array;

  /** `precision` is that of the prior on a level's log-odds. */
  constructor(goal: Goal, precision: number) {
    this.precision = precision;
    this.goal = goal;
    [this.scores, this.errors, this.curvatures] = [0, 1, 2].map(() => new Float64Array(goal.answers.length));
    this.fit();
  }

  get probabilities(): Float64Array {
    return this.scores.map(probabilityOf);
  }

  /** About the deviance that the column would save. */
  gainOf(column: BinnedColumn): number {
    return this.stepOf(emptyEffect(column)).gain;
  }

  add(...columns: BinnedColumn[]): void {
    this.effects.push(...columns.map(emptyEffect));
    this.fit();
  }

  private fit(): void {
    const { scores } = this;
    for (let sweep = 0, gain = Infinity; sweep < MOST_SWEEPS && gain > LEAST_GAIN; sweep++) {
      this.measure();
      const shift = bounded(sum(this.errors) / sum(this.curvatures));
      gain = shift * sum(this.errors);
      this.intercept += shift;
      for (let row = 0; row < scores.length; row++) scores[row] += shift;
      for (const effect of this.effects.toReversed()) {
        this.measure();
        const { step, gain: own } = this.stepOf(effect);
        for (const [bin, change] of step.entries()) effect.values[bin] += change;
        for (let row = 0; row < scores.length; row++) scores[row] += step[effect.column.bins[row]];
        gain += own;
      }
    }
    this.measure();
  }

  private measure(): void {
    const { answers, weights } = this.goal;
    for (let row = 0; row < answers.length; row++) {
      const probability = probabilityOf(this.scores[row]);
      this.errors[row] = weights[row] * (answers[row] - probability);
      this.curvatures[row] = weights[row] * probability * (1 - probability);
    }
  }

  private stepOf({ column, values, curvatures }: Effect): { step: Float64Array; gain: number } {
    const { length: count } = curvatures.fill(0);
    const slopes = values.map(
      (_, bin) =>
        -this.precision * sum(values.map((value, other) => penaltyBetween(column, bin, other) * value)),
    );
    for (let row = 0; row < column.bins.length; row++) {
      slopes[column.bins[row]] += this.errors[row];
      curvatures[column.bins[row]] += this.curvatures[row];
    }
    const productOf = (bin: number, other: number): number =>
      this.precision * penaltyBetween(column, bin, other) + (bin === other ? curvatures[bin] : 0);
    const equations = new NormalEquations(count, count, (bin, products) => {
      for (let other = 0; other < count; other++) products[other] = productOf(bin, other);
      products[count] = slopes[bin];
    });
    for (let bin = 0; bin < count; bin++) equations.setSquares(bin, productOf(bin, bin), productOf(bin, bin));
    const step = equations.solve(count, count).map(bounded);
    return { step, gain: sum(step.map((change, bin) => change * slopes[bin])) };
  }
}

const bounded = (step: number): number => Math.max(-LONGEST_STEP, Math.min(LONGEST_STEP, step)) || 0;

function emptyEffect(column: BinnedColumn): Effect {
  const count = column.tests.length + 1;
  return { column, values: new Float64Array(count), curvatures: new Float64Array(count) };
}
