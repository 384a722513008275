// Where the result's held-out predictions were right and wrong, over all the folds.

import type { Predictions } from "../learners/learner.ts";
import type { Truth } from "../metrics/metric.ts";
import { chancesOf } from "../metrics/scorers.ts";
import { argsort, argsortDown, gather, mean, range, sum } from "../numeric/arrays.ts";

const CURVE_POINTS = 120;
const RESIDUAL_BINS = 20;
/** A larger matrix cannot be read. */
const MOST_CLASSES = 20;
const ROWS_A_BIN = 10;

/** With the rows from one probability up taken as positive. */
export interface CurvePoint {
  recall: number;
  falsePositiveRate: number;
  precision: number;
}

/** For rows with similar predictions: their mean, and quantiles of the target less the prediction. */
export interface ResidualBin {
  predicted: number;
  low: number;
  median: number;
  high: number;
}

export interface Diagnostics {
  /** Of two classes, by falling probability. */
  curve?: CurvePoint[];
  /** Rows by true class, and then by predicted class. */
  confusion?: number[][];
  /** `low` and `high` are the 10th and the 90th percentile. */
  residuals?: ResidualBin[];
}

type Fold = { truth: Truth; predictions: Predictions };

function joined(folds: Fold[], valuesOf: (fold: Fold) => Float64Array): Float64Array {
  return Float64Array.from(folds.flatMap((fold) => [...valuesOf(fold)]));
}

function curveOf(isPositive: Float64Array, chances: Float64Array): CurvePoint[] {
  const [order, positives] = [argsortDown(chances), sum(isPositive)];
  const points: CurvePoint[] = [];
  let found = 0;
  for (const [place, row] of order.entries()) {
    found += isPositive[row];
    // No threshold can part rows of equal probability.
    if (chances[order[place + 1]] === chances[row]) continue;
    points.push({
      recall: found / positives,
      falsePositiveRate: (place + 1 - found) / (order.length - positives),
      precision: found / (place + 1),
    });
  }
  // Even steps along the ROC curve, so that a rare class's part of it is not lost.
  const stepOf = (at: number): number =>
    Math.floor(((points[at].recall + points[at].falsePositiveRate) * CURVE_POINTS) / 2);
  return points.filter((_, at) => at === 0 || stepOf(at) > stepOf(at - 1));
}

function residualsOf(answers: Float64Array, predicted: Float64Array): ResidualBin[] {
  const order = argsort(predicted);
  const bins = Math.max(1, Math.min(RESIDUAL_BINS, Math.floor(order.length / ROWS_A_BIN)));
  return Array.from(range(bins), (bin) => {
    const rows = order.slice(
      Math.floor((bin * order.length) / bins),
      Math.floor(((bin + 1) * order.length) / bins),
    );
    const errors = Float64Array.from(rows, (row) => answers[row] - predicted[row]).sort();
    const [low, median, high] = [0.1, 0.5, 0.9].map(
      (share) => errors[Math.round(share * (errors.length - 1))],
    );
    return { predicted: mean(gather(predicted, rows)), low, median, high };
  });
}

export function diagnosticsOf(folds: Fold[]): Diagnostics {
  const { classCount, positive } = folds[0].truth;
  const answers = joined(folds, ({ truth }) => truth.values);
  const predicted = joined(folds, ({ predictions }) => predictions.values);
  if (classCount === 0) return { residuals: residualsOf(answers, predicted) };
  if (classCount > MOST_CLASSES) return {};
  const confusion = Array.from(range(classCount), () => new Array<number>(classCount).fill(0));
  for (const [row, answer] of answers.entries()) confusion[answer][predicted[row]]++;
  if (classCount > 2) return { confusion };
  const chances = joined(folds, ({ predictions }) => chancesOf(predictions, positive));
  return {
    confusion,
    curve: curveOf(
      answers.map((answer) => +(answer === positive)),
      chances,
    ),
  };
}
