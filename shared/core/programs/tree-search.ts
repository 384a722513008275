import { type MethodContext, type SearchUnit, streamOf } from "../methods/method.ts";
import { planOf, searchUnit } from "../methods/units.ts";
import type { Random } from "../numeric/random.ts";
import type { SearchSpace } from "../optimizers/optimizer.ts";
import { sampledUnit } from "../samplers/sampled-search.ts";
import { parseStack } from "../samplers/stacks.ts";
import type { Objective } from "../search/evaluation.ts";
import type { Settings } from "../settings.ts";
import type { Pool } from "../table/pool.ts";
import type { Evaluator, InputReader } from "./evaluator.ts";
import { memoised } from "./memoise.ts";
import { sizeOf, type Tree } from "./tree.ts";

/** Rows that trees are scored on, already loaded into the evaluator. */
export interface EvaluationSet<Input = unknown> {
  evaluator: Evaluator<Input>;
  rows: Int32Array;
  /** Given under dynamic subset selection. The objective adds 1 here for each row that its tree misses. */
  misses?: Int32Array;
}

/** On fewer rows than this, scoring a tree costs no more than looking it up. */
const LEAST_ROWS_TO_REMEMBER = 2000;

export interface TreeSearch<Input> {
  /** Names the search's random streams. */
  path: number[];
  space: SearchSpace<Tree>;
  finalists: number;
  /** The rows that samples are drawn from. */
  pool(): Pool;
  evaluatorFor(rows: Int32Array): Evaluator<Input>;
  readerFor(rows: Int32Array): InputReader<Input>;
  objectiveOn(set: EvaluationSet<Input>): Objective<Tree>;
}

export interface SampledSettings extends Settings {
  sampling: string;
  blockPeriod?: number;
}

/** A search for trees, on all the dataset's rows or on an active sample of them. */
export function treeSearchUnit<Input>(
  context: MethodContext<SampledSettings>,
  { path, space, finalists, pool, evaluatorFor, readerFor, objectiveOn }: TreeSearch<Input>,
): SearchUnit {
  const { settings, dataset } = context;
  const plan = { ...planOf(settings, space), sizeOf };
  const levels = parseStack(settings.sampling, settings.blockPeriod);
  let evaluator: Evaluator<Input> | undefined;
  function prepare(rows: Int32Array, misses?: Int32Array): Objective<Tree> {
    if (!evaluator || evaluator.mostRows < rows.length) evaluator = evaluatorFor(rows);
    evaluator.load(rows.length, readerFor(rows));
    const objective = objectiveOn({ evaluator, rows, misses });
    return misses || rows.length < LEAST_ROWS_TO_REMEMBER ? objective : memoised(objective);
  }
  const stream = (purpose: string): Random => streamOf(context, purpose, ...path);
  if (levels.length > 0) return sampledUnit(plan, { levels, finalists, pool, stream, prepare });
  return searchUnit(
    plan,
    () => stream("search"),
    () => prepare(dataset.labelled),
  );
}
