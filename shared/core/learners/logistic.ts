// Logistic regression with an L2 penalty, multinomial for more than two classes, by L-BFGS.
// The rows' scores are carried along, so a line search never touches the columns, and can be nearly exact.

import { listKept, mean, range, roundUp, variance } from "../numeric/arrays.ts";
import { LBFGS_VECTORS, Lbfgs, searchLine } from "../numeric/lbfgs.ts";
import { columnOf } from "../table/matrix.ts";
import { withinFloats } from "./float-range.ts";
import type { Fold, Learner, Predictions, Training } from "./learner.ts";
import { wholeFold, workspaceFor } from "./learner.ts";
import type { LinearModel } from "./linear-model.ts";
import { keptLinearModel } from "./linear-model.ts";
import { Outputs } from "./outputs.ts";

// As in kernels/floats.ts.
const BLOCK = 4;
const ROW_BLOCK = 8;

type LogisticSettings = { c: number; maxIterations: number; tolerance: number };

class LogisticRegression {
  private readonly settings: LogisticSettings;
  private readonly outputs: Outputs;
  private readonly space;
  private readonly rows: number;
  private readonly height: number;
  private readonly validationHeight: number;
  /** For each stored column, the penalty that leaves the optimum where it is for the column as given. */
  private readonly columnPenalties: Float64Array;
  /** How each column was moved and scaled for storing. */
  private readonly centres: Float64Array;
  private readonly scales: Float64Array;
  /** Listed columns, with the intercept's and the padding. Each output has that many coefficients. */
  private width = 0;

  constructor(fold: Fold, settings: LogisticSettings, probabilities: boolean) {
    const { train, validation } = fold;
    this.settings = settings;
    this.outputs = new Outputs(fold, probabilities);
    this.rows = train.rows;
    this.height = roundUp(train.rows, ROW_BLOCK);
    this.validationHeight = roundUp(validation.rows, ROW_BLOCK);
    const coefficients = this.outputs.most * (train.columns + BLOCK);
    const scores = this.outputs.most * this.height;
    this.space = workspaceFor(fold)({
      // A column of ones follows for the intercept, and one of zeros for padding.
      train: [Float32Array, this.height * (train.columns + 2)],
      validation: [Float32Array, this.validationHeight * (train.columns + 2)],
      columns: [Int32Array, train.columns + BLOCK],
      weights: [Float32Array, this.height],
      targets: [Float32Array, scores],
      scores: [Float32Array, scores],
      scoreSteps: [Float32Array, scores],
      errors: [Float32Array, scores],
      validationScores: [Float32Array, this.outputs.most * this.validationHeight],
      penalties: [Float32Array, coefficients],
      coefficients: [Float32Array, coefficients],
      gradient: [Float32Array, coefficients],
      fresh: [Float32Array, coefficients],
      direction: [Float32Array, coefficients],
      history: [Float32Array, LBFGS_VECTORS * coefficients],
    });
    this.centres = new Float64Array(train.columns);
    this.scales = new Float64Array(train.columns);
    this.columnPenalties = new Float64Array(train.columns + 2);
    for (let column = 0; column < train.columns; column++) this.storeColumn(fold, column);
    this.space.train.fill(1, train.columns * this.height, (train.columns + 1) * this.height);
    this.space.validation.fill(
      1,
      train.columns * this.validationHeight,
      (train.columns + 1) * this.validationHeight,
    );
  }

  fit(training: Training): Predictions {
    const { validation, validationScores, coefficients } = this.space;
    this.outputs.choose(training.weights);
    this.begin(training);
    this.minimise();
    this.score(validationScores, validation, this.validationHeight, coefficients);
    return this.outputs.predict(validationScores, this.validationHeight);
  }

  keep(training: Training): LinearModel {
    const { outputs, centres, scales } = this;
    this.fit(training);
    const fitted = Array.from(range(outputs.count), (output) =>
      this.space.coefficients.subarray(output * this.width),
    );
    return {
      outputs: outputs.layout,
      centres,
      levels: fitted.map((own) => own[centres.length]),
      slopes: fitted.map((own) => scales.map((scale, column) => scale * own[column])),
    };
  }

  /** Columns are stored so that the loss curves about equally along each, whatever their units. */
  private storeColumn({ train, validation }: Fold, column: number): void {
    const values = columnOf(train, column);
    const centre = mean(values);
    const squares = variance(values) + 4 / (this.settings.c * train.rows);
    const scale = 1 / Math.sqrt(squares);
    this.centres[column] = centre;
    this.scales[column] = scale;
    this.columnPenalties[column] = 1 / (this.settings.c * squares);
    for (let row = 0; row < train.rows; row++) {
      this.space.train[column * this.height + row] = (values[row] - centre) * scale;
    }
    const others = columnOf(validation, column);
    for (let row = 0; row < validation.rows; row++) {
      this.space.validation[column * this.validationHeight + row] = withinFloats(
        (others[row] - centre) * scale,
      );
    }
  }

