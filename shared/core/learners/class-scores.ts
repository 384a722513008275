import { exp } from "../numeric/portable-math.ts";
import type { Predictions } from "./learner.ts";

function chooseGreatest(
  scores: Float64Array,
  stride: number,
  classCount: number,
  values: Float64Array,
): void {
  const rows = values.length;
  if (classCount === 2) {
    // The common case, without a branch to mispredict.
    for (let row = 0; row < rows; row++) values[row] = +(scores[stride + row] > scores[row]);
    return;
  }
  for (let row = 0; row < rows; row++) {
    let best = 0;
    for (let label = 1; label < classCount; label++) {
      if (scores[label * stride + row] > scores[best * stride + row]) best = label;
    }
    values[row] = best;
  }
}

function normalise({ values: { length: rows }, probabilities }: Predictions): void {
  for (let row = 0; row < rows; row++) {
    let total = 0;
    for (let at = row; at < probabilities.length; at += rows) total += probabilities[at];
    for (let at = row; at < probabilities.length; at += rows) probabilities[at] /= total;
  }
}

/** Log-odds as classes and probabilities. `scores` holds a class after a class, `stride` apart. */
export function predictFromScores(
  scores: Float64Array,
  stride: number,
  classCount: number,
  predictions: Predictions,
): void {
  const { values, probabilities } = predictions;
  chooseGreatest(scores, stride, classCount, values);
  if (probabilities.length === 0) return;
  for (let row = 0; row < values.length; row++) {
    const greatest = scores[values[row] * stride + row];
    for (let label = 0; label < classCount; label++) {
      probabilities[label * values.length + row] = exp(scores[label * stride + row] - greatest);
    }
  }
  normalise(predictions);
}

/** Votes, a class after a class, as classes and probabilities. The first class wins a tie. */
export function predictFromVotes(votes: Float64Array, classCount: number, predictions: Predictions): void {
  chooseGreatest(votes, predictions.values.length, classCount, predictions.values);
  if (predictions.probabilities.length === 0) return;
  predictions.probabilities.set(votes);
  normalise(predictions);
}
