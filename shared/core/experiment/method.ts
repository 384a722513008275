import { flipSign } from "../metrics/metric.ts";
import { metrics } from "../metrics/registry.ts";
import { type Random, randomStream } from "../numeric/random.ts";
import type { SearchSpace } from "../optimizers/optimizer.ts";
import { optimizers } from "../optimizers/registry.ts";
import { type Evaluation, evaluateBatch, type Objective } from "../search/evaluation.ts";
import { type Checkpoint, Search, type SearchOutcome, type SearchPlan } from "../search/search.ts";
import type { Settings } from "../settings.ts";
import type { Dataset } from "../table/dataset.ts";

/** Units that can run side by side, once every earlier stage is done. */
export interface Stage {
  name: string;
  units: number;
  /** About how many candidates a unit scores. It weighs the unit for progress, time and cost. */
  evaluations: number;
  /** What its searches score by, where that is not the user's metric. */
  metric?: string;
}

/** Candidates to score, as plain data. */
export interface Batch {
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
  evaluate(batch: Batch): Evaluation;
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
}

export interface Conclusion<Answer> {
  /** Plain data. */
  answer: Answer;
  /** The search's own score, in the metric's units; absent where nothing was scored. */
  score?: number;
  /** Candidates that no other beat on both score and size, where the optimizer kept them. */
  front?: { score: number; size: number; columns?: string[] }[];
}

/** A method at work on one table. It may keep prepared folds between units. */
export interface Procedure<Answer> {
  /** `earlier` has the outcomes of the stages before. Making a unit must be cheap; its work comes later. */
  unit(stage: number, index: number, earlier: Outcome[][]): Unit;
  /** Any worker may repeat this, so whatever is dear belongs in a unit. */
  conclude(outcomes: Outcome[][]): Conclusion<Answer>;
}

/** One way to do a task. */
export interface Method<Options extends Settings = Settings, Answer = unknown> {
  stages(settings: Options): Stage[];
  start(context: MethodContext<Options>): Procedure<Answer>;
}

export function streamOf({ seed }: MethodContext, ...path: (string | number)[]): Random {
  return randomStream(seed, ...path);
}

/** Makes its value at the first call, and keeps it. */
export function lazily<Value>(make: () => Value): () => Value {
  let made: { value: Value } | undefined;
  return () => {
    made ??= { value: make() };
    return made.value;
  };
}

/** The plan of a search with the user's optimizer, budget and stop rules. */
export function planOf<Genome>(settings: Settings, space: SearchSpace<Genome>): SearchPlan<Genome> {
  const { optimizer, optimizerOptions: parameters, population, evaluations, patience, stopAt } = settings;
  const stopAtLoss = stopAt === undefined ? undefined : flipSign(metrics[settings.metric], stopAt);
  return {
    optimizer: optimizers[optimizer] as SearchPlan<Genome>["optimizer"],
    parameters,
    space,
    population,
    evaluations,
    patience,
    stopAtLoss,
  };
}

/** `prepare` is called only once a candidate must be scored, which a worker that hands out shards never does. */
export function searchUnit<Genome>(
  plan: SearchPlan<Genome>,
  random: () => Random,
  prepare: () => Objective<Genome>,
): SearchUnit {
  const objective = lazily(prepare);
  return {
    open: ({ checkpoint, budget = plan.evaluations }) =>
      new Search(
        { ...plan, evaluations: budget },
        (checkpoint as Checkpoint<Genome> | undefined) ?? random(),
      ),
    evaluate: ({ genomes }) => evaluateBatch(objective(), genomes as Genome[]),
  };
}

export const DIRECT = "direct";

/** A method that needs no search. */
export function directMethod<Options extends Settings, Answer>(
  answerOf: (context: MethodContext<Options>) => Answer,
): Method<Options, Answer> {
  return {
    stages: () => [{ name: DIRECT, units: 1, evaluations: 1 }],
    start: (context) => ({
      unit: () => ({ compute: () => ({ evaluations: 0, value: answerOf(context) }) }),
      conclude: ([[outcome]]) => ({ answer: (outcome as Computed<Answer>).value }),
    }),
  };
}
