import { type Evaluation, evaluateBatch, joinEvaluations, splitBatch } from "../core/search/evaluation.ts";
import type { Checkpoint, Search } from "../core/search/search.ts";
import { checkpointKey, outcomeKey, shardKey } from "./keys.ts";
import type { Progress, Work } from "./messages.ts";
import type { OpenJob } from "./open-job.ts";
import { load, type Store, save } from "./store.ts";

async function collectShards(
  store: Store,
  { unit, generation }: Work,
  handedOut: number[],
): Promise<Evaluation> {
  const keys = handedOut.map((shard) =>
    shardKey("losses", { unit, generation, shard, shardCount: handedOut.length }),
  );
  return joinEvaluations(await Promise.all(keys.map((key) => load<Evaluation>(store, key))));
}

async function handOutShards(
  store: Store,
  { unit, generation, shards }: Work,
  genomes: unknown[],
): Promise<number[]> {
  const parts = splitBatch(genomes, shards);
  return Promise.all(
    parts.map(async (part, shard) => {
      await save(store, shardKey("genomes", { unit, generation, shard, shardCount: parts.length }), part);
      return shard;
    }),
  );
}

async function pause(store: Store, from: Work, search: Search<unknown>): Promise<Progress> {
  const { generations: generation, evaluations } = search.outcome;
  const work = { ...from, generation };
  const [handedOut] = await Promise.all([
    work.shards > 1 ? handOutShards(store, work, search.pending) : [],
    generation > from.generation && save(store, checkpointKey(work.unit, generation), search.checkpoint()),
  ]);
  return { ...work, next: handedOut.length > 0 ? "evaluate" : "evolve", handedOut, evaluations };
}

/**
 * Advances a stretch of searches: in place until `seconds` have passed, or by one generation of shards.
 * The clock chooses only where to stop, so a repeated call rewrites any key with the same bytes.
 */
export async function evolve(
  job: OpenJob,
  message: Work & { handedOut?: number[] },
  seconds: number,
): Promise<Progress> {
  const { store } = job;
  const { end, shards } = message;
  const deadline = performance.now() + 1000 * seconds;
  let { unit, generation, handedOut = [] } = message;
  do {
    const work = { unit, generation, end, shards };
    const { experiment, search: index } = await job.locate(unit);
    const checkpoint =
      generation > 0 ? await load<Checkpoint<unknown>>(store, checkpointKey(unit, generation)) : undefined;
    const search = experiment.open(index, checkpoint);
    if (handedOut.length > 0) {
      search.advance(await collectShards(store, work, handedOut));
    } else if (shards === 1) {
      const objective = experiment.objective(index);
      do search.advance(evaluateBatch(objective, search.pending));
      while (!search.done && performance.now() < deadline);
    }
    if (!search.done) return pause(store, work, search);
    await save(store, outcomeKey(unit), search.outcome);
    [unit, generation, handedOut] = [unit + 1, 0, []];
  } while (unit < end && performance.now() < deadline);
  return { unit, generation, end, shards, next: unit < end ? "evolve" : "done", handedOut, evaluations: 0 };
}
