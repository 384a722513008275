// A scorecard: a few columns, each of whose bins gives whole points. It is stored as a formula of tests.
import type { Conclusion, Method, MethodContext } from "../../../../core/methods/method.ts";
import { DIRECT } from "../../../../core/methods/units.ts";
import { argmax, argmin, best } from "../../../../core/numeric/arrays.ts";
import { type GpAnswer, lastValue } from "../answer.ts";
import { emptyFormulas, GpContext, type GpSettings } from "../context.ts";
import type { Formula } from "../formula.ts";
import { answerWithFront } from "../front.ts";
import { type Goal, goalOf } from "../goal.ts";
import { AdditiveModel, type Effect } from "./additive.ts";
import { type BinnedColumn, binnedColumns } from "./bins.ts";

export const POINTS_TO_DOUBLE = 20;
export const LOG_ODDS_A_POINT = Math.LN2 / POINTS_TO_DOUBLE;
const USUAL_COLUMNS = 8;
/** Neighbouring bins that differ by fewer standard errors than this are joined. */
const LEAST_GAP = 0.5;
const MOST_REFERENCE_COLUMNS = 40;
/**
 * Of the priors on log-odds. The reference model's has a standard deviation of 0.4. The card's is weaker, since it is
 * fitted to that model's probabilities and not to noisy labels.
 */
const PRECISIONS = { reference: 6, card: 1 };
/** In deviance: what a column of two bins saves by luck. */
const LEAST_GAIN = 1;

/** Each bin's log-odds, after joining the nearest neighbours in turn. At least two groups remain. */
function joined({ values, curvatures }: Effect): number[] {
  const runs = Array.from(values, (value, bin) => ({ value, curvature: curvatures[bin], bins: 1 }));
  while (runs.length > 2) {
    const gaps = runs.slice(1).map(({ value, curvature }, at) => {
      const step = value - runs[at].value;
      return (step * step) / (1 / curvature + 1 / runs[at].curvature);
    });
    const at = argmin(gaps);
    if (gaps[at] >= LEAST_GAP * LEAST_GAP) break;
    const [first, second] = runs.slice(at);
    const curvature = first.curvature + second.curvature;
    const value = first.value + ((second.value - first.value) * second.curvature) / (curvature || 1);
    runs.splice(at, 2, { value, curvature, bins: first.bins + second.bins });
  }
  return runs.flatMap(({ value, bins }) => Array(bins).fill(value));
}

function formulaOf(empty: Formula, { intercept, effects }: AdditiveModel): Formula {
  const formula: Formula = { ...empty, intercept, terms: [] };
  for (const effect of effects) {
    const { isOrdered, tests } = effect.column;
    const values = isOrdered ? joined(effect) : [...effect.values];
    const points = values.map((value) => Math.round((value - values[0]) / LOG_ODDS_A_POINT));
    formula.intercept += values[0];
    for (const [at, tree] of tests.entries()) {
      const step = points[at + 1] - (isOrdered ? points[at] : 0);
      if (step !== 0) formula.terms.push({ weight: step * LOG_ODDS_A_POINT, tree });
    }
  }
  return formula;
}

/**
 * The answers become the probabilities of a model of many columns. The few columns that best reproduce those are
 * steadier than the few that best fit the labels (Piironen and others, 2020).
 */
function smoothed(goal: Goal, columns: BinnedColumn[], keep: string[]): Goal {
  const reference = new AdditiveModel(goal, PRECISIONS.reference);
  const meritOf = (column: BinnedColumn): number =>
    keep.includes(column.name) ? Infinity : reference.gainOf(column);
  reference.add(...best(columns, MOST_REFERENCE_COLUMNS + keep.length, meritOf));
  return { ...goal, answers: reference.probabilities };
}

/** The columns that must be kept come first, and then one at a time whichever gains most. */
function build(context: MethodContext<GpSettings>): Conclusion<GpAnswer> {
  const { dataset, settings } = context;
  const { keep = [], maxColumns = Math.max(USUAL_COLUMNS, keep.length) } = settings;
  const gp = new GpContext(context);
  const [empty] = emptyFormulas(dataset.target);
  const columns = binnedColumns(gp);
  const model = new AdditiveModel(
    smoothed(goalOf(dataset, empty, dataset.labelled), columns, keep),
    PRECISIONS.card,
  );
  model.add(...columns.filter(({ name }) => keep.includes(name)));
  const open = columns.filter(({ name }) => !keep.includes(name));
  const cards = [[formulaOf(empty, model)]];
  while (model.effects.length < maxColumns && open.length > 0) {
    const gains = open.map((column) => model.gainOf(column));
    if (!(gains[argmax(gains)] > LEAST_GAIN)) break;
    model.add(open.splice(argmax(gains), 1)[0]);
    cards.push([formulaOf(empty, model)]);
  }
  return answerWithFront(gp, cards.pop() as Formula[], cards);
}

export const scorecardMethod: Method<GpSettings, GpAnswer> = {
  stages: () => [{ name: DIRECT, units: 1, evaluations: 1, indivisible: true }],
  start: (context) => ({
    unit: () => ({ compute: () => ({ evaluations: 0, value: build(context) }) }),
    conclude: lastValue,
  }),
};
