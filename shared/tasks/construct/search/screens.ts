// A screen scores a candidate against the model's residuals, with no fit. Its merit is a χ², less what luck and the
// candidate's size would give, so 0 is worthless.

import { gather, sum } from "../../../core/numeric/arrays.ts";
import type { InputReader } from "../../../core/programs/evaluator.ts";
import { BINS, Evaluator } from "../../../core/programs/evaluator.ts";
import { LinearGain } from "../../../core/programs/linear-gain.ts";
import type { Tree } from "../../../core/programs/tree.ts";
import { bounded, inputsUsed, isInput, LEAST_SIZE, nodesOf, sizeOf } from "../../../core/programs/tree.ts";
import type { Leaf, Residuals } from "./working-table.ts";

/** In χ², what each node of a formula costs. */
const NODE_PRICE = 1.5;
/** A gain is also discounted by this share for each node. */
const NODE_SHARE = { trees: 0.08, linear: 0.03 };
/** A candidate is cut into each of these numbers of parts, and its best χ² counts. */
const COARSE_BINS = [2, 5, 12];
/** A candidate's median and spread are estimated from this many values. The spread leaves out each tail. */
const SAMPLED_VALUES = 31;
const TAIL_VALUES = 5;
/** Errors are clipped to this many standard deviations. A few huge errors would otherwise choose every column. */
const GREATEST_ERROR = 4;

function discounted(gain: number, size: number, share: number): number {
  return gain / (1 + share * size) - NODE_PRICE * size;
}

export interface Screen {
  meritOf(tree: Tree): number;
  /** From now on, what this tree explains counts as known. */
  absorb(tree: Tree): void;
}

export type LeafEvaluator = Evaluator<Leaf>;

export function evaluatorFor(leaves: Leaf[], rows: Int32Array, basis = 0): LeafEvaluator {
  return new Evaluator(leaves, { rows: rows.length, basis });
}

/** While searching, a blank is its column's mean. */
function readFilled(values: Float64Array, rows: Int32Array, into: Float32Array): void {
  let total = 0;
  let count = 0;
  for (let at = 0; at < rows.length; at++) {
    const value = values[rows[at]];
    into[at] = bounded(value);
    if (Number.isNaN(value)) continue;
    total += into[at];
    count++;
  }
  for (let at = 0; at < rows.length && count < rows.length; at++)
    if (Number.isNaN(into[at])) into[at] = total / count || 0;
}

export function leafReader(rows: Int32Array): InputReader<Leaf> {
  return ({ values }, into) => readFilled(values, rows, into);
}

/** For trees: whether the residuals' mean changes along the candidate, in any shape. */
class BinScreen implements Screen {
  private readonly evaluator: LeafEvaluator;
  private readonly errors: Float32Array;
  private readonly curvatures: Float32Array;
  /** For each bin: the sum of the errors, and of their squares. */
  private readonly sums = new Float64Array(2 * BINS);
  private readonly sample = new Float32Array(SAMPLED_VALUES);

  constructor(evaluator: LeafEvaluator, { errors, curvatures, predictions }: Residuals, rows: Int32Array) {
    this.evaluator = evaluator;
    this.errors = evaluator.room.targets.subarray(0, rows.length);
    this.curvatures = new Float32Array(gather(curvatures, rows));
    for (let at = 0; at < rows.length; at++)
      this.errors[at] = Math.max(-GREATEST_ERROR, Math.min(errors[rows[at]], GREATEST_ERROR));
    const shift = sum(this.errors) / sum(this.curvatures);
    for (let at = 0; at < rows.length; at++) this.errors[at] -= shift * this.curvatures[at];
    // A model that is too timid, or too bold, would make every column that resembles the target look useful.
    evaluator.values.set(gather(predictions, rows));
    this.absorbLatest();
  }

  meritOf(tree: Tree): number {
    // A leaf that comes twice mostly cancels, or only bends the column in a way that a tree cannot see.
    const inputs = nodesOf(tree).filter(isInput).length;
    if (inputs > inputsUsed([tree]).length) return -this.errors.length;
    this.evaluator.run(tree);
    this.bin();
    return discounted(
      Math.max(...COARSE_BINS.map((count) => this.excess(count))),
      2 * inputs - 1,
      NODE_SHARE.trees,
    );
  }

  absorb(tree: Tree): void {
    this.evaluator.run(tree);
    this.absorbLatest();
  }

