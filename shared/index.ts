export { InputError } from "./core/errors.ts";
export type { TaskOptions } from "./job/options.ts";
export type { Recipe } from "./job/recipe.ts";
export type { Result } from "./job/result.ts";
export {
  type EstimatorOptions,
  EvoFeatureSelection,
  EvoSampling,
  EvoWeighting,
} from "./library/estimators.ts";
export type { Cell, Data } from "./library/frame.ts";
export { Pipeline } from "./library/pipeline.ts";
export { applyToFile, readRecipe } from "./local/apply-file.ts";
export type { JobProgress } from "./local/drive.ts";
export { runTask } from "./local/run-task.ts";
