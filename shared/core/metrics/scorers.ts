// Scores predictions by a job's metric, at its decision threshold.

import type { Predictions } from "../learners/learner.ts";
import { argmin, ascending, gather, mean, range } from "../numeric/arrays.ts";
import type { Dataset } from "../table/dataset.ts";
import { type Cost, flipSign, type Scorer, type Truth } from "./metric.ts";
import { metrics } from "./registry.ts";

export const TUNED = "tuned";

export interface Scoring {
  metric: string;
  cost?: Cost;
  /** The probability from which the positive class is predicted. Absent, the likelier class is. */
  threshold?: number | typeof TUNED;
}

/** Thresholds are tried at quantiles of each class's probabilities, so a rare class gets as many as a common one. */
const QUANTILES = 32;
/** A threshold's loss is smoothed over this many on each side, so that a lucky gap between rows does not win. */
const NEIGHBOURS = 2;

export function truthOf({ target, scoreWeights }: Dataset, rows: Int32Array): Truth {
  return {
    values: gather(target.values, rows),
    classCount: target.classes.length,
    positive: target.positive,
    weights: scoreWeights && gather(scoreWeights, rows),
  };
}

export function pickTruth(truth: Truth, rows: Int32Array): Truth {
  return {
    ...truth,
    values: gather(truth.values, rows),
    weights: truth.weights && gather(truth.weights, rows),
  };
}

/** For predictions whose classes are decided already. */
export function prepareScorer({ metric, cost }: Scoring, truth: Truth): Scorer {
  return metrics[metric].prepare({ ...truth, cost });
}

/** The metric that a threshold is tuned for. No threshold changes a metric of probabilities, so F1 replaces it. */
export function decisionScoring(scoring: Scoring): Scoring {
  return metrics[scoring.metric].needsProbabilities ? { metric: "f1" } : scoring;
}

export function needsProbabilities({ metric, threshold }: Scoring): boolean {
  return metrics[metric].needsProbabilities || threshold !== undefined;
}

export function chancesOf({ values: { length }, probabilities }: Predictions, label: number): Float64Array {
  return probabilities.subarray(label * length, (label + 1) * length);
}

export function decideAt(
  predictions: Predictions,
  positive: number,
  threshold: number | undefined,
): Predictions {
  if (threshold === undefined) return predictions;
  const chances = chancesOf(predictions, positive);
  const values = new Float64Array(chances.length);
  for (let row = 0; row < values.length; row++) values[row] = +(chances[row] >= threshold) ^ positive ^ 1;
  return { ...predictions, values };
}

/** The midpoints between neighbouring quantiles, in ascending order. */
function thresholdsToTry({ values: answers }: Truth, chances: Float64Array): number[] {
  const marks = [0, 1].flatMap((label) => {
    const own = chances.filter((_, row) => answers[row] === label).sort();
    if (own.length === 0) return [];
    return Array.from(range(QUANTILES + 1), (at) => own[Math.floor((at * (own.length - 1)) / QUANTILES)]);
  });
  const sorted = [...new Set([0, 1, ...marks])].sort(ascending);
  return sorted.slice(1).map((mark, at) => (mark + sorted[at]) / 2);
}

export function bestThreshold(scoring: Scoring, truth: Truth, predictions: Predictions): number {
  const tunedFor = decisionScoring(scoring);
  const score = prepareScorer(tunedFor, truth);
  const thresholds = thresholdsToTry(truth, chancesOf(predictions, truth.positive));
  const losses = thresholds.map((threshold) =>
    flipSign(metrics[tunedFor.metric], score(decideAt(predictions, truth.positive, threshold))),
  );
  // Where probabilities take only a few values, neighbouring thresholds are far apart.
  const reach = thresholds.length > QUANTILES ? NEIGHBOURS : 0;
  const smoothed = losses.map(
    (loss, at) => loss + mean(losses.slice(Math.max(0, at - reach), at + reach + 1)),
  );
  return thresholds[argmin(smoothed.map((loss) => (Number.isNaN(loss) ? Infinity : loss)))];
}

/** For a search's candidates. A tuned threshold is each candidate's best on these very rows. */
export function prepareSearchScorer(scoring: Scoring, truth: Truth): Scorer {
  const score = prepareScorer(scoring, truth);
  const { metric, threshold } = scoring;
  if (threshold === undefined || metrics[metric].needsProbabilities) return score;
  return (predictions) =>
    score(
      decideAt(
        predictions,
        truth.positive,
        threshold === TUNED ? bestThreshold(scoring, truth, predictions) : threshold,
      ),
    );
}
