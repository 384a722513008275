// Ordinary least squares with an intercept, through the normal equations. Without weights, every mask
// reads its products from one Gram matrix.

import { listKept, mean, range, roundUp } from "../numeric/arrays.ts";
import { NormalEquations } from "../numeric/normal-equations.ts";
import { columnOf } from "../table/matrix.ts";
import {
  createPredictions,
  type Fold,
  type Learner,
  type Predictions,
  type Training,
  wholeFold,
  workspaceFor,
} from "./learner.ts";
import type { LinearModel } from "./linear-model.ts";
import { keptLinearModel } from "./linear-model.ts";

const MOST_KEPT_PRODUCTS = 1 << 23;

/** The kernels take rows four at a time. */
const BLOCK = 4;

class LeastSquares {
  private readonly fold: Fold;
  private readonly predictions: Predictions;
  private readonly space;
  private readonly equations: NormalEquations;
  private readonly trainHeight: number;
  private readonly validationHeight: number;
  private readonly targetCentre: number;
  private readonly means: Float64Array;
  /** Unweighted products of a column with every other, kept from their first use. */
  private readonly gram = new Map<number, Float64Array>();
  private plainMoments: Float64Array | undefined;
  private weights: Float64Array | undefined;
  private totalWeight = 0;
  private count = 0;

  constructor(fold: Fold) {
    const { train, validation, targets } = fold;
    const width = train.columns + 1;
    this.fold = fold;
    this.predictions = createPredictions(fold, false);
    this.trainHeight = roundUp(train.rows, BLOCK);
    this.validationHeight = roundUp(validation.rows, BLOCK);
    this.space = workspaceFor(fold)({
      // The target is stored as one more column.
      train: [Float64Array, this.trainHeight * width],
      validation: [Float64Array, this.validationHeight * width],
      weights: [Float64Array, this.trainHeight],
      weighted: [Float64Array, this.trainHeight],
      columns: [Int32Array, width + BLOCK],
      openColumns: [Int32Array, width],
      allColumns: [Int32Array, width],
      products: [Float64Array, width],
      pairs: [Float64Array, 2 * (width + BLOCK)],
      output: [Float64Array, this.validationHeight],
    });
    this.space.allColumns.set(range(width));
    for (let column = 0; column < train.columns; column++) {
      const centre = this.storeCentred(column, columnOf(train, column));
      const others = columnOf(validation, column).map((value) => value - centre);
      this.space.validation.set(others, column * this.validationHeight);
    }
    this.targetCentre = this.storeCentred(train.columns, targets);
    this.means = new Float64Array(width);
    this.equations = new NormalEquations(
      train.columns,
      Math.min(train.columns, train.rows),
      (variable, output) => this.writeProducts(variable, output),
    );
  }

  fit({ mask, weights }: Training): Predictions {
    const { validation, columns, pairs, output, kernels } = this.space;
    const count = listKept(mask, columns);
    columns[count] = this.fold.train.columns;
    this.count = count;
    const slopes = this.equations.solve(count, this.takeMoments(weights) - 1);

    const padded = roundUp(count, 2);
    let intercept = this.targetCentre + this.means[count];
    for (let position = 0; position < padded; position++) {
      const slope = position < count ? slopes[position] : 0;
      pairs[2 * position] = 0;
      pairs[2 * position + 1] = slope;
      if (position < count) intercept -= slope * this.means[position];
    }
    output.fill(intercept);
    const height = this.validationHeight;
    kernels.addQuadratics(
      output.byteOffset,
      validation.byteOffset,
      height,
      columns.byteOffset,
      padded,
      pairs.byteOffset,
    );
    const { values } = this.predictions;
    for (let row = 0; row < values.length; row++) values[row] = output[row];
    return this.predictions;
  }

  keep(training: Training): LinearModel {
    const { train } = this.fold;
    this.fit(training);
    const centres = Float64Array.from(
      range(train.columns),
      (column) => mean(columnOf(train, column)) + this.means[column],
    );
    return {
      outputs: { classCount: 0, present: [], origin: 0 },
      centres,
      levels: [this.targetCentre + this.means[train.columns]],
      slopes: [centres.map((_, column) => this.space.pairs[2 * column + 1])],
    };
  }

