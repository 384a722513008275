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

function writeMix(
  { weights, offset }: Output & { kind: "mix" },
  { rows, values }: Matrix,
  into: Float64Array,
  to: number,
): void {
  into.fill(offset, to, to + rows);
  for (let column = 0; column < weights.length; column++) {
    const weight = weights[column];
    for (let row = 0, at = column * rows; row < rows; row++) into[to + row] += weight * values[at + row];
  }
}

function write(
  output: Exclude<Output, { kind: "mix" }>,
  { rows, values }: Matrix,
  into: Float64Array,
  to: number,
): void {
  const from = output.from * rows;
  if (output.kind === "copy") {
    if (rows === 1) into[to] = values[from];
    else into.set(values.subarray(from, from + rows), to);
  } else if (output.kind === "scale") {
    const { centre, spread } = output;
    for (let row = 0; row < rows; row++) into[to + row] = (values[from + row] - centre) / spread;
  } else if (output.kind === "power") {
    const { lambda, centre, spread } = output;
    for (let row = 0; row < rows; row++)
      into[to + row] = (yeoJohnson(values[from + row], lambda) - centre) / spread;
  } else if (output.kind === "bin") {
    for (const edge of output.edges)
      for (let row = 0; row < rows; row++) into[to + row] += +(values[from + row] >= edge);
  } else if (output.kind === "within") {
    const { low = -Infinity, high = Infinity } = output;
    for (let row = 0; row < rows; row++)
      into[to + row] = +(values[from + row] >= low) & +(values[from + row] < high);
  } else {
    const { threshold } = output;
    for (let row = 0; row < rows; row++) into[to + row] = +(values[from + row] > threshold);
  }
}

export function transform(outputs: Output[], matrix: Matrix): Matrix {
  const made = createMatrix(matrix.rows, outputs.length);
  for (let column = 0; column < outputs.length; column++) {
    const output = outputs[column];
    if (output.kind === "mix") writeMix(output, matrix, made.values, column * matrix.rows);
    else write(output, matrix, made.values, column * matrix.rows);
  }
  return made;
}

/** Keeps an analysis of a matrix for as long as the matrix lives, since several settings of an operator share it. */
export function perMatrix<Value>(): (matrix: Matrix, key: number, make: () => Value) => Value {
  const known = new WeakMap<Matrix, Map<number, Value>>();
  return (matrix, key, make) => {
    const values = known.get(matrix) ?? new Map<number, Value>();
    if (!values.has(key)) known.set(matrix, values.set(key, make()));
    return values.get(key) as Value;
  };
}
