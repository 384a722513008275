import { type Random, randomStream } from "../numeric/random.ts";
import type { Evaluation } from "../search/evaluation.ts";
import type { SearchOutcome } from "../search/search.ts";
import type { Settings } from "../settings.ts";
import type { Dataset } from "../table/dataset.ts";

/** Units that can run side by side, once every earlier stage is done. */
export interface Stage {
  name: string;
  units: number;
  /** About how many candidates a unit scores. It weighs the unit for progress, time and cost. */
  evaluations: number;
  /** What one of them costs, where that is far from one whole fit of the user's model. */
  cost?: number;
  /** What its searches score by, where that is not the user's metric. */
  metric?: string;
  /** Its units run in one go, so none can be shared among workers. */
  indivisible?: boolean;
}

/** Candidates to score, as plain data. */
export interface Candidates {
  genomes: unknown[];
  /** The rows to score them on, where those change between generations. */
  sample?: unknown;
}

/** A search in progress, as a job drives it. */
export interface Searching {
  readonly done: boolean;
  readonly pending: unknown[];
  readonly sample?: unknown;
  readonly outcome: SearchOutcome<unknown>;
  advance(evaluation: Evaluation): void;
  checkpoint(): unknown;
}

/** A unit that can be paused between generations, and whose generations can be sharded. */
export interface SearchUnit {
  /** `budget` replaces the planned number of candidates. */
  open(from: { checkpoint?: unknown; budget?: number }): Searching;
  evaluate(batch: Candidates): Evaluation;
}

export interface Computed<Value = unknown> {
  evaluations: number;
  value: Value;
}

/** A unit that runs in one go. */
export interface ComputeUnit {
  compute(): Computed;
}

export type Unit = SearchUnit | ComputeUnit;
export type Outcome = SearchOutcome<unknown> | Computed;

/** What a method sees. In an outer fold, `dataset.labelled` has that fold's training rows only. */
export interface MethodContext<Options extends Settings = Settings> {
  dataset: Dataset;
  settings: Options;
  /** Starts the name of every random stream. */
  seed: string;
  /** Its answer is only scored, and never shown. */
  inOuterFold?: boolean;
}

export interface Conclusion<Answer> {
  /** Plain data. */
  answer: Answer;
  /** The search's own score, in the units of the metric or the objective; absent where nothing was scored. */
  score?: number;
  /** Candidates that no other beat on both score and size, where the optimizer kept them. */
  front?: { score: number; size: number; columns?: string[] }[];
}

/** A method at work on one table. It may keep prepared folds between units. */
export interface Procedure<Answer> {
  /** `earlier` has the outcomes of the stages before. Making a unit must be cheap; its work comes later. */
  unit(stage: number, index: number, earlier: Outcome[][]): Unit;
  /** Any worker may repeat this, so whatever is expensive belongs in a unit. */
  conclude(outcomes: Outcome[][]): Conclusion<Answer>;
}

/** One way to do a task. */
export interface Method<Options extends Settings = Settings, Answer = unknown> {
  /** A candidate costs one refit of the model, and nothing else. */
  onlyRefits?: boolean;
  stages(settings: Options): Stage[];
  start(context: MethodContext<Options>): Procedure<Answer>;
}

export function streamOf({ seed }: MethodContext, ...path: (string | number)[]): Random {
  return randomStream(seed, ...path);
}
