export type { Recipe } from "./core/chain/recipe.ts";
export { checkLearner } from "./core/conformance/learner.ts";
export { checkOptimizer } from "./core/conformance/optimizer.ts";
export { InputError } from "./core/errors.ts";
export type { Keeping, Learner } from "./core/learners/learner.ts";
export { fromMlJs, type MlEstimator } from "./core/learners/ml-js.ts";
export type { NamedObjective } from "./core/methods/objectives.ts";
export type { Metric } from "./core/metrics/metric.ts";
export type { Optimizer } from "./core/optimizers/optimizer.ts";
export type { Schema } from "./core/table/schema.ts";
export type { Unseen } from "./formats/schema/reader.ts";
export type { JobProgress } from "./job/plan/survey.ts";
export type { Plugin } from "./job/plugins.ts";
export { type AutoOptions, EvoAuto } from "./library/auto.ts";
export { EvoFeatureConstruction } from "./library/construction.ts";
export {
  type EstimatorOptions,
  EvoFeatureSelection,
  EvoSampling,
  EvoWeighting,
} from "./library/estimators.ts";
export type { Cell, Data } from "./library/frame.ts";
export { loadModel, Model, type PredictOptions } from "./library/model.ts";
export { Pipeline } from "./library/pipeline.ts";
export { applyToFile, predictToFile } from "./local/apply-file.ts";
export { usePlugins } from "./local/plugins.ts";
export { runJob } from "./local/run-job.ts";
export { runTask } from "./local/run-task.ts";
export { readRecipe } from "./local/stored-results.ts";
export type { Result } from "./results/result.ts";
export type { SweepResult } from "./sweep/publish.ts";
export type { TaskOptions } from "./tasks/registry.ts";
