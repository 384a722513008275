import { mean, variance } from "../numeric/arrays.ts";

/** Numbers, a column after a column. Only a native learner meets blanks, which are NaN. */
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

/** For each column: what to subtract, and then what to divide by. */
export interface Standardising {
  centres: Float64Array;
  spreads: Float64Array;
}

export function rescale(matrix: Matrix, { centres, spreads }: Standardising): void {
  const { rows, values } = matrix;
  for (let column = 0; column < matrix.columns; column++) {
    const [centre, spread] = [centres[column], spreads[column]];
    for (let at = column * rows; at < (column + 1) * rows; at++) values[at] = (values[at] - centre) / spread;
  }
}

/** Gives each column, or each that is flagged, a mean of 0 and a spread of 1, in place. */
export function standardise(matrix: Matrix, flags?: ArrayLike<number>): Standardising {
  const fitted = {
    centres: new Float64Array(matrix.columns),
    spreads: new Float64Array(matrix.columns).fill(1),
  };
  for (let column = 0; column < matrix.columns; column++) {
    if (flags?.[column] === 0) continue;
    const values = columnOf(matrix, column);
    const constant = values.every((value) => value === values[0]);
    fitted.centres[column] = constant ? values[0] : mean(values);
    fitted.spreads[column] = constant ? 1 : Math.sqrt(variance(values));
  }
  rescale(matrix, fitted);
  return fitted;
}
