import type { Matrix } from "../table/matrix.ts";

/** Keeps an analysis of a matrix for as long as the matrix lives, since several settings of an operator share it. */
export function perMatrix<Value>(): (matrix: Matrix, key: number, make: () => Value) => Value {
  const known = new WeakMap<Matrix, Map<number, Value>>();
  return (matrix, key, make) =>
    known.getOrInsertComputed(matrix, () => new Map()).getOrInsertComputed(key, make);
}
