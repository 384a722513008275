// Leading principal components by Lanczos's method, which never forms the covariance of a wide table.
import { EigenvalueDecomposition, Matrix as Square } from "ml-matrix";
import { argmax, range, roundUp } from "../numeric/arrays.ts";
import { type Random, randomStream } from "../numeric/random.ts";
import { borrowScratch } from "../numeric/scratch.ts";
import { columnOf, type Matrix } from "../table/matrix.ts";
import type { Output } from "./outputs.ts";

const EXTRA_STEPS = 16;
/** What is left of a vector below this share of its length is rounding. */
const EXHAUSTED = 1e-10;

export function dot(first: ArrayLike<number>, second: ArrayLike<number>): number {
  let total = 0;
  for (let at = 0; at < first.length; at++) total += first[at] * second[at];
  return total;
}

/** The shared `mean` sees every kind of array, which makes it several times slower. */
function meanOf(values: Float64Array): number {
  let total = 0;
  for (let at = 0; at < values.length; at++) total += values[at];
  return total / values.length;
}

function addScaled(vector: Float64Array, scale: number, other: Float64Array): void {
  for (let at = 0; at < vector.length; at++) vector[at] += scale * other[at];
}

/** Multiplies a vector by XᵀX, where X is the matrix less its columns' means. */
function scatterOf(matrix: Matrix, means: number[]): (vector: Float64Array) => Float64Array {
  const [height, width] = [roundUp(matrix.rows, 4), roundUp(matrix.columns, 2)];
  const [scores, pairs, products, list, end] = [
    0,
    height,
    height + 2 * width,
    height + 3 * width,
    height + 4 * width,
  ];
  const { numbers, start, kernels } = borrowScratch(end + height * width);
  const at = (place: number): number => start + 8 * place;
  numbers.fill(0, 0, end).fill(0, end + height * matrix.columns, end + height * width);
  new Int32Array(numbers.buffer, at(list), width).set(range(width));
  for (const [column, centre] of means.entries()) {
    const values = columnOf(matrix, column);
    for (let row = 0, first = end + column * height; row < values.length; row++)
      numbers[first + row] = values[row] - centre;
    numbers.fill(0, end + column * height + values.length, end + (column + 1) * height);
  }
  return (vector) => {
    for (let column = 0; column < vector.length; column++) numbers[pairs + 2 * column + 1] = vector[column];
    numbers.fill(0, scores, scores + height);
    kernels.addQuadratics(at(scores), at(end), height, at(list), width, at(pairs));
    kernels.dotColumns(at(products), at(end), height, at(list), width, at(scores));
    return numbers.slice(products, products + vector.length);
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
  const means = Array.from({ length: columns }, (_, column) => meanOf(columnOf(matrix, column)));
  const scatter = scatterOf(matrix, means);
  const steps = Math.min(columns, 2 * count + EXTRA_STEPS);
  const random = randomStream("pca");
  const basis = [freshDirection([], columns, random)];
  const tridiagonal = new Square(steps, steps);
  for (let step = 0; step < steps; step++) {
    const next = scatter(basis[step]);
    tridiagonal.set(step, step, dot(next, basis[step]));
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
