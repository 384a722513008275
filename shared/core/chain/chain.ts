// Fitted steps one after another, and the model that they end in. The verdict, `apply`, `predict` and the
// library all go through here, so what is scored is what ships.

import type { MethodContext } from "../methods/method.ts";
import { range } from "../numeric/arrays.ts";
import { fitPreparation } from "../preparation/fit.ts";
import type { Preparation } from "../preparation/preparation.ts";
import type { NewRows } from "../table/held-out.ts";
import { takeRows } from "../table/held-out.ts";
import type { Matrix } from "../table/matrix.ts";
import { columnOf } from "../table/matrix.ts";
import type { Column } from "../table/table.ts";
import type { FittedLearner } from "./fitted-learner.ts";
import { fitLearner, learnerEstimator } from "./fitted-learner.ts";
import type { Estimator, FittedStep, RecipeStep, Searches, Transform } from "./task-search.ts";

/** Plain data. */
export interface FittedChain {
  steps: RecipeStep[];
  /** For the columns that the last step gives. */
  preparation: Preparation[];
  /** Absent where the last step is itself the model. */
  learner?: FittedLearner;
}

/** `context` is the last step's. */
export function fitChain(
  fitted: FittedStep[],
  { settings, seed }: MethodContext,
  searches: Searches,
): FittedChain {
  const { step, training, modelOptions } = fitted[fitted.length - 1];
  const chain = {
    steps: fitted.map((each) => each.step),
    preparation: fitPreparation(training.features, training.labelled),
  };
  if (searches[step.task].estimatorOf) return chain;
  const choice = {
    model: settings.model,
    modelOptions: modelOptions ?? settings.modelOptions,
    seed,
    unscaled: Boolean(modelOptions),
  };
  return { ...chain, learner: fitLearner(training, chain.preparation, choice) };
}

export function transformsOf(steps: RecipeStep[], searches: Searches): Transform[] {
  return steps.flatMap((step) => searches[step.task].transformOf?.(step) ?? []);
}

/** The table's columns that the transforms need, to give the `wanted` ones. */
export function inputsFor(transforms: Transform[], wanted: string[]): string[] {
  return transforms.reduceRight((later, { reads, makes }) => {
    const made = new Set(makes);
    return [...new Set([...later.filter((name) => !made.has(name)), ...reads])];
  }, wanted);
}

export function columnsOfMatrix(matrix: Matrix, names: string[]): Column[] {
  return names.map((name, column) => ({ name, type: "number", values: columnOf(matrix, column) }));
}

/** A column that nothing later reads may be absent from the rows. */
export function transformRows(transforms: Transform[], given: NewRows): NewRows {
  return transforms.reduce((rows, { keeps, makes, make }) => {
    if (!make) return rows;
    const kept = rows.columns
      .filter(({ name }) => keeps.includes(name))
      .map((column) => takeRows(column, rows.rows));
    return { columns: [...kept, ...columnsOfMatrix(make(rows), makes)], rows: range(rows.rows.length) };
  }, given);
}

/** The whole chain as one model, which reads the table's own columns. */
export function chainEstimator({ steps, preparation, learner }: FittedChain, searches: Searches): Estimator {
  const transforms = transformsOf(steps, searches);
  const last = steps[steps.length - 1];
  const estimator = learner
    ? learnerEstimator(learner, preparation)
    : (searches[last.task].estimatorOf?.(last) as Estimator);
  return {
    reads: inputsFor(transforms, estimator.reads),
    digits: estimator.digits,
    predict: (rows) => estimator.predict(transformRows(transforms, rows)),
  };
}
