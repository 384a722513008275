// A candidate law is tried on a few rows. One that does well there is fitted to more, and gets round weights
// where those fit as well.
import { argsortDown, dot, gather, mean, thinned, variance } from "../../../../core/numeric/arrays.ts";
import { log } from "../../../../core/numeric/portable-math.ts";
import type { Random } from "../../../../core/numeric/random.ts";
import type { Evaluator } from "../../../../core/programs/evaluator.ts";
import { emptyFormulas, type GpContext } from "../context.ts";
import { scoresOf } from "../formula.ts";
import { EXACT, goalOf } from "../goal.ts";
import { descriptionLength, isRound, nearestRound } from "./description-length.ts";
import {
  copyOf,
  factorsIn,
  type LawFunction,
  lawSize,
  normalised,
  type Sum,
  weightedIn,
} from "./expression.ts";
import { fitLaw, GREATEST_POWER, settlePowers } from "./fitting.ts";
import { formulaOf } from "./formula.ts";
import { LawGraph } from "./graph.ts";
import type { Vocabulary } from "./moves.ts";
import { LawRows } from "./rows.ts";

const [TRIAL_ROWS, MOST_ROWS] = [96, 2000];
export const MOST_SIZE = 26;
const EFFORTS = {
  first: { steps: 14, leastGain: 0.02 },
  rounding: { steps: 6, leastGain: 0.02 },
  final: { steps: 8, leastGain: 0.001 },
};
/** The least share of the loose powers that each pass rounds. */
const ROUNDING_PASSES = [0.5, 0.5, 1];
/** A weight is tried at a round value only from within this share of it. */
const NEAR_ROUND = 0.2;
/** A law with a pole among the rows has its loss multiplied by this. */
const POLE_HANDICAP = 100;
/** The share of the variance that rounding to 32 bits may cost. */
const FLOAT_ERRORS = 1e-7;
/** One that is listed twice is drawn twice as often. */
const DRAWN_FUNCTIONS: LawFunction[] = ["sin", "sin", "cos", "cos", "exp", "exp", "log", "tanh"];

export interface Trial {
  sum: Sum;
  /** The unexplained share of the target's variance, as is every loss here. */
  loss: number;
}

export interface Law extends Trial {
  trialLoss: number;
  size: number;
  /** The description length of the law and of the rows' errors together, in nats. */
  length: number;
}

export const isExact = (law: Trial | undefined): boolean => law !== undefined && law.loss < 10 * EXACT;

export class LawFitter {
  readonly vocabulary: Vocabulary;
  readonly trialRows: LawRows;
  private readonly rows: LawRows;
  private readonly evaluator: Evaluator;
  private readonly allows: { halves: boolean; division: boolean };

  constructor(gp: GpContext, random: Random) {
    const { dataset, settings } = gp.context;
    const [formula] = emptyFormulas(dataset.target);
    const chosen = thinned(dataset.labelled, MOST_ROWS);
    const answers = gather(dataset.target.values, chosen);
    const spread = variance(answers) || 1;
    const rowsOf = (rows: Int32Array): LawRows =>
      new LawRows(goalOf(dataset, formula, rows), spread, (input) => gp.valuesOf(input, rows));
    // Rows far from the mean say most about a law, and least about its noise, so they are drawn more often.
    const centre = mean(answers);
    const keys = answers.map((answer) => log(random()) / (Math.abs(answer - centre) + Math.sqrt(spread) / 2));
    this.rows = rowsOf(chosen);
    this.evaluator = gp.evaluationSet(chosen).evaluator;
    this.trialRows = rowsOf(Int32Array.from(argsortDown(keys).slice(0, TRIAL_ROWS), (at) => chosen[at]));
    const isAllowed = (name: string): boolean => settings.primitives?.includes(name) ?? true;
    this.allows = { halves: isAllowed("sqrt"), division: isAllowed("divide") };
    const ranges = gp.ranges();
    this.vocabulary = {
      inputs: ranges.length,
      positive: [...ranges.keys()].filter((input) => ranges[input][0] > 0),
      functions: DRAWN_FUNCTIONS.filter(isAllowed),
    };
  }