  private begin({ mask, weights: given }: Training): void {
    const { columns, weights, targets, penalties, coefficients, scores, errors } = this.space;
    const { outputs, rows, height } = this;
    const count = listKept(mask, columns);
    const width = roundUp(count + 1, BLOCK);
    columns.fill(mask.length + 1, count, width)[count] = mask.length;
    this.width = width;
    const share = 1 / outputs.totalWeight;
    for (let row = 0; row < rows; row++) weights[row] = given ? given[row] * share : share;
    for (let output = 0; output < outputs.count; output++) {
      for (let row = 0; row < rows; row++) targets[output * height + row] = outputs.target(output, row);
      for (let position = 0; position < width; position++) {
        penalties[output * width + position] = this.columnPenalties[columns[position]] * share;
      }
    }
    coefficients.fill(0);
    scores.fill(0);
    errors.fill(0);
    this.weighErrors();
  }

  private minimise(): void {
    const { kernels, train, scores, scoreSteps, history } = this.space;
    const length = this.outputs.count * this.width;
    const coefficients = this.space.coefficients.byteOffset;
    const gradient = this.space.gradient.byteOffset;
    const fresh = this.space.fresh.byteOffset;
    const direction = this.space.direction.byteOffset;
    const lbfgs = new Lbfgs(kernels, history, length);
    const { zeros } = lbfgs;
    for (let iteration = 0; iteration < this.settings.maxIterations; iteration++) {
      if (this.takeGradient() <= this.settings.tolerance) return;
      kernels.addScaled(lbfgs.change, fresh, -1, gradient, length);
      if (iteration > 0 && !lbfgs.remember()) return;
      kernels.addScaled(gradient, zeros, 1, fresh, length);
      kernels.addScaled(direction, zeros, -1, fresh, length);
      lbfgs.solve(direction);
      this.score(scoreSteps, train, this.height, this.space.direction);
      const step = this.chooseStep(kernels.dotFloats(gradient, direction, length));
      kernels.addScaled(lbfgs.step, zeros, step, direction, length);
      kernels.addScaled(coefficients, coefficients, step, direction, length);
      const scoreCount = this.outputs.count * this.height;
      kernels.addScaled(scores.byteOffset, scores.byteOffset, step, scoreSteps.byteOffset, scoreCount);
    }
  }

  /** Writes the gradient to `fresh`, and returns its greatest magnitude. */
  private takeGradient(): number {
    const { kernels, train, columns, errors, fresh, penalties, coefficients } = this.space;
    const { width, height, outputs } = this;
    for (let output = 0; output < outputs.count; output++) {
      kernels.dotFloatColumns(
        fresh.byteOffset + 4 * output * width,
        train.byteOffset,
        height,
        columns.byteOffset,
        width,
        errors.byteOffset + 4 * output * height,
      );
    }
    let greatest = 0;
    for (let at = 0; at < outputs.count * width; at++) {
      fresh[at] += penalties[at] * coefficients[at];
      if (Math.abs(fresh[at]) > greatest) greatest = Math.abs(fresh[at]);
    }
    return greatest;
  }

  /** Leaves the errors as they are at the step that it returns. */
  private chooseStep(firstSlope: number): number {
    const { kernels, penalties, coefficients, direction } = this.space;
    const errors = this.space.errors.byteOffset;
    const scores = this.space.scores.byteOffset;
    const scoreSteps = this.space.scoreSteps.byteOffset;
    const scoreCount = this.outputs.count * this.height;
    let penaltySlope = 0;
    let penaltyCurve = 0;
    for (let at = 0; at < this.outputs.count * this.width; at++) {
      penaltySlope += penalties[at] * direction[at] * coefficients[at];
      penaltyCurve += penalties[at] * direction[at] * direction[at];
    }
    return searchLine(firstSlope, (step) => {
      kernels.addScaled(errors, scores, step, scoreSteps, scoreCount);
      this.weighErrors();
      return kernels.dotFloats(errors, scoreSteps, scoreCount) + penaltySlope + step * penaltyCurve;
    });
  }

  /** Turns the scores in `errors` into the loss's derivatives. */
  private weighErrors(): void {
    const { kernels, errors, targets, weights } = this.space;
    const { height, outputs } = this;
    kernels.toProbabilities(errors.byteOffset, errors.byteOffset, height, outputs.count);
    kernels.weighErrors(errors.byteOffset, targets.byteOffset, weights.byteOffset, height, outputs.count);
  }

  private score(
    scores: Float32Array,
    matrix: Float32Array,
    height: number,
    coefficients: Float32Array,
  ): void {
    for (let output = 0; output < this.outputs.count; output++) {
      this.space.kernels.sumScaledColumns(
        scores.byteOffset + 4 * output * height,
        matrix.byteOffset,
        height,
        this.space.columns.byteOffset,
        this.width,
        coefficients.byteOffset + 4 * output * this.width,
      );
    }
  }
}

export const logisticRegression: Learner<LogisticSettings> = {
  problems: ["classification"],
  calibrated: true,
  wantsStandardised: true,
  parameters: {
    c: { help: "Inverse strength of the L2 penalty", default: 1, min: 1e-9, max: 1e9 },
    maxIterations: { help: "Most L-BFGS steps", default: 100, min: 1, integer: true },
    tolerance: { help: "Stops when no part of the gradient is greater", default: 1e-4, min: 1e-7 },
  },
  keep: {
    ...keptLinearModel,
    fit(rows, { parameters }) {
      const [fold, training] = wholeFold(rows);
      return new LogisticRegression(fold, parameters, false).keep(training);
    },
  },
  prepare(fold, { parameters, probabilities }) {
    const model = new LogisticRegression(fold, parameters, probabilities);
    return (training) => model.fit(training);
  },
};
