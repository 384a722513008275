import { keepingOf } from "../learners/keeping.ts";
import type { Predictions } from "../learners/learner.ts";
import { learners } from "../learners/registry.ts";
import type { MethodContext } from "../methods/method.ts";
import { dot, gather } from "../numeric/arrays.ts";
import { fitPreparation } from "../preparation/fit.ts";
import type { Preparation } from "../preparation/preparation.ts";
import { preparedNames, prepareMatrix } from "../preparation/preparation.ts";
import type { ModelSettings } from "../settings.ts";
import type { Dataset } from "../table/dataset.ts";
import type { NewRows } from "../table/held-out.ts";
import { columnFinder } from "../table/held-out.ts";
import type { Standardising } from "../table/matrix.ts";
import { rescale, standardise } from "../table/matrix.ts";
import { namesOf } from "../table/table.ts";
import type { Estimator } from "./task-search.ts";

/** A learner's kept model, with what its prepared columns need first. */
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
  const { features, target, labelled, weights } = dataset;
  const learner = learners[choice.model];
  const train = prepareMatrix(features, preparation, labelled);
  const standardising = learner.wantsStandardised && !choice.unscaled ? standardise(train) : undefined;
  const classCount = target.classes.length;
  const model = keepingOf(learner).fit(
    {
      train,
      classCount,
      targets: gather(target.values, labelled),
      weights: weights && gather(weights, labelled),
    },
    { parameters: choice.modelOptions, probabilities: classCount > 0, seed: choice.seed },
  );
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

/** The user's model, fitted on a dataset as a job's own model is. */
export function predictAfter(
  { settings, seed }: MethodContext,
  dataset: Dataset,
  rows: NewRows,
): Predictions {
  const preparation = fitPreparation(dataset.features, dataset.labelled);
  return learnerEstimator(fitLearner(dataset, preparation, { ...settings, seed }), preparation).predict(rows);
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
