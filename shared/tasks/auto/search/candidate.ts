// A model with the steps that it has kept so far, and how one is tried on new folds.

import { chainEstimator, fitChain, inputsFor, refitSteps, transformsOf } from "../../../core/chain/chain.ts";
import { modelForTrial } from "../../../core/chain/quick-models.ts";
import type { Finding } from "../../../core/chain/task-search.ts";
import { streamOf } from "../../../core/methods/method.ts";
import { prepareJudge } from "../../../core/methods/scoring.ts";
import { gather, sum } from "../../../core/numeric/arrays.ts";
import type { ParameterValues } from "../../../core/parameters.ts";
import type { PolicyFinding } from "../../../core/policy/policy.ts";
import type { ModelSettings } from "../../../core/settings.ts";
import { inputColumns } from "../../../core/table/dataset.ts";
import { sampleTable } from "../../../core/table/pool.ts";
import { crossValidation, mostFolds } from "../../../core/table/splits.ts";
import { namesOf } from "../../../core/table/table.ts";
import type { ConstructAnswer } from "../../construct/search/answer.ts";
import type { PipelineAnswer } from "../../pipeline/search/method.ts";
import type { Selection } from "../../select/search/selection.ts";
import type { LogTarget } from "./log-target.ts";
import type { AutoContext, Role } from "./settings.ts";
import type { AutoStep } from "./step.ts";
import { PARTS } from "./step.ts";

/** These call for the median, which a logarithm preserves, so its predictions need no correction. */
const MEDIAN_METRICS = ["mae", "mape"];

export interface Candidate {
  model: ModelSettings;
  logTarget?: LogTarget;
  parts: Finding[];
}

export interface FoldTrial {
  loss: number;
  /** This fold's estimate of `LogTarget.factor`. */
  factor: number;
}

function changesSomething(role: Role, { answer }: Finding): boolean {
  if (role === "construct") return (answer as ConstructAnswer).columns.length > 0;
  if (role === "select") return (answer as Selection).features.includes(0);
  return role === "pipeline" || (answer as PolicyFinding).policy !== undefined;
}

/** Absent if the step's own search chose to change nothing. */
export function withStep(candidate: Candidate, role: Role, finding: Finding): Candidate | undefined {
  if (role !== "tuning")
    return changesSomething(role, finding)
      ? { ...candidate, parts: [...candidate.parts, finding] }
      : undefined;
  return withOptions(candidate, (finding.answer as PipelineAnswer).pipeline.modelOptions);
}

/** Absent if the model has them already. */
export function withOptions(candidate: Candidate, options: ParameterValues): Candidate | undefined {
  const { model, modelOptions } = candidate.model;
  const differs = Object.keys(options).some((name) => options[name] !== modelOptions[name]);
  return differs
    ? { ...candidate, model: { model, modelOptions: { ...modelOptions, ...options } } }
    : undefined;
}

/** How many of the table's columns a candidate that ends in a selection needs. */
export function inputCount({ parts }: Candidate): number {
  const fitted = parts.map((part) => part.fitted());
  const transforms = transformsOf(
    fitted.map(({ step }) => step),
    PARTS,
  );
  return inputsFor(transforms, namesOf(fitted[fitted.length - 1].training.features)).length;
}

/**
 * Every candidate is scored on the same folds. Its steps are fitted again on each, so nothing that they learn has seen
 * the rows that score it.
 */
export function tryOnFold(
  context: AutoContext,
  { model, logTarget, parts }: Candidate,
  fold: number,
): FoldTrial | undefined {
  const random = streamOf(context, "trials");
  const dataset = sampleTable(context.dataset, context.settings.trialRows, random);
  const split = crossValidation(dataset, Math.min(context.settings.folds, mostFolds(dataset)), random).at(
    fold,
  );
  if (!split) return undefined;
  const settings = { ...context.settings, ...modelForTrial(model) };
  const own = {
    settings,
    seed: `${context.seed} trial ${fold}`,
    dataset: { ...dataset, labelled: split.train },
  };
  const first: AutoStep = { task: "auto", logTarget: logTarget && { ...logTarget, factor: 1 } };
  const fitted = refitSteps(
    [first, ...parts.map((part) => part.fitted().step)],
    own.dataset,
    () => own,
    PARTS,
  );
  const estimator = chainEstimator(fitChain(fitted, own, PARTS), PARTS);
  const predictions = estimator.predict({ columns: inputColumns(dataset), rows: split.validation });
  const judge = prepareJudge({ ...own, dataset }, split);
  if (!logTarget || MEDIAN_METRICS.includes(settings.metric))
    return { loss: judge(predictions, {}), factor: 1 };
  const { shift } = logTarget;
  const total = (values: Float64Array): number => sum(values) + shift * values.length;
  const factor = total(gather(dataset.target.values, split.validation)) / total(predictions.values);
  const values = predictions.values.map((value) => factor * (value + shift) - shift);
  return { loss: judge({ ...predictions, values }, {}), factor };
}