  private storeCentred(column: number, values: Float64Array): number {
    const centre = mean(values);
    this.space.train.set(
      values.map((value) => value - centre),
      column * this.trainHeight,
    );
    return centre;
  }

  /** Sets the means and the sums of squares, and returns how many rows carry weight. */
  private takeMoments(rowWeights: Float64Array | undefined): number {
    const { weights, columns, allColumns, pairs } = this.space;
    const { rows } = this.fold.train;
    let carrying = rows;
    this.weights = rowWeights;
    this.totalWeight = rows;
    if (rowWeights) {
      weights.set(rowWeights);
      let total = 0;
      for (let row = 0; row < rows; row++) {
        total += rowWeights[row];
        carrying -= +(rowWeights[row] === 0);
      }
      this.totalWeight = total;
      this.sumMoments(columns, this.count + 1);
    } else if (!this.plainMoments) {
      weights.fill(1, 0, rows);
      this.sumMoments(allColumns, allColumns.length);
      this.plainMoments = pairs.slice();
    }
    const moments = rowWeights ? pairs : (this.plainMoments as Float64Array);
    for (let position = 0; position <= this.count; position++) {
      const at = 2 * (rowWeights ? position : columns[position]);
      this.means[position] = moments[at] / this.totalWeight;
      this.equations.setSquares(
        position,
        moments[at + 1] - moments[at] * this.means[position],
        moments[at + 1],
      );
    }
    return carrying;
  }

  private sumMoments(columns: Int32Array, count: number): void {
    const { train, weights, pairs, kernels } = this.space;
    const height = this.trainHeight;
    kernels.weightedMoments(
      pairs.byteOffset,
      train.byteOffset,
      height,
      columns.byteOffset,
      count,
      weights.byteOffset,
      height,
    );
  }

  /** One listed column's centred products with every listed column, and last with the target. */
  private writeProducts(position: number, output: Float64Array): void {
    const { columns } = this.space;
    const products = this.weights
      ? this.weightedProducts(columns[position])
      : this.plainProducts(columns[position]);
    const columnSum = this.means[position] * this.totalWeight;
    for (let other = 0; other <= this.count; other++) {
      output[other] = products[columns[other]] - columnSum * this.means[other];
    }
  }

  private weightedProducts(column: number): Float64Array {
    const { weights, weighted, columns, openColumns, kernels } = this.space;
    const { settled } = this.equations;
    let open = 0;
    for (let position = 0; position <= this.count; position++) {
      openColumns[open] = columns[position];
      open += 1 - settled[position];
    }
    kernels.multiply(weighted.byteOffset, weights.byteOffset, this.addressOf(column), this.trainHeight);
    return this.dotColumns(openColumns, open, weighted.byteOffset);
  }

  private plainProducts(column: number): Float64Array {
    const { columns, allColumns } = this.space;
    const known = this.gram.get(column);
    if (known) return known;
    if (this.gram.size * allColumns.length > MOST_KEPT_PRODUCTS) {
      return this.dotColumns(columns, this.count + 1, this.addressOf(column));
    }
    const products = this.dotColumns(allColumns, allColumns.length, this.addressOf(column)).slice();
    this.gram.set(column, products);
    return products;
  }

  private dotColumns(columns: Int32Array, count: number, vector: number): Float64Array {
    const { train, products, kernels } = this.space;
    kernels.dotColumns(
      products.byteOffset,
      train.byteOffset,
      this.trainHeight,
      columns.byteOffset,
      count,
      vector,
    );
    return products;
  }

  private addressOf(column: number): number {
    return this.space.train.byteOffset + 8 * column * this.trainHeight;
  }
}

export const linearRegression: Learner = {
  problems: ["regression"],
  closedForm: true,
  parameters: {},
  keep: {
    ...keptLinearModel,
    fit(rows) {
      const [fold, training] = wholeFold(rows);
      return new LeastSquares(fold).keep(training);
    },
  },
  prepare(fold) {
    const model = new LeastSquares(fold);
    return (training) => model.fit(training);
  },
};
