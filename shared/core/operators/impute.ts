// Blanks are NaN here. Iterative imputing follows scikit-learn's IterativeImputer with its Bayesian ridge.

import { EigenvalueDecomposition } from "ml-matrix";
import { argmax, dot, gather, mean, range, sum } from "../numeric/arrays.ts";
import { filledRows } from "../table/dataset.ts";
import { columnOf, type Matrix } from "../table/matrix.ts";
import { distributionOf, percentile } from "./order-statistics.ts";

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
const MOST_RIDGE_STEPS = 300;
const TOLERANCE = 1e-3;
/** The shape and rate of the priors on both precisions. */
const PRIOR = 1e-6;

function fillOf(values: Float64Array, strategy: string): number {
  const present = strategy === "constant" ? [] : values.filter((value) => !Number.isNaN(value));
  if (present.length === 0) return 0;
  if (strategy === "mean" || strategy === "iterative") return mean(present);
  const distribution = distributionOf(present as Float64Array);
  return strategy === "median"
    ? percentile(distribution, 50)
    : distribution.values[argmax(distribution.counts)];
}

/** MacKay, Bayesian interpolation (1992). The inputs and the answers are centred. */
function bayesianRidge(inputs: Float64Array[], answers: Float64Array): number[] {
  const gram = inputs.map((first) => inputs.map((second) => dot(first, second)));
  const { realEigenvalues, eigenvectorMatrix } = new EigenvalueDecomposition(gram, { assumeSymmetric: true });
  const scales = realEigenvalues.map((value) => Math.max(0, value));
  const moments = inputs.map((input) => dot(input, answers));
  const turned = scales.map((_, axis) => dot(eigenvectorMatrix.getColumn(axis), moments));
  const rows = eigenvectorMatrix.to2DArray();
  const squares = dot(answers, answers);
  let [noise, prior] = [1 / (squares / answers.length + Number.EPSILON), 1];
  const solve = (): number[] => turned.map((moment, axis) => moment / (scales[axis] + prior / noise));
  const unturn = (along: number[]): number[] => rows.map((row) => dot(row, along));
  let before: number[] | undefined;
  for (let step = 0; step < MOST_RIDGE_STEPS; step++) {
    const along = solve();
    const explained = sum(along.map((weight, axis) => weight * (2 * turned[axis] - weight * scales[axis])));
    const freedom = sum(scales.map((scale) => (noise * scale) / (prior + noise * scale)));
    prior = (freedom + 2 * PRIOR) / (dot(along, along) + 2 * PRIOR);
    noise = (answers.length - freedom + 2 * PRIOR) / (Math.max(0, squares - explained) + 2 * PRIOR);
    const weights = unturn(along);
    if (before && sum(before.map((weight, at) => Math.abs(weight - weights[at]))) < TOLERANCE) break;
    before = weights;
  }
  return unturn(solve());
}

function regress(filled: Matrix, column: number, known: Int32Array): Regression {
  const columns = Array.from(range(filled.columns), (other) => gather(columnOf(filled, other), known));
  const means = columns.map(mean);
  const centred = columns.map((values, other) => values.map((value) => value - means[other]));
  const weights = bayesianRidge(centred.toSpliced(column, 1), centred[column]).toSpliced(column, 0, 0);
  return { column, weights, offset: means[column] - dot(weights, means) };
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
      known: filledRows(values),
    }))
    .filter(({ known }) => known.length > 0 && known.length < given.rows)
    .sort((a, b) => b.known.length - a.known.length);
  const settled = TOLERANCE * filled.values.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const before = filled.values.slice();
    for (const { column, known } of gappy) {
      const regression = regress(filled, column, known);
      estimateBlanks(regression, given, filled);
      imputation.regressions.push(regression);
    }
    if (greatestRowChange(before, filled) < settled) break;
  }
  return imputation;
}
