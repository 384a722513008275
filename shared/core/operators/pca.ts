// Leading principal components by Lanczos's method, which never forms the covariance of a wide table.

import { EigenvalueDecomposition, Matrix as Square } from "ml-matrix";
import { argmax, dot, mean, range, roundUp } from "../numeric/arrays.ts";
import { type Random, randomStream } from "../numeric/random.ts";
import { borrowWorkspace } from "../numeric/workspace.ts";
import { columnOf, type Matrix } from "../table/matrix.ts";
import type { Output } from "./outputs.ts";

const EXTRA_STEPS = 16;
/** What is left of a vector below this share of its length is rounding. */
const EXHAUSTED = 1e-10;

function addScaled(vector: Float64Array, scale: number, other: Float64Array): void {
  for (let at = 0; at < vector.length; at++) vector[at] += scale * other[at];
}

/** Multiplies a vector by XᵀX, where X is the matrix less its columns' means. */
function scatterOf(matrix: Matrix, means: number[]): (vector: Float64Array) => Float64Array {
  const [height, width] = [roundUp(matrix.rows, 4), roundUp(matrix.columns, 2)];
  const { centred, columns, pairs, scores, products, kernels } = borrowWorkspace({
    centred: [Float64Array, height * width],
    columns: [Int32Array, width],
    pairs: [Float64Array, 2 * width],
    scores: [Float64Array, height],
    products: [Float64Array, width],
  });
  columns.set(range(width));
  for (const [column, centre] of means.entries()) {
    const values = columnOf(matrix, column);
    for (let row = 0; row < values.length; row++) centred[column * height + row] = values[row] - centre;
  }
  const everyColumn = [centred.byteOffset, height, columns.byteOffset, width] as const;
  return (vector) => {
    for (let column = 0; column < vector.length; column++) pairs[2 * column + 1] = vector[column];
    kernels.addQuadratics(scores.fill(0).byteOffset, ...everyColumn, pairs.byteOffset);
    kernels.dotColumns(products.byteOffset, ...everyColumn, scores.byteOffset);
    return products.slice(0, vector.length);
  };
}

/** Removes the basis's directions in place, twice for accuracy, and returns the length that is left. */
function orthogonalise(vector: Float64Array, basis: Float64Array[]): number {
  for (let pass = 0; pass < 2; pass++)
    for (const other of basis) addScaled(vector, -dot(vector, other), other);
  return Math.sqrt(dot(vector, vector));
}

function freshDirection(basis: Float64Array[], size: number, random: Random): Float64Array {
  const vector = new Float64Array(size).map(() => random() - 0.5);
  const length = orthogonalise(vector, basis);
  return vector.map((value) => value / length);
}

/** The first `count` components, each signed so that its greatest weight is positive, as in scikit-learn. */
export function principalComponents(matrix: Matrix, count: number): Output[] {
  const { columns } = matrix;
  const means = Array.from({ length: columns }, (_, column) => mean(columnOf(matrix, column)));
  const scatter = scatterOf(matrix, means);
  const steps = Math.min(columns, 2 * count + EXTRA_STEPS);
  const random = randomStream("pca");
  const basis = [freshDirection([], columns, random)];
  const tridiagonal = new Square(steps, steps);
  for (let step = 0; step < steps; step++) {
    const next = scatter(basis[step]);
    tridiagonal.set(step, step, dot(next, basis[step]));
    if (!Number.isFinite(dot(next, next))) throw new Error("the columns' squares are too large for PCA");
    if (step + 1 === steps) break;
    const before = Math.sqrt(dot(next, next));
    const length = orthogonalise(next, basis);
    if (length > EXHAUSTED * before) {
      tridiagonal.set(step, step + 1, length).set(step + 1, step, length);
      basis.push(next.map((value) => value / length));
    } else basis.push(freshDirection(basis, columns, random));
  }
  const { eigenvectorMatrix } = new EigenvalueDecomposition(tridiagonal, { assumeSymmetric: true });
  return Array.from({ length: count }, (_, rank) => {
    const component = new Float64Array(columns);
    for (const [step, vector] of basis.entries())
      addScaled(component, eigenvectorMatrix.get(step, steps - 1 - rank), vector);
    const sign = Math.sign(component[argmax(component.map(Math.abs))]);
    const weights = Array.from(component, (weight) => sign * weight);
    return { kind: "mix", weights, offset: -dot(weights, means) };
  });
}