  /** Fits a candidate to the trial rows. It gives up past `bar`, since rounding powers only raises the loss. */
  tryOut(start: Sum, bar: number): Trial {
    const sum = copyOf(start);
    let loss = fitLaw(sum, this.trialRows, EFFORTS.first);
    for (const share of ROUNDING_PASSES) {
      if (!(loss < bar) || !settlePowers(sum, this.trialRows, share, this.allows.halves)) break;
      loss = fitLaw(sum, this.trialRows, EFFORTS.rounding);
    }
    const normal = loss < bar ? normalised(sum) : [];
    return { sum: normal, loss: this.isWellFormed(normal) ? loss : Infinity };
  }

  /** Fits a promising trial to all the rows, and rounds its weights. Absent if the result cannot be used. */
  finish(trial: Trial): Law | undefined {
    let best = this.scored(copyOf(trial.sum), trial.loss, true);
    if (isExact(best)) best = this.pruned(best);
    for (let at = weightedIn(best.sum).length - 1; at >= 0 && best.loss < Infinity; at--) {
      const { weight = 1, factors = [] } = weightedIn(best.sum)[at] ?? {};
      const round = nearestRound(weight);
      if (isRound(weight)) continue;
      // A constant may be needless. In an exact law, so may any product, whose weight is then nearly nothing.
      const values = [
        ...(isExact(best) || factors.length === 0 ? [0] : []),
        ...(Math.abs(weight / round - 1) < NEAR_ROUND ? [round] : []),
      ];
      for (const value of values) {
        const sum = copyOf(best.sum);
        weightedIn(sum)[at].weight = value;
        const other = this.scored(copyOf(normalised(sum)), trial.loss, false);
        if (other.length >= best.length) continue;
        best = other;
        break;
      }
    }
    return best.loss < Infinity && this.isWellFormed(best.sum) && this.holdsAsTrees(best) ? best : undefined;
  }

  /** An exact law ends the search, so no later move could take out a needless factor. */
  private pruned(law: Law): Law {
    for (const at of factorsIn(law.sum).keys()) {
      const sum = copyOf(law.sum);
      factorsIn(sum)[at].power = 0;
      const other = this.scored(copyOf(normalised(sum)), law.trialLoss, true);
      if (other.length < law.length) return this.pruned(other);
    }
    return law;
  }

  /** Trees compute in 32 bits, which cannot follow a rapid oscillation or a near cancellation. */
  private holdsAsTrees({ sum, loss }: Law): boolean {
    const { answers, scales } = this.rows;
    const errors = scoresOf(formulaOf(sum), this.evaluator).map(
      (score, row) => (score - answers[row]) * scales[row],
    );
    return dot(errors, errors) < 2 * loss + FLOAT_ERRORS;
  }

  private isWellFormed(sum: Sum): boolean {
    const { halves, division } = this.allows;
    return (
      sum.length > 0 &&
      lawSize(sum) <= MOST_SIZE &&
      factorsIn(sum).every(({ input, call, power }) => {
        if (call && call !== "group" && !this.vocabulary.functions.includes(call)) return false;
        const isPlain = Number.isInteger(power) && power > 0;
        const isAllowed = (halves || Number.isInteger(power)) && (division || power > 0);
        const isDefined = isPlain || input === undefined || this.vocabulary.positive.includes(input);
        return isAllowed && isDefined && Number.isInteger(2 * power) && Math.abs(power) <= GREATEST_POWER;
      })
    );
  }

  private scored(sum: Sum, trialLoss: number, fitsAll: boolean): Law {
    const { rows } = this;
    const free = weightedIn(sum).filter(({ weight }) => fitsAll || !isRound(weight));
    const fitted = fitLaw(sum, rows, { ...EFFORTS.final, free });
    const graph = new LawGraph(sum, rows, []);
    graph.valuesAt([]);
    const loss = graph.hasPole() ? POLE_HANDICAP * fitted : fitted;
    const own = descriptionLength(sum, { inputs: this.vocabulary.inputs, rows: rows.count });
    return {
      sum,
      loss,
      trialLoss,
      size: lawSize(sum),
      length: own + (rows.count / 2) * log(Math.max(EXACT, loss)),
    };
  }
}
