import { listKept, range } from "../numeric/arrays.ts";
import type { ParameterValues } from "../parameters.ts";
import type { Matrix } from "../table/matrix.ts";
import { keepingRows } from "./keeping.ts";
import type { Fold, LearnerContext, Predictor, Training } from "./learner.ts";
import { createPredictions, type Learner, listCopies, wholeFold } from "./learner.ts";

/** The convention of the ml.js packages. Classes are numbered from 0, with no number left out. */
export interface MlEstimator {
  train(rows: number[][], targets: number[]): unknown;
  predict(rows: number[][]): ArrayLike<number>;
}

export interface MlJsOptions<Values, Estimator>
  extends Pick<Learner<Values>, "problems" | "wantsStandardised"> {
  parameters?: Learner<Values>["parameters"];
  /** A new estimator for one fit. `classCount` is 0 for regression. */
  create(settings: Values, fit: { classCount: number; seed: string }): Estimator;
  /** One row's probability for each class, where missing ones are 0. By default, its predicted class gets 1. */
  probabilities?(estimator: Estimator, row: number[]): ArrayLike<number>;
}

function rowsOf({ rows, values }: Matrix, listed: Int32Array, columns: Int32Array): number[][] {
  return Array.from(listed, (row) => Array.from(columns, (column) => values[column * rows + row]));
}

function trained<Values, Estimator extends MlEstimator>(
  options: MlJsOptions<Values, Estimator>,
  [{ train, targets, classCount }, training]: [Fold, Training],
  { parameters, probabilities: asked, seed }: LearnerContext<Values>,
): Predictor {
  const kept = new Int32Array(train.columns);
  const columns = kept.subarray(0, listKept(training.mask, kept));
  const rows = listCopies(training, train.rows);
  const given = Array.from(rows, (row) => targets[row]);
  const labels = classCount > 0 ? [...new Set(given)].sort((a, b) => a - b) : [];
  const estimator = options.create(parameters, { classCount: labels.length, seed });
  estimator.train(
    rowsOf(train, rows, columns),
    classCount > 0 ? given.map((label) => labels.indexOf(label)) : given,
  );
  return (validation) => {
    const { values, probabilities } = createPredictions({ validation, classCount }, asked);
    const queries = rowsOf(validation, range(validation.rows), columns);
    const answers = estimator.predict(queries);
    for (const [row, query] of queries.entries()) {
      values[row] = classCount > 0 ? labels[answers[row]] : answers[row];
      if (probabilities.length === 0) continue;
      const shares = options.probabilities?.(estimator, query);
      for (const [at, label] of labels.entries()) {
        probabilities[label * validation.rows + row] = shares ? (shares[at] ?? 0) : +(at === answers[row]);
      }
    }
    return { values, probabilities };
  };
}

/** Makes a learner of any estimator with ml.js's `train` and `predict`. It is given copies of rows, not weights. */
export function fromMlJs<Estimator extends MlEstimator, Values = ParameterValues>(
  options: MlJsOptions<Values, Estimator>,
): Learner<Values> {
  // An estimator is not plain data, so it is trained again when its model is loaded.
  return {
    problems: options.problems,
    ignoresWeights: true,
    wantsStandardised: options.wantsStandardised,
    parameters: options.parameters ?? ({} as Learner<Values>["parameters"]),
    keep: keepingRows<Values>(({ rows, context }) => trained(options, wholeFold(rows), context)),
    prepare: (fold, context) => (training) => trained(options, [fold, training], context)(fold.validation),
  };
}
