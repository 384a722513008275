import type { ParameterValues } from "./parameters.ts";
import type { Problem } from "./table/dataset.ts";
import type { TaskName } from "./tasks/registry.ts";

export interface ModelSettings {
  model: string;
  modelOptions: ParameterValues;
  seed: number;
}

/** Every option that bears on the answer, checked and with its default filled in. */
export interface Settings extends ModelSettings {
  task: TaskName;
  target: string;
  problem: Problem;
  metric: string;
  optimizer: string;
  optimizerOptions: ParameterValues;
  population: number;
  evaluations: number;
  folds: number;
  runs: number;
}
