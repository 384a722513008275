import type { Matrix } from "../table/matrix.ts";

/** Sums of the columns, and of their products, over a set of rows that can change. */
export class RowSums {
  count = 0;
  private readonly matrix: Matrix;
  /** Values are measured from here. Near their means, little is lost when sums are subtracted. */
  private readonly origins: number[];
  private readonly sums: Float64Array;
  /** The lower triangle, a row after a row. */
  private readonly products: Float64Array;

  constructor(matrix: Matrix, origins: number[]) {
    this.matrix = matrix;
    this.origins = origins;
    this.sums = new Float64Array(matrix.columns);
    this.products = new Float64Array((matrix.columns * (matrix.columns + 1)) / 2);
  }

  /** Counts the rows in with their present values, or with a `sign` of -1 takes them out. */
  add(listed: Int32Array, sign = 1): void {
    const { sums, products, origins } = this;
    const { rows, columns, values } = this.matrix;
    const gaps = new Float64Array(columns);
    for (const row of listed) {
      for (let column = 0, at = 0; column < columns; column++) {
        gaps[column] = values[column * rows + row] - origins[column];
        const gap = sign * gaps[column];
        sums[column] += gap;
        for (let other = 0; other <= column; other++) products[at++] += gap * gaps[other];
      }
    }
    this.count += sign * listed.length;
  }

  means(): number[] {
    return this.origins.map((origin, column) => origin + this.sums[column] / this.count);
  }

  /** Of each column with each, about their means. */
  centredProducts(): number[][] {
    const { sums, products, count, origins } = this;
    const productOf = (high: number, low: number): number =>
      products[(high * (high + 1)) / 2 + low] - (sums[high] * sums[low]) / count;
    return origins.map((_, one) =>
      origins.map((_, other) => productOf(Math.max(one, other), Math.min(one, other))),
    );
  }
}
