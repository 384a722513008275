// MacKay, Bayesian interpolation (1992), as scikit-learn's BayesianRidge has it.

import { EigenvalueDecomposition } from "ml-matrix";
import { dot, sum } from "../numeric/arrays.ts";

const MOST_RIDGE_STEPS = 300;

/** The shape and rate of the priors on both precisions. */
const PRIOR = 1e-6;
const TOLERANCE = 1e-3;

/** The weights of the other columns that estimate one. `products` has the centred sums over `count` rows. */
export function bayesianRidge(products: number[][], column: number, count: number): number[] {
  const gram = products.toSpliced(column, 1).map((row) => row.toSpliced(column, 1));
  const { realEigenvalues, eigenvectorMatrix } = new EigenvalueDecomposition(gram, { assumeSymmetric: true });
  const scales = realEigenvalues.map((value) => Math.max(0, value));
  const moments = products[column].toSpliced(column, 1);
  // Where one column is a sum of others, an axis has nothing but rounding along it, which would be blown up.
  const least = Math.max(...scales) * scales.length * Number.EPSILON;
  const turned = scales.map((scale, axis) =>
    scale > least ? dot(eigenvectorMatrix.getColumn(axis), moments) : 0,
  );
  const rows = eigenvectorMatrix.to2DArray();
  const squares = Math.max(0, products[column][column]);
  let [noise, prior] = [1 / (squares / count + Number.EPSILON), 1];
  const solve = (): number[] => turned.map((moment, axis) => moment / (scales[axis] + prior / noise));
  const unturn = (along: number[]): number[] => rows.map((row) => dot(row, along));
  let before: number[] | undefined;
  for (let step = 0; step < MOST_RIDGE_STEPS; step++) {
    const along = solve();
    const explained = sum(along.map((weight, axis) => weight * (2 * turned[axis] - weight * scales[axis])));
    const freedom = sum(scales.map((scale) => (noise * scale) / (prior + noise * scale)));
    prior = (freedom + 2 * PRIOR) / (dot(along, along) + 2 * PRIOR);
    noise = (count - freedom + 2 * PRIOR) / (Math.max(0, squares - explained) + 2 * PRIOR);
    const weights = unturn(along);
    if (before && sum(before.map((weight, at) => Math.abs(weight - weights[at]))) < TOLERANCE) break;
    before = weights;
  }
  return unturn(solve()).toSpliced(column, 0, 0);
}
