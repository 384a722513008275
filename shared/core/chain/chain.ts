// Fitted steps one after another, and the model that they end in. The verdict, `apply`, `predict` and the
// library all go through here, so what is scored is what ships.

import { keepingOf } from "../learners/keeping.ts";
import { learners } from "../learners/registry.ts";
import type { MethodContext } from "../methods/method.ts";
import { range } from "../numeric/arrays.ts";
import type { Preparation } from "../preparation/preparation.ts";
import { preparationFor } from "../preparation/training-set.ts";
import type { Dataset } from "../table/dataset.ts";
import type { Matrix } from "../table/matrix.ts";
import { columnOf } from "../table/matrix.ts";
import type { NewRows } from "../table/new-rows.ts";
import { takeRows } from "../table/new-rows.ts";
import type { Column } from "../table/table.ts";
import type { FittedLearner } from "./fitted-learner.ts";
import { fitLearner, learnerEstimator } from "./fitted-learner.ts";
import { modelForThreshold } from "./quick-models.ts";
import type { Estimator, Finding, FittedStep, RecipeStep, Searches, Transform } from "./task-search.ts";
import { deciding, thresholdOf } from "./threshold.ts";

/** What fitting learnt, beyond the recipe. It is plain data. */
export interface Learnt {
  /** For each step, its tables or null. */
  tables?: unknown[];
  /** Absent where the last step is itself the model. */
  learner?: FittedLearner;
  /** The tables or the learner hold training rows. */
  holdsRows?: boolean;
}

export interface FittedChain extends Learnt {
  steps: RecipeStep[];
  /** For the columns that the last step gives. */
  preparation: Preparation[];
}

/** Fits the learner on the last step's output, under that step's context. */
export function fitChain(
  fitted: FittedStep[],
  { settings, seed }: MethodContext,
  searches: Searches,
): FittedChain {
  const { step, training, modelOptions } = fitted[fitted.length - 1];
  const chain = {
    steps: fitted.map((each) => each.step),
    tables: fitted.map(({ tables }) => tables ?? null),
    holdsRows: fitted.some(({ holdsRows }) => holdsRows),
    preparation: preparationFor(training, settings.model),
  };
  if (searches[step.task].estimatorOf) return chain;
  const choice = {
    model: settings.model,
    modelOptions: modelOptions ?? settings.modelOptions,
    seed,
    unscaled: Boolean(modelOptions),
  };
  const holdsRows = chain.holdsRows || keepingOf(learners[choice.model]).holdsRows;
  return { ...chain, holdsRows, learner: fitLearner(training, chain.preparation, choice) };
}

/** The steps' choices, fitted on other rows with no search. */
export function refitSteps(
  steps: RecipeStep[],
  table: Dataset,
  contextAt: (step: number) => Omit<MethodContext, "dataset">,
  searches: Searches,
): FittedStep[] {
  let dataset = table;
  return steps.map((step, at) => {
    const { settings, seed } = contextAt(at);
    const search = searches[step.task];
    const own = search.fit(search.refit(step, { settings, seed, dataset }));
    dataset = own.training;
    return own;
  });
}

export function chainOf(findings: Finding[], searches: Searches): FittedChain {
  const fitted = findings.map((finding) => finding.fitted());
  return fitChain(fitted, findings[findings.length - 1], searches);
}

export function transformsOf(steps: RecipeStep[], searches: Searches, tables?: unknown[]): Transform[] {
  return steps.flatMap((step, at) => searches[step.task].transformOf?.(step, tables?.[at]) ?? []);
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

/** The rows with the made columns, which replace any of the same names. */
export function transformRows(transforms: Transform[], given: NewRows): NewRows {
  return transforms.reduce((rows, { makes, make }) => {
    if (!make) return rows;
    const made = new Set(makes);
    const kept = rows.columns
      .filter(({ name }) => !made.has(name))
      .map((column) => takeRows(column, rows.rows));
    return { columns: [...kept, ...columnsOfMatrix(make(rows), makes)], rows: range(rows.rows.length) };
  }, given);
}

/** The whole chain as one model, which reads the table's own columns. */
export function chainEstimator(
  { steps, tables, preparation, learner }: FittedChain,
  searches: Searches,
): Estimator {
  const transforms = transformsOf(steps, searches, tables);
  const last = steps[steps.length - 1];
  const estimator = learner
    ? learnerEstimator(learner, preparation)
    : (searches[last.task].estimatorOf?.(last) as Estimator);
  return {
    reads: inputsFor(transforms, estimator.reads),
    digits: estimator.digits,
    predict: (rows) =>
      steps.reduceRight(
        (predictions, step) => searches[step.task].restore?.(step, predictions) ?? predictions,
        estimator.predict(transformRows(transforms, rows)),
      ),
  };
}

/** The contexts of a chain's first step, which has the table as it came, and of its last. */
type Ends = [MethodContext, MethodContext];

/** The chain's decision threshold. There is none if the last step is itself the model, which has its own. */
export function chainThreshold(
  fitted: FittedStep[],
  [first, last]: Ends,
  searches: Searches,
): number | undefined {
  const final = fitted[fitted.length - 1];
  if (searches[final.step.task].estimatorOf) return undefined;
  // A step's statistics have seen the rows that are held out, so they must be learnt again.
  const learns = fitted.some(({ tables }) => tables);
  const quicker = { ...last, settings: { ...last.settings, ...modelForThreshold(last.settings) } };
  return thresholdOf(first, final.training, (training, dataset) => {
    const steps = learns
      ? refitSteps(
          fitted.map(({ step }) => step),
          dataset,
          () => last,
          searches,
        )
      : fitted.with(-1, { ...final, training });
    return chainEstimator(fitChain(steps, quicker, searches), searches);
  });
}

/** The whole chain as one model, which decides at the job's threshold. */
export function shippedEstimator(fitted: FittedStep[], ends: Ends, searches: Searches): Estimator {
  const estimator = chainEstimator(fitChain(fitted, ends[1], searches), searches);
  return deciding(estimator, ends[0].dataset.target.positive, chainThreshold(fitted, ends, searches));
}
