import type { Searching, SearchUnit } from "../core/methods/method.ts";
import { type Evaluation, joinEvaluations, splitBatch } from "../core/search/evaluation.ts";
import { checkpointKey, outcomeKey, shardKey } from "./keys.ts";
import type { Progress, Work } from "./messages.ts";
import type { OpenJob } from "./open-job.ts";
import { load, type Store, save } from "./store.ts";

type Message = Work & { handedOut?: number[] };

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

function handOutShards(
  store: Store,
  { unit, generation, shards }: Work,
  { pending, sample }: Searching,
): Promise<number[]> {
  const parts = splitBatch(pending, shards);
  return Promise.all(
    parts.map(async (genomes, shard) => {
      await save(store, shardKey("genomes", { unit, generation, shard, shardCount: parts.length }), {
        genomes,
        sample,
      });
      return shard;
    }),
  );
}

async function pause(store: Store, from: Work, search: Searching): Promise<Progress> {
  const { generations: generation, evaluations } = search.outcome;
  const work = { ...from, generation };
  const [handedOut] = await Promise.all([
    work.shards > 1 ? handOutShards(store, work, search) : [],
    generation > from.generation && save(store, checkpointKey(work.unit, generation), search.checkpoint()),
  ]);
  return { ...work, next: handedOut.length > 0 ? "evaluate" : "evolve", handedOut, evaluations };
}

async function openSearch(job: OpenJob, unit: SearchUnit, work: Work): Promise<Searching> {
  const { time, budgets } = job.job.cells[job.units.spanOf(work.unit).cell].steps[0];
  const budget =
    time === undefined ? budgets?.[job.units.positionInCell(work.unit)] : Number.MAX_SAFE_INTEGER;
  const checkpoint =
    work.generation > 0 ? await load(job.store, checkpointKey(work.unit, work.generation)) : undefined;
  return job.compute(() => unit.open({ checkpoint, budget }));
}

/** Scores at least one generation, and returns the seconds that the last one took. */
function runInPlace(unit: SearchUnit, search: Searching, until: number): number {
  let [before, now] = [0, Date.now()];
  do {
    search.advance(unit.evaluate({ genomes: search.pending, sample: search.sample }));
    [before, now] = [now, Date.now()];
  } while (!search.done && now < until);
  return (now - before) / 1000;
}

/** Stores the unit's outcome if it gets that far, and otherwise says where it paused. */
async function advanceUnit(
  job: OpenJob,
  { handedOut = [], ...work }: Message,
  pauseAt: number,
): Promise<Progress | undefined> {
  const { store } = job;
  const stopAt = work.stopAt ?? Date.now() + 1000 * (work.seconds ?? Infinity);
  const unit = await job.unit(work.unit);
  if ("compute" in unit)
    return void (await save(
      store,
      outcomeKey(work.unit),
      job.compute(() => unit.compute()),
    ));
  const search =
    job.takePaused(checkpointKey(work.unit, work.generation)) ?? (await openSearch(job, unit, work));
  let generationSeconds: number | undefined;
  if (handedOut.length > 0) {
    const evaluation = await collectShards(store, work, handedOut);
    job.compute(() => search.advance(evaluation));
  } else if (work.shards === 1) {
    const until = Math.min(pauseAt, stopAt);
    generationSeconds = job.compute(
      () => runInPlace(unit, search, until),
      Math.max(0, until - Date.now()) / 1000,
    );
  }
  const outOfTime = search.outcome.generations > 0 && Date.now() >= stopAt;
  if (search.done || outOfTime) return void (await save(store, outcomeKey(work.unit), search.outcome));
  const paused = await pause(store, { ...work, stopAt: stopAt < Infinity ? stopAt : undefined }, search);
  job.keepPaused(checkpointKey(work.unit, paused.generation), search);
  return { ...paused, generationSeconds };
}

/**
 * Advances a batch of units: in place until `sliceSeconds` have passed, or by one generation of shards.
 * The clock chooses only where to pause, so a repeated call rewrites any key with the same bytes.
 */
export async function evolve(job: OpenJob, message: Message, sliceSeconds: number): Promise<Progress> {
  const pauseAt = Date.now() + 1000 * sliceSeconds;
  const { end, shards, seconds } = message;
  let work = message;
  do {
    const paused = await advanceUnit(job, work, pauseAt);
    if (paused) return paused;
    work = { unit: work.unit + 1, generation: 0, end, shards, seconds };
  } while (work.unit < end && Date.now() < pauseAt);
  return { ...work, next: work.unit < end ? "evolve" : "done", handedOut: [], evaluations: 0 };
}
