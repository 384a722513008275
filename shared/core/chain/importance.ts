// Permutation importance: Breiman, Random forests (2001).

import { lazily } from "../lazily.ts";
import { keepingOf } from "../learners/keeping.ts";
import type { Predictions, Predictor, Shuffle } from "../learners/learner.ts";
import { learners } from "../learners/registry.ts";
import type { Truth } from "../metrics/metric.ts";
import { range } from "../numeric/arrays.ts";
import { log } from "../numeric/portable-math.ts";
import type { Random } from "../numeric/random.ts";
import { shuffle } from "../numeric/random.ts";
import { featureOfColumns, prepareMatrix } from "../preparation/preparation.ts";
import { preparationFor } from "../preparation/training-set.ts";
import type { Dataset } from "../table/dataset.ts";
import type { Matrix } from "../table/matrix.ts";
import { columnOf, rescale } from "../table/matrix.ts";
import type { LearnerChoice } from "./fitted-learner.ts";
import { fitLearner } from "./fitted-learner.ts";

/** Probabilities are clipped to this, so that one confident mistake cannot dominate the log-loss. */
const LEAST_CHANCE = 1e-3;

export interface HeldOutFit {
  predictions: Predictions;
  /** With one feature's values shuffled among the held-out rows. A feature that the model ignores gives none. */
  withShuffled(feature: number): Predictions | undefined;
}

/** For a learner that has no quicker way than to predict again. */
function byPredicting(
  predict: Predictor,
  { rows, partners, featureOf }: Shuffle,
): HeldOutFit["withShuffled"] {
  const mixed = { ...rows, values: rows.values.slice() };
  return (feature) => {
    const columns = range(rows.columns).filter((column) => featureOf[column] === feature);
    for (const column of columns) columnOf(mixed, column).set(columnOf(partners, column));
    const predictions = predict(mixed);
    for (const column of columns) columnOf(mixed, column).set(columnOf(rows, column));
    return predictions;
  };
}

/** Fits the learner on the dataset's labelled rows, and predicts its `heldOut` ones. */
export function fitForImportance(
  dataset: Dataset,
  heldOut: Int32Array,
  { random, ...choice }: LearnerChoice & { random: Random },
): HeldOutFit {
  const preparation = preparationFor(dataset, choice.model);
  const { name, standardising, model } = fitLearner(dataset, preparation, choice);
  const keeping = keepingOf(learners[name]);
  function matrixOf(rows: Int32Array): Matrix {
    const matrix = prepareMatrix(dataset.features, preparation, rows);
    if (standardising) rescale(matrix, standardising);
    return matrix;
  }
  const [rows, predict] = [matrixOf(heldOut), keeping.predictor(model)];
  const shuffler = lazily(() => {
    const own = {
      rows,
      partners: matrixOf(shuffle(heldOut.slice(), random)),
      featureOf: featureOfColumns(preparation),
    };
    return keeping.shuffled?.(model, own) ?? byPredicting(predict, own);
  });
  const { values, probabilities } = predict(rows);
  return {
    predictions: { values: values.slice(), probabilities: probabilities.slice() },
    withShuffled: (feature) => shuffler()(feature),
  };
}

/** Each row's log-loss or squared error, times its weight. */
export function rowLosses(
  { values: answers, classCount, weights }: Truth,
  { values, probabilities }: Predictions,
): Float64Array {
  const losses = new Float64Array(answers.length);
  for (let row = 0; row < losses.length; row++) {
    const error = values[row] - answers[row];
    const loss =
      classCount > 0
        ? -log(Math.max(LEAST_CHANCE, probabilities[answers[row] * losses.length + row]))
        : error * error;
    losses[row] = weights ? weights[row] * loss : loss;
  }
  return losses;
}

/** Sums over held-out rows of how far a loss rose, and of its squares. */
export class Rise {
  total = 0;
  squares = 0;

  /** Rows of one block are not independent, so they count as one. */
  add(before: Float64Array, after: Float64Array, blocks?: Int32Array): void {
    const rises = new Float64Array(before.length);
    for (let row = 0; row < before.length; row++)
      rises[blocks ? blocks[row] : row] += after[row] - before[row];
    for (let at = 0; at < rises.length; at++) {
      this.total += rises[at];
      this.squares += rises[at] * rises[at];
    }
  }

  /** The total, in standard errors. */
  get evidence(): number {
    return this.total / Math.sqrt(this.squares) || 0;
  }
}

/** Shuffles each feature in turn, and adds what that costs on the fit's held-out rows to the feature's rise. */
export function addRises(rises: Rise[], fit: HeldOutFit, truth: Truth, blocks?: Int32Array): void {
  const before = rowLosses(truth, fit.predictions);
  for (const [feature, rise] of rises.entries()) {
    const shuffled = fit.withShuffled(feature);
    if (shuffled) rise.add(before, rowLosses(truth, shuffled), blocks);
  }
}
