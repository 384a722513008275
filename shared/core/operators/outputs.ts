// A fitted operator is a list of the columns that it makes. The search, the recipe and `apply` all use this form.
import { exp, log } from "../numeric/portable-math.ts";
import { createMatrix, type Matrix } from "../table/matrix.ts";

export type Output =
  | { kind: "copy"; from: number }
  | { kind: "scale"; from: number; centre: number; spread: number }
  | { kind: "power"; from: number; lambda: number; centre: number; spread: number }
  /** How many edges are at or below the value. */
  | { kind: "bin"; from: number; edges: number[] }
  /** 1 from `low` up to, but not at, `high`. An absent end is open. */
  | { kind: "within"; from: number; low?: number; high?: number }
  | { kind: "above"; from: number; threshold: number }
  /** A weighted sum of all the columns. */
  | { kind: "mix"; weights: number[]; offset: number };

/** Below this, a power is taken as its limit, the logarithm. */
const LEAST_POWER = 1e-8;

/** Yeo and Johnson, A new family of power transformations to improve normality or symmetry (2000). */
export function yeoJohnson(value: number, lambda: number): number {
  const power = value >= 0 ? lambda : 2 - lambda;
  const logarithm = log(1 + Math.abs(value));
  const size = Math.abs(power) < LEAST_POWER ? logarithm : (exp(power * logarithm) - 1) / power;
  return value >= 0 ? size : -size;
}

/** Fills one column, which starts as zeros. Each kind has a loop of its own, so that each is compiled apart. */
type Writer<Made> = (output: Made, matrix: Matrix, into: Float64Array, to: number) => void;

const WRITERS: { [Kind in Output["kind"]]: Writer<Extract<Output, { kind: Kind }>> } = {
  copy({ from }, { rows, values }, into, to) {
    if (rows === 1) into[to] = values[from];
    else into.set(values.subarray(from * rows, (from + 1) * rows), to);
  },
  scale({ from, centre, spread }, { rows, values }, into, to) {
    for (let at = from * rows, end = at + rows; at < end; at++) into[to++] = (values[at] - centre) / spread;
  },
  power({ from, lambda, centre, spread }, { rows, values }, into, to) {
    for (let at = from * rows, end = at + rows; at < end; at++)
      into[to++] = (yeoJohnson(values[at], lambda) - centre) / spread;
  },
  bin({ from, edges }, { rows, values }, into, to) {
    for (let at = from * rows, end = at + rows; at < end; at++) {
      let passed = 0;
      for (let edge = 0; edge < edges.length; edge++) passed += +(values[at] >= edges[edge]);
      into[to++] = passed;
    }
  },
  within({ from, low = -Infinity, high = Infinity }, { rows, values }, into, to) {
    // Adding 0 unboxes the bounds once, and not at every row.
    const [least, limit] = [low + 0, high + 0];
    for (let at = from * rows, end = at + rows; at < end; at++)
      into[to++] = +(values[at] >= least) & +(values[at] < limit);
  },
  above({ from, threshold }, { rows, values }, into, to) {
    for (let at = from * rows, end = at + rows; at < end; at++) into[to++] = +(values[at] > threshold);
  },
  mix({ weights, offset }, { rows, values }, into, to) {
    // Four columns a pass. Past the last, its values stand in with a weight of 0.
    const last = weights.length - 1;
    into.fill(offset, to, to + rows);
    for (let column = 0; column <= last; column += 4) {
      const [a, b, c, d] = [
        weights[column],
        weights[column + 1] ?? 0,
        weights[column + 2] ?? 0,
        weights[column + 3] ?? 0,
      ];
      const [first, second, third, fourth] = [
        column * rows,
        Math.min(column + 1, last) * rows,
        Math.min(column + 2, last) * rows,
        Math.min(column + 3, last) * rows,
      ];
      for (let row = 0; row < rows; row++)
        into[to + row] +=
          a * values[first + row] +
          b * values[second + row] +
          c * values[third + row] +
          d * values[fourth + row];
    }
  },
};

export function transform(outputs: Output[], matrix: Matrix): Matrix {
  const made = createMatrix(matrix.rows, outputs.length);
  for (let column = 0; column < outputs.length; column++)
    (WRITERS[outputs[column].kind] as Writer<Output>)(
      outputs[column],
      matrix,
      made.values,
      column * matrix.rows,
    );
  return made;
}