  private absorbLatest(): void {
    const { errors, curvatures } = this;
    const bins = this.evaluator.room.bins.subarray(0, errors.length);
    this.bin();
    const parts = new Uint8Array(BINS);
    this.excess(COARSE_BINS[COARSE_BINS.length - 1], parts);
    const [totals, weights] = [new Float64Array(BINS), new Float64Array(BINS).fill(1)];
    for (let at = 0; at < bins.length; at++) {
      totals[parts[bins[at]]] += errors[at];
      weights[parts[bins[at]]] += curvatures[at];
    }
    for (let at = 0; at < bins.length; at++)
      errors[at] -= (curvatures[at] * totals[parts[bins[at]]]) / weights[parts[bins[at]]];
  }

  /** Values are squashed about their median, which spreads them over the bins with no sort. */
  private bin(): void {
    const { sample, evaluator } = this;
    const { values } = evaluator;
    for (let at = 0; at < SAMPLED_VALUES; at++)
      sample[at] = values[Math.floor(((at + 0.5) * values.length) / SAMPLED_VALUES)];
    sample.sort();
    const middle = sample[SAMPLED_VALUES >> 1];
    const spread =
      (sample[SAMPLED_VALUES - 1 - TAIL_VALUES] - sample[TAIL_VALUES]) / 2 ||
      (sample[SAMPLED_VALUES - 1] - sample[0]) / 2 ||
      Math.abs(middle) ||
      1;
    evaluator.binTargets(middle, Math.max(spread, LEAST_SIZE), this.sums);
  }

  /** Joins the bins into so many parts of about equal weight, and gives their χ² less its mean and one standard deviation under chance. */
  private excess(count: number, parts?: Uint8Array): number {
    const { sums } = this;
    let whole = 0;
    for (let bin = 0; bin < BINS; bin++) whole += sums[2 * bin + 1];
    let squares = 0;
    let closed = 0;
    let passed = 0;
    let error = 0;
    let weight = 0;
    for (let bin = 0; bin < BINS; bin++) {
      if (parts) parts[bin] = closed;
      error += sums[2 * bin];
      weight += sums[2 * bin + 1];
      if (weight === 0 || (weight < (whole - passed) / (count - closed) && bin + 1 < BINS)) continue;
      squares += (error * error) / weight;
      passed += weight;
      closed++;
      error = weight = 0;
    }
    const freedom = Math.max(1, closed - 1);
    return squares - freedom - Math.sqrt(2 * freedom);
  }
}

/** For linear models: what the candidate would add to the terms that there are. */
class LinearScreen implements Screen {
  private readonly model: LinearGain;
  private readonly evaluator: LeafEvaluator;
  /** Each row's squared error. */
  private readonly squares: Float64Array;

  constructor(evaluator: LeafEvaluator, { errors, curvatures }: Residuals, rows: Int32Array, terms: Tree[]) {
    const { weights, targets } = evaluator.room;
    const [own, weighing] = [gather(errors, rows), gather(curvatures, rows)];
    const shift = sum(own) / sum(weighing);
    weights.set(weighing);
    targets.set(own.map((error, at) => error - shift * weighing[at]));
    this.evaluator = evaluator;
    this.squares = own.map((error) => error * error);
    this.model = new LinearGain(evaluator, sum(weighing));
    for (const term of terms) this.model.add(term);
  }

  meritOf(tree: Tree): number {
    const term = this.model.of(tree);
    const merit = (gain: number): number => discounted(gain, sizeOf(tree), NODE_SHARE.linear);
    return merit(!term || merit(term.gain) < 0 ? 0 : term.gain * this.whiteCorrection(term.mean));
  }

  /** White's correction, for the latest tree. A column that rests on a few rows is worth no more than those can show. */
  private whiteCorrection(mean: number): number {
    const {
      values,
      room: { weights },
    } = this.evaluator;
    const { squares } = this;
    let expected = 0;
    let found = 0;
    for (let at = 0; at < values.length; at++) {
      const square = (values[at] - mean) * (values[at] - mean);
      expected += weights[at] * square;
      found += squares[at] * square;
    }
    return Math.min(1, expected / found);
  }

  absorb(tree: Tree): void {
    this.model.add(tree);
  }
}

/**
 * `terms` are what a linear model has already, and a screen for trees is given none. The evaluator must hold the rows,
 * and serves one screen at a time.
 */
export function screenOn(
  evaluator: LeafEvaluator,
  residuals: Residuals,
  rows: Int32Array,
  terms?: Tree[],
): Screen {
  return terms
    ? new LinearScreen(evaluator, residuals, rows, terms)
    : new BinScreen(evaluator, residuals, rows);
}
