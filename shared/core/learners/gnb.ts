// Gaussian naive Bayes. A row's log-likelihood is a sum of one quadratic a column, so a fit only has to
// find those coefficients. Without weights, it finds them from moments that were taken once, and
// the columns that smoothing does not touch are not even evaluated: their terms are stored, and summed.

import { groupByCode, listKept, mean, range, roundUp, sum } from "../numeric/arrays.ts";
import { log } from "../numeric/portable-math.ts";
import { columnOf } from "../table/matrix.ts";
import { predictFromScores } from "./class-scores.ts";
import type { KeptGaussians } from "./gaussians.ts";
import { gaussianPredictor } from "./gaussians.ts";
import {
  createPredictions,
  type Fold,
  type Learner,
  type LearnerContext,
  type Predictions,
  type Training,
  wholeFold,
  workspaceFor,
} from "./learner.ts";

/** Stands in for the smoothing where every column is constant, so that the priors decide. */
const LEAST_VARIANCE = 1e-100;
const PRODUCT_LIMIT = 1e100;

/** Smoothing below this share of a variance is lost in a stored term's rounding. */
const NEGLIGIBLE = 1e-6;
/** Greater terms would lose too much as 32-bit floats. */
const GREATEST_STORED_TERM = 1000;
const MOST_STORED_TERMS = 1 << 26;

// The kernels take this many at a time.
const BLOCK = 4;
const STORED_BLOCK = 8;

type GnbParameters = { smoothing: number };

class NaiveBayes {
  private readonly fold: Fold;
  private readonly smoothing: number;
  private readonly predictions: Predictions;
  private readonly space;
  /** Training rows are stored a class after a class, from these places. */
  private readonly classStarts: number[] = [0];
  private readonly placeOf: Int32Array;
  private readonly trainHeight: number;
  private readonly validationHeight: number;
  // A class after a class, a value for each column. Rows are stored less their class's centre.
  private readonly centres: Float64Array;
  private readonly means: Float64Array;
  private readonly variances: Float64Array;
  private readonly classWeights: Float64Array;
  private readonly plainSpreads: Float64Array;
  /** For each column, the greatest smoothing under which its stored terms hold. */
  private storedUpTo: Float64Array | undefined;
  private weighted = false;

  constructor(fold: Fold, { parameters: { smoothing }, probabilities }: LearnerContext<GnbParameters>) {
    const { train, validation, targets, classCount } = fold;
    const classes = groupByCode(targets, classCount);
    for (const [label, { length }] of classes.entries())
      this.classStarts.push(this.classStarts[label] + roundUp(length, BLOCK));
    const nextPlaces = [...this.classStarts];
    this.fold = fold;
    this.smoothing = smoothing;
    this.predictions = createPredictions(fold, probabilities);
    this.placeOf = new Int32Array(train.rows);
    for (let row = 0; row < train.rows; row++) this.placeOf[row] = nextPlaces[targets[row] | 0]++;
    this.trainHeight = this.classStarts[classCount];
    this.validationHeight = roundUp(validation.rows, BLOCK);
    // A last column of zeros pads the list of stored ones.
    const terms = (classCount - 1) * (train.columns + 1) * this.validationHeight;
    this.space = workspaceFor(fold)({
      train: [Float64Array, this.trainHeight * train.columns],
      validation: [Float64Array, this.validationHeight * train.columns],
      weights: [Float64Array, this.trainHeight],
      columns: [Int32Array, train.columns + BLOCK],
      pairs: [Float64Array, 2 * (train.columns + BLOCK)],
      basePairs: [Float64Array, 2 * train.columns],
      scores: [Float64Array, this.validationHeight * classCount],
      storedColumns: [Int32Array, train.columns + STORED_BLOCK],
      terms: [Float32Array, terms <= MOST_STORED_TERMS && !fold.once ? terms : 0],
    });
    this.centres = new Float64Array(classCount * train.columns);
    this.means = this.centres.slice();
    this.variances = this.centres.slice();
    this.classWeights = new Float64Array(classCount);
    for (let column = 0; column < train.columns; column++) this.storeColumn(column, classes);
    this.takePlainMoments();
    this.plainSpreads = Float64Array.from(range(train.columns), (column) => this.spreadOf(column));
  }

