import { predictFromScores } from "./class-scores.ts";
import { createPredictions, type Fold, type Predictions } from "./learner.ts";

/**
 * The scores that a model learns for each row: one for a number, one log-odds for two classes, or one a
 * class for more. A class that carries no weight gets no score, and a probability of 0.
 */
export class Outputs {
  /** The greatest `count`. */
  readonly most: number;
  /** 0 when one class carries all the weight. */
  count = 1;
  totalWeight = 0;
  private readonly fold: Fold;
  private readonly predictions: Predictions;
  private readonly classScores: Float64Array;
  private present: number[] = [];

  constructor(fold: Fold, probabilities: boolean) {
    this.most = fold.classCount > 2 ? fold.classCount : 1;
    this.fold = fold;
    this.predictions = createPredictions(fold, probabilities);
    this.classScores = new Float64Array(fold.classCount * fold.validation.rows);
  }

  /** Sets `count` and `totalWeight` for a fit. */
  choose(weights: Float64Array | undefined): void {
    const { targets, classCount } = this.fold;
    const carries = new Uint8Array(classCount);
    let total = 0;
    for (let row = 0; row < targets.length; row++) {
      const weight = weights ? weights[row] : 1;
      total += weight;
      if (classCount > 0 && weight > 0) carries[targets[row] | 0] = 1;
    }
    this.totalWeight = total;
    if (classCount === 0) return;
    this.present = [...carries.keys()].filter((label) => carries[label]);
    this.count = this.present.length > 2 ? this.present.length : this.present.length - 1;
  }

  /** What one output should give for one training row. */
  target(output: number, row: number): number {
    const target = this.fold.targets[row];
    return this.fold.classCount === 0 ? target : +(target === this.labelOf(output));
  }

  /** `scores` holds the validation rows' scores, an output after an output, `stride` apart. */
  predict(scores: Float32Array, stride: number): Predictions {
    const { classScores, predictions } = this;
    const { classCount, validation } = this.fold;
    const { rows } = validation;
    if (classCount === 0) {
      predictions.values.set(scores.subarray(0, rows));
      return predictions;
    }
    classScores.fill(-Infinity).fill(0, this.present[0] * rows, (this.present[0] + 1) * rows);
    for (let output = 0; output < this.count; output++) {
      classScores.set(scores.subarray(output * stride, output * stride + rows), this.labelOf(output) * rows);
    }
    predictFromScores(classScores, rows, classCount, predictions);
    return predictions;
  }

  private labelOf(output: number): number {
    return this.present[this.count === 1 ? 1 : output];
  }
}
