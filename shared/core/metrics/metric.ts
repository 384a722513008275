import type { Predictions } from "../learners/learner.ts";
import { dot, mean, sum } from "../numeric/arrays.ts";
import type { Problem } from "../table/dataset.ts";

/** The answers for the rows being scored. */
export interface Truth {
  values: Float64Array;
  /** 0 for regression. */
  classCount: number;
  /** The class that a two-class metric is about. */
  positive: number;
  /** The user's own weight for each row. Absent means all 1. */
  weights?: Float64Array;
  cost?: Cost;
}

/** The price of missing a positive row, and of a false alarm. */
export interface Cost {
  fn: number;
  fp: number;
}

export type Scorer = (predictions: Predictions) => number;

export interface Metric {
  problem: Problem;
  higherIsBetter: boolean;
  needsProbabilities: boolean;
  prepare(truth: Truth): Scorer;
}

/** Turns a score into a loss, and a loss back into the very same score. */
export function flipSign(metric: Metric, value: number): number {
  return metric.higherIsBetter ? 0 - value : value;
}

/** The positive class's value where there are two classes, else the plain mean over all classes. */
export function overClasses({ classCount, positive }: Truth, scoreOf: (label: number) => number): number {
  if (classCount === 2) return scoreOf(positive);
  let total = 0;
  for (let label = 0; label < classCount; label++) total += scoreOf(label);
  return total / classCount;
}

export function weightedMean(values: Float64Array, weights: Float64Array | undefined): number {
  return weights ? dot(values, weights) / sum(weights) : mean(values);
}
