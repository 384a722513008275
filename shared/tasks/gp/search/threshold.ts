import type { MethodContext } from "../../../core/methods/method.ts";
import { flipSign } from "../../../core/metrics/metric.ts";
import { metrics } from "../../../core/metrics/registry.ts";
import { decisionScoring, prepareScorer, truthOf } from "../../../core/metrics/scorers.ts";
import { argmin, mean } from "../../../core/numeric/arrays.ts";
import { log } from "../../../core/numeric/portable-math.ts";
import { rounded } from "../../../core/programs/tree.ts";
import { classSizes } from "../../../core/table/dataset.ts";
import type { GpSettings } from "./context.ts";
import { type Formula, predictionsOf } from "./formula.ts";

/** In log-odds: a coarse grid, and then the steps from the best of that. Nearer ones come first, and win a tie. */
const COARSE = [0, ...[1, 2, 3, 4, 5, 6, 7, 8].flatMap((step) => [-step, step])];
const FINE = [0, -0.25, 0.25, -0.5, 0.5, -0.75, 0.75];
/** A fine step's score is averaged with its neighbours', so that a lucky gap between rows does not win. */
const NEIGHBOURS = FINE.slice(0, 5);
/** With many classes, this many coarse steps move each threshold by the log of its class's share of the largest. */
const STEPS_TO_BALANCE = 4;
const THRESHOLD_DIGITS = 4;

/**
 * The thresholds that suit the metric best. Many classes' thresholds move together, by how common each
 * class is.
 */
export function fitThresholds(
  { dataset, settings }: MethodContext<GpSettings>,
  formulas: Formula[],
  scores: Float64Array[],
): Formula[] {
  const { target, labelled } = dataset;
  const { threshold } = settings;
  if (typeof threshold === "number")
    return formulas.map((formula) => ({ ...formula, threshold: log(threshold / (1 - threshold)) }));
  if (target.problem === "regression" || (metrics[settings.metric].needsProbabilities && !threshold))
    return formulas;
  const scoring = decisionScoring(settings);
  const metric = metrics[scoring.metric];
  const sizes = classSizes(target, labelled);
  const slopes = formulas.map((_, label) =>
    formulas.length === 1 ? 1 : log(Math.max(1, sizes[label]) / Math.max(...sizes)) / STEPS_TO_BALANCE,
  );
  const movedTo = (place: number): Formula[] =>
    formulas.map((formula, at) => ({ ...formula, threshold: rounded(place * slopes[at], THRESHOLD_DIGITS) }));
  const score = prepareScorer(scoring, truthOf(dataset, labelled));
  const losses = new Map<number, number>();
  const lossAt = (place: number): number =>
    losses.getOrInsertComputed(place, () =>
      flipSign(metric, score(predictionsOf(movedTo(place), scores, false))),
    );
  const rough = COARSE[argmin(COARSE.map(lossAt))];
  const smoothed = FINE.map((step) => mean(NEIGHBOURS.map((near) => lossAt(rough + step + near))));
  return movedTo(rough + FINE[argmin(smoothed)]);
}
