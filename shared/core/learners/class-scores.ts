import { exp } from "../numeric/portable-math.ts";
import type { Predictions } from "./learner.ts";

/** Log-odds as classes and probabilities. `scores` holds a class after a class, `stride` apart. */
export function predictFromScores(
  scores: Float64Array,
  stride: number,
  classCount: number,
  { values, probabilities }: Predictions,
): void {
  const rows = values.length;
  if (classCount === 2) {
    // The common case, without a branch to mispredict.
    for (let row = 0; row < rows; row++) values[row] = +(scores[stride + row] > scores[row]);
  } else {
    for (let row = 0; row < rows; row++) {
      let best = 0;
      for (let label = 1; label < classCount; label++) {
        if (scores[label * stride + row] > scores[best * stride + row]) best = label;
      }
      values[row] = best;
    }
  }
  for (let row = 0; row < rows && probabilities.length > 0; row++) {
    const greatest = scores[values[row] * stride + row];
    let total = 0;
    for (let label = 0; label < classCount; label++) {
      probabilities[label * rows + row] = exp(scores[label * stride + row] - greatest);
      total += probabilities[label * rows + row];
    }
    for (let label = 0; label < classCount; label++) probabilities[label * rows + row] /= total;
  }
}
