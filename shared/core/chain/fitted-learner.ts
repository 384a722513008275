import { keepingOf } from "../learners/keeping.ts";
import type { Predictions } from "../learners/learner.ts";
import { learners } from "../learners/registry.ts";
import type { MethodContext } from "../methods/method.ts";
import { dot } from "../numeric/arrays.ts";
import type { Preparation } from "../preparation/preparation.ts";
import { numberFlags, preparedNames, prepareMatrix } from "../preparation/preparation.ts";
import { preparationFor, trainingSetOf } from "../preparation/training-set.ts";
import type { ModelSettings } from "../settings.ts";
import type { Dataset } from "../table/dataset.ts";
import type { Standardising } from "../table/matrix.ts";
import { rescale, standardise } from "../table/matrix.ts";
import type { NewRows } from "../table/new-rows.ts";
import { columnFinder } from "../table/new-rows.ts";
import { namesOf } from "../table/table.ts";
import type { Estimator } from "./task-search.ts";
import { predictWith } from "./threshold.ts";

/** A learner's fitted model, and the scaling of its prepared columns. */
export interface FittedLearner {
  name: string;
  standardising?: Standardising;
  model: unknown;
}

export interface LearnerChoice extends ModelSettings {
  seed: string;
  /** A pipeline has prepared the columns, so the learner gets them as they are. */
  unscaled?: boolean;
}

/** One score of a linear model, in the columns' own units. */
export interface Coefficients {
  /** The class whose log-odds it is. */
  class?: string;
  intercept: number;
  columns: { name: string; coefficient: number }[];
}

export function fitLearner(
  dataset: Dataset,
  preparation: Preparation[],
  choice: LearnerChoice,
): FittedLearner {
  const learner = learners[choice.model];
  const rows = trainingSetOf(dataset, preparation);
  const standardising =
    learner.wantsStandardised && !choice.unscaled
      ? standardise(rows.train, numberFlags(preparation))
      : undefined;
  const model = keepingOf(learner).fit(rows, {
    parameters: choice.modelOptions,
    probabilities: rows.classCount > 0,
    seed: choice.seed,
  });
  return { name: choice.model, standardising, model };
}

export function learnerEstimator(
  { name, standardising, model }: FittedLearner,
  preparation: Preparation[],
): Estimator {
  const reads = namesOf(preparation);
  const findFeatures = columnFinder(reads);
  const predict = keepingOf(learners[name]).predictor(model);
  return {
    reads,
    predict({ columns, rows }) {
      const matrix = prepareMatrix(findFeatures(columns), preparation, rows);
      if (standardising) rescale(matrix, standardising);
      return predict(matrix);
    },
  };
}

export function plainEstimator({ settings, seed }: MethodContext, training: Dataset): Estimator {
  const preparation = preparationFor(training, settings.model);
  return learnerEstimator(fitLearner(training, preparation, { ...settings, seed }), preparation);
}

/** Fits the user's model on `training`, which some steps made from the context's table, and applies the job's threshold. */
export function predictAfter(context: MethodContext, training: Dataset, rows: NewRows): Predictions {
  return predictWith(context, training, (part) => plainEstimator(context, part), rows);
}

export function coefficientsOf(
  { name, standardising, model }: FittedLearner,
  preparation: Preparation[],
  classes: string[],
): Coefficients[] | undefined {
  return keepingOf(learners[name])
    .coefficients?.(model)
    .map(({ label, intercept, slopes }) => {
      const own = standardising
        ? slopes.map((slope, column) => slope / standardising.spreads[column])
        : slopes;
      return {
        class: label === undefined ? undefined : classes[label],
        intercept: intercept - (standardising ? dot(own, standardising.centres) : 0),
        columns: preparation
          .flatMap(preparedNames)
          .map((name, column) => ({ name, coefficient: own[column] })),
      };
    });
}
