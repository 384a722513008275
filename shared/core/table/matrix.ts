import { mean, variance } from "../numeric/arrays.ts";

/** Numbers with no blanks, stored a column after a column. */
export interface Matrix {
  rows: number;
  columns: number;
  values: Float64Array;
}

export function createMatrix(rows: number, columns: number): Matrix {
  return { rows, columns, values: new Float64Array(rows * columns) };
}

export function columnOf({ rows, values }: Matrix, column: number): Float64Array {
  return values.subarray(column * rows, (column + 1) * rows);
}

/** Scales the matrices in place, by what gives each column of the first a mean of 0 and a spread of 1. */
export function standardise(train: Matrix, ...others: Matrix[]): void {
  for (let column = 0; column < train.columns; column++) {
    const fitted = columnOf(train, column);
    const constant = fitted.every((value) => value === fitted[0]);
    const centre = constant ? fitted[0] : mean(fitted);
    const spread = constant ? 1 : Math.sqrt(variance(fitted));
    for (const matrix of [train, ...others]) {
      const values = columnOf(matrix, column);
      for (let row = 0; row < values.length; row++) values[row] = (values[row] - centre) / spread;
    }
  }
}