  fit({ mask, weights, repeated }: Training): Predictions {
    const { columns, scores } = this.space;
    if (this.weighted && !weights) this.takePlainMoments();
    if (!weights && this.space.terms.length > 0) this.storedUpTo ??= this.storeTerms();
    const count = listKept(mask, columns);
    if (weights) this.takeMoments(weights, count);
    this.weighted = weights !== undefined;
    const smoothing = this.smoothingFor(count, repeated);
    if (weights || !this.storedUpTo) this.scoreClasses(count, smoothing);
    else this.scoreWithStoredTerms(count, smoothing, this.storedUpTo);
    predictFromScores(scores, this.validationHeight, this.fold.classCount, this.predictions);
    return this.predictions;
  }

  keep(training: Training): KeptGaussians {
    const { train } = this.fold;
    this.fit(training);
    const smoothing = this.smoothingFor(train.columns, false);
    return {
      centres: Float64Array.from(range(train.columns), (column) => mean(columnOf(train, column))),
      classWeights: this.classWeights,
      means: this.means,
      variances: this.variances.map((variance) => variance + smoothing),
    };
  }

  /** As in scikit-learn, the widest column sets the smoothing; copies of a row widen it, weights do not. */
  private smoothingFor(count: number, repeated: boolean | undefined): number {
    const { columns } = this.space;
    let widest = 0;
    for (let position = 0; position < count; position++) {
      const spread = repeated ? this.spreadOf(columns[position]) : this.plainSpreads[columns[position]];
      if (spread > widest) widest = spread;
    }
    return Math.max(this.smoothing * widest, LEAST_VARIANCE);
  }

  private storeColumn(column: number, classes: Int32Array[]): void {
    const { train, validation } = this.fold;
    const values = columnOf(train, column);
    const { centres, space } = this;
    const stored = space.train;
    // Measured from the first value, a constant column is exactly 0.
    const origin = values[0];
    let total = 0;
    for (let label = 0; label < classes.length; label++) {
      const rows = classes[label];
      const first = column * this.trainHeight + this.classStarts[label];
      let own = 0;
      for (let at = 0; at < rows.length; at++) own += values[rows[at]] - origin;
      const middle = own / Math.max(1, rows.length);
      for (let at = 0; at < rows.length; at++) stored[first + at] = values[rows[at]] - origin - middle;
      centres[label * train.columns + column] = middle;
      total += own;
    }
    const centre = total / values.length;
    for (let label = 0; label < classes.length; label++) centres[label * train.columns + column] -= centre;
    const others = columnOf(validation, column);
    const storedOthers = space.validation.subarray(column * this.validationHeight);
    for (let row = 0; row < others.length; row++) storedOthers[row] = others[row] - origin - centre;
  }

  private storeTerms(): Float64Array {
    const { columns, scores, terms } = this.space;
    const { classCount, train, validation } = this.fold;
    const { classWeights, validationHeight: height } = this;
    return Float64Array.from(range(train.columns), (column) => {
      const leastVariance = Math.min(
        ...classWeights.map((_, label) => this.variances[label * train.columns + column]),
      );
      if (leastVariance < LEAST_VARIANCE) return 0;
      columns[0] = column;
      this.scoreClasses(1, 0);
      for (let label = 1; label < classCount; label++) {
        const first = ((label - 1) * (train.columns + 1) + column) * height;
        const priors = log(classWeights[label] / classWeights[0]);
        for (let row = 0; row < validation.rows; row++) {
          terms[first + row] = scores[label * height + row] - scores[row] - priors;
          if (!(Math.abs(terms[first + row]) < GREATEST_STORED_TERM)) return 0;
        }
      }
      return NEGLIGIBLE * leastVariance;
    });
  }

  private scoreWithStoredTerms(count: number, smoothing: number, storedUpTo: Float64Array): void {
    const { columns, storedColumns, scores, terms, kernels } = this.space;
    const width = this.fold.train.columns;
    const height = this.validationHeight;
    let stored = 0;
    for (let position = 0; position < count; position++) {
      const column = columns[position];
      columns[position - stored] = storedColumns[stored] = column;
      stored += +(smoothing <= storedUpTo[column]);
    }
    this.scoreClasses(count - stored, smoothing);
    while (stored % STORED_BLOCK !== 0) storedColumns[stored++] = width;
    for (let label = 1; label < this.fold.classCount; label++) {
      const classTerms = terms.byteOffset + 4 * (label - 1) * (width + 1) * height;
      kernels.addColumns(
        scores.byteOffset + 8 * label * height,
        classTerms,
        height,
        storedColumns.byteOffset,
        stored,
      );
    }
  }

