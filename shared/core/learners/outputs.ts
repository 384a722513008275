import { originOf } from "../numeric/origin.ts";
import type { Matrix } from "../table/matrix.ts";
import { predictFromScores } from "./class-scores.ts";
import { createPredictions, type Fold, type Predictions } from "./learner.ts";

/** What a fitted model's scores stand for. */
export interface OutputLayout {
  classCount: number;
  /** The classes that carried weight. */
  present: number[];
  /** Added to a regression's score, which as a 32-bit float could not hold all of a large number's digits. */
  origin: number;
}

export function labelOf({ present }: OutputLayout, output: number): number {
  return present[present.length === 2 ? 1 : output];
}

/** A search predicts once for each candidate, so it writes into the same arrays. */
interface Buffers {
  predictions: Predictions;
  classScores: Float64Array;
}

function createBuffers(fold: Pick<Fold, "validation" | "classCount">, probabilities: boolean): Buffers {
  return {
    predictions: createPredictions(fold, probabilities),
    classScores: new Float64Array(fold.classCount * fold.validation.rows),
  };
}

function writePredictions(
  layout: OutputLayout,
  scores: Float32Array | Float64Array,
  stride: number,
  { predictions, classScores }: Buffers,
): Predictions {
  const { classCount, present, origin } = layout;
  const rows = predictions.values.length;
  if (classCount === 0) {
    for (let row = 0; row < rows; row++) predictions.values[row] = origin + scores[row];
    return predictions;
  }
  classScores.fill(-Infinity).fill(0, present[0] * rows, (present[0] + 1) * rows);
  for (let output = 0; output < scoresFor(present); output++)
    classScores.set(scores.subarray(output * stride, output * stride + rows), labelOf(layout, output) * rows);
  predictFromScores(classScores, rows, classCount, predictions);
  return predictions;
}

function scoresFor({ length }: number[]): number {
  return length > 2 ? length : length - 1;
}

/** A kept model's scores for these rows, an output after an output, as predictions. */
export function predictOutputs(layout: OutputLayout, scores: Float64Array, rows: Matrix): Predictions {
  const buffers = createBuffers({ validation: rows, classCount: layout.classCount }, true);
  return writePredictions(layout, scores, rows.rows, buffers);
}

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
  private readonly buffers: Buffers;
  readonly layout: OutputLayout;

  constructor(fold: Fold, probabilities: boolean) {
    this.most = fold.classCount > 2 ? fold.classCount : 1;
    this.fold = fold;
    this.buffers = createBuffers(fold, probabilities);
    const { classCount, targets } = fold;
    this.layout = { classCount, present: [], origin: classCount === 0 ? originOf(targets) : 0 };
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
    this.layout.present = [...carries.keys()].filter((label) => carries[label]);
    this.count = scoresFor(this.layout.present);
  }

  /** What one output should give for one training row. */
  target(output: number, row: number): number {
    const target = this.fold.targets[row];
    return this.fold.classCount === 0
      ? target - this.layout.origin
      : +(target === labelOf(this.layout, output));
  }

  /** `scores` holds the validation rows' scores, an output after an output, `stride` apart. */
  predict(scores: Float32Array | Float64Array, stride: number): Predictions {
    return writePredictions(this.layout, scores, stride, this.buffers);
  }
}
