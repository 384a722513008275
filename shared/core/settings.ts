import type { Scoring } from "./metrics/scorers.ts";
import type { ParameterValues } from "./parameters.ts";
import type { DataSettings, Problem } from "./table/dataset.ts";

export interface ModelSettings {
  model: string;
  modelOptions: ParameterValues;
}

/** Every option of one task that bears on its answer, checked and with its default filled in. */
export interface Settings extends DataSettings, ModelSettings, Scoring {
  task: string;
  method: string;
  problem: Problem;
  /** The loss that still counts as "as good": in the metric's units, or as a percentage of the untouched score. */
  tolerance?: number | string;
  /** A plug-in's way from the metric's score to the search's loss. */
  objective?: string;
  /** Stands in for the model while searching. */
  searchModel?: ModelSettings;
  /** Searches use the learner's quicker settings. */
  hurries?: boolean;
  optimizer: string;
  optimizerOptions: ParameterValues;
  population: number;
  /** Each search's budget. Under `time`, only its share. */
  evaluations: number;
  folds: number;
  runs: number;
  /** On a large table: the rows that each search draws for itself. */
  searchRows?: number;
  stopAt?: number;
  patience?: number;
  /** Outer folds for the verdict. */
  check: number;
  seed: number;
  /** The rows that copy an earlier row. */
  copies?: number;
  /** Seconds for the whole job, in place of a budget of candidates. */
  time?: number;
  /** What a timed job's units scored, in order, to replay it. */
  budgets?: number[];
  /** The options as the user gave them, from which the job can be repeated. */
  asked: { shared: Record<string, unknown>; step: Record<string, unknown> };
}