  private scoreClasses(count: number, smoothing: number): void {
    for (let label = 0; label < this.fold.classCount; label++) this.scoreClass(label, count, smoothing);
  }

  private takePlainMoments(): void {
    const { rows, columns } = this.fold.train;
    this.space.columns.set(range(columns));
    this.takeMoments(new Float64Array(rows).fill(1), columns);
  }

  private takeMoments(rowWeights: Float64Array, count: number): void {
    const { train, weights, columns, pairs, kernels } = this.space;
    const { placeOf, centres, means, variances } = this;
    for (let row = 0; row < placeOf.length; row++) weights[placeOf[row]] = rowWeights[row];
    for (let label = 0; label < this.fold.classCount; label++) {
      const start = this.classStarts[label];
      const end = this.classStarts[label + 1];
      let weight = 0;
      for (let place = start; place < end; place++) weight += weights[place];
      this.classWeights[label] = weight;
      kernels.weightedMoments(
        pairs.byteOffset,
        train.byteOffset + 8 * start,
        this.trainHeight,
        columns.byteOffset,
        count,
        weights.byteOffset + 8 * start,
        end - start,
      );
      const share = weight > 0 ? 1 / weight : 0;
      const first = label * this.fold.train.columns;
      for (let position = 0; position < count; position++) {
        const at = first + columns[position];
        const shift = pairs[2 * position] * share;
        const variance = pairs[2 * position + 1] * share - shift * shift;
        means[at] = centres[at] + shift;
        variances[at] = Math.max(variance, 0);
      }
    }
  }

  /** A column's variance over all classes. */
  private spreadOf(column: number): number {
    const { classWeights, means, variances } = this;
    const total = sum(classWeights);
    let centre = 0;
    let squares = 0;
    for (let label = 0; label < classWeights.length; label++) {
      const at = label * this.fold.train.columns + column;
      centre += classWeights[label] * means[at];
      squares += classWeights[label] * (variances[at] + means[at] * means[at]);
    }
    return (squares - (centre * centre) / total) / total;
  }

  /** Scores are relative to the first class's quadratics, which saves that class's pass over the rows. */
  private scoreClass(label: number, count: number, smoothing: number): void {
    const { validation, columns, pairs, basePairs, scores, kernels } = this.space;
    const { means, variances, validationHeight: height } = this;
    const first = label * this.fold.train.columns;
    const present = this.classWeights[label] > 0;
    let constant = log(this.classWeights[label]);
    // One logarithm serves many columns: their variances are multiplied while the product stays in range.
    let product = 1;
    for (let position = 0; position < count; position++) {
      const centre = means[first + columns[position]];
      const variance = variances[first + columns[position]] + smoothing;
      const precision = present ? 1 / variance : 0;
      constant -= 0.5 * centre * centre * precision;
      product *= variance;
      if (product > PRODUCT_LIMIT || product < 1 / PRODUCT_LIMIT) {
        constant -= 0.5 * log(product);
        product = 1;
      }
      if (label === 0) {
        basePairs[2 * position] = -0.5 * precision;
        basePairs[2 * position + 1] = centre * precision;
      } else {
        pairs[2 * position] = -0.5 * precision - basePairs[2 * position];
        pairs[2 * position + 1] = centre * precision - basePairs[2 * position + 1];
      }
    }
    scores.fill(constant - 0.5 * log(product), label * height, (label + 1) * height);
    if (label === 0 || !present) return;
    const padded = roundUp(count, 2);
    for (let at = 2 * count; at < 2 * padded; at++) pairs[at] = 0;
    const output = scores.byteOffset + 8 * label * height;
    kernels.addQuadratics(
      output,
      validation.byteOffset,
      height,
      columns.byteOffset,
      padded,
      pairs.byteOffset,
    );
  }
}

export const gaussianNaiveBayes: Learner<GnbParameters> = {
  problems: ["classification"],
  closedForm: true,
  parameters: {
    smoothing: { help: "Share of the greatest variance that is added to all", default: 1e-9, min: 1e-12 },
  },
  keep: {
    fit(rows, context) {
      const [fold, training] = wholeFold(rows);
      return new NaiveBayes(fold, context).keep(training);
    },
    predictor: gaussianPredictor,
  },
  prepare(fold, context) {
    const model = new NaiveBayes(fold, context);
    return (training) => model.fit(training);
  },
};
