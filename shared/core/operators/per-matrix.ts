import type { Matrix } from "../table/matrix.ts";

/** Keeps an analysis of a matrix for as long as the matrix lives, since several settings of an operator share it. */
export function perMatrix<Value>(): (matrix: Matrix, key: number, make: () => Value) => Value {
  const known = new WeakMap<Matrix, Map<number, Value>>();
  return (matrix, key, make) => {
    const values = known.get(matrix) ?? new Map<number, Value>();
    if (!values.has(key)) known.set(matrix, values.set(key, make()));
    return values.get(key) as Value;
  };
}
