// Blanks are NaN here. Iterative imputing follows scikit-learn's IterativeImputer with its Bayesian ridge.

import { argmax, dot, gather, mean, range } from "../numeric/arrays.ts";
import { filledRows } from "../table/dataset.ts";
import { columnOf, type Matrix } from "../table/matrix.ts";
import { bayesianRidge } from "./bayesian-ridge.ts";
import { distributionOf, percentile } from "./order-statistics.ts";
import { RowSums } from "./row-sums.ts";

/** One column's blanks, as a weighted sum of all the columns. Its own weight is 0. */
export interface Regression {
  column: number;
  weights: number[];
  offset: number;
}

/** Blanks first take their column's fill, and then each regression's estimate in turn. */
export interface Imputation {
  fills: number[];
  regressions: Regression[];
}

const MOST_ROUNDS = 10;
const TOLERANCE = 1e-3;

function fillOf(values: Float64Array, strategy: string): number {
  const present = strategy === "constant" ? [] : gather(values, filledRows(values));
  if (present.length === 0) return 0;
  if (strategy === "mean" || strategy === "iterative") return mean(present);
  const distribution = distributionOf(present as Float64Array);
  return strategy === "median"
    ? percentile(distribution, 50)
    : distribution.values[argmax(distribution.counts)];
}

function estimateBlanks(
  { column, weights, offset }: Regression,
  given: Matrix,
  { rows, values }: Matrix,
): void {
  for (let row = 0; row < rows; row++) {
    if (!Number.isNaN(given.values[column * rows + row])) continue;
    let estimate = offset;
    for (let other = 0; other < weights.length; other++)
      estimate += weights[other] * values[other * rows + row];
    values[column * rows + row] = estimate;
  }
}

export function impute({ fills, regressions }: Imputation, given: Matrix): Matrix {
  const { rows } = given;
  const values = given.values.slice();
  for (let column = 0; column < fills.length; column++) {
    for (let at = column * rows; at < (column + 1) * rows; at++)
      if (Number.isNaN(values[at])) values[at] = fills[column];
  }
  const filled = { ...given, values };
  for (const regression of regressions) estimateBlanks(regression, given, filled);
  return filled;
}

function greatestRowChange(before: Float64Array, { rows, values }: Matrix): number {
  const changes = new Float64Array(rows);
  for (let at = 0; at < values.length; at++) changes[at % rows] += Math.abs(values[at] - before[at]);
  return changes[argmax(changes)];
}

/** `strategy` is mean, median, most_frequent, constant (0) or iterative. */
export function fitImputation(given: Matrix, strategy: string): Imputation {
  const columns = Array.from(range(given.columns), (column) => columnOf(given, column));
  const imputation: Imputation = {
    fills: columns.map((values) => fillOf(values, strategy)),
    regressions: [],
  };
  if (strategy !== "iterative" || columns.length < 2) return imputation;
  const filled = impute(imputation, given);
  const gappy = columns
    .map((values, column) => ({
      column,
      blanks: range(given.rows).filter((row) => Number.isNaN(values[row])),
    }))
    .filter(({ blanks }) => blanks.length > 0 && blanks.length < given.rows)
    .sort((a, b) => a.blanks.length - b.blanks.length);
  // One set of sums serves every regression, so each costs its column's blank rows, and not the known ones.
  const sums = new RowSums(filled, imputation.fills);
  sums.add(range(given.rows));
  const settled = TOLERANCE * filled.values.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const before = filled.values.slice();
    for (const { column, blanks } of gappy) {
      sums.add(blanks, -1);
      const weights = bayesianRidge(sums.centredProducts(), column, sums.count);
      const means = sums.means();
      const regression = { column, weights, offset: means[column] - dot(weights, means) };
      estimateBlanks(regression, given, filled);
      sums.add(blanks);
      imputation.regressions.push(regression);
    }
    if (greatestRowChange(before, filled) < settled) break;
  }
  return imputation;
}
