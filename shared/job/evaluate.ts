import type { Candidates, SearchUnit } from "../core/methods/method.ts";
import { type ShardPlace, shardKey } from "./keys.ts";
import type { OpenJob } from "./open-job.ts";
import { load, save } from "./store.ts";

/** Scores one shard of a generation. */
export async function evaluate(job: OpenJob, place: ShardPlace): Promise<void> {
  const [unit, candidates] = await Promise.all([
    job.unit(place.unit),
    load<Candidates>(job.store, shardKey("genomes", place)),
  ]);
  await save(
    job.store,
    shardKey("losses", place),
    job.compute(() => (unit as SearchUnit).evaluate(candidates)),
  );
}
