// Iterative imputing follows scikit-learn's IterativeImputer with its Bayesian ridge.

import { argmax, dot, range } from "../numeric/arrays.ts";
import { bayesianRidge } from "../operators/bayesian-ridge.ts";
import { RowSums } from "../operators/row-sums.ts";
import { columnOf, type Matrix } from "../table/matrix.ts";

/** One column's blanks, as a weighted sum of all the columns. Its own weight is 0. */
export interface Regression {
  column: number;
  weights: number[];
  offset: number;
}

const MOST_ROUNDS = 10;
const TOLERANCE = 1e-3;

/** `given` has NaN for its blanks. The filled matrix starts with the same columns. */
export function estimateBlanks(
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

function greatestRowChange(before: Float64Array, { rows, values }: Matrix): number {
  const changes = new Float64Array(rows);
  for (let at = 0; at < values.length; at++) changes[at % rows] += Math.abs(values[at] - before[at]);
  return changes[argmax(changes)];
}

/** `given` has NaN for its blanks, and `filled` has their columns' `fills`. It ends with the estimates. */
export function fitRegressions(given: Matrix, filled: Matrix, fills: number[]): Regression[] {
  const columns = Array.from(range(given.columns), (column) => columnOf(given, column));
  const regressions: Regression[] = [];
  if (columns.length < 2) return regressions;
  const gappy = columns
    .map((values, column) => ({
      column,
      blanks: range(given.rows).filter((row) => Number.isNaN(values[row])),
    }))
    .filter(({ blanks }) => blanks.length > 0 && blanks.length < given.rows)
    .sort((a, b) => a.blanks.length - b.blanks.length);
  // One set of sums serves every regression, so each costs its column's blank rows, and not the known ones.
  const sums = new RowSums(filled, fills);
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
      regressions.push(regression);
    }
    if (greatestRowChange(before, filled) < settled) break;
  }
  return regressions;
}
