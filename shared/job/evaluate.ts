import { evaluateBatch } from "../core/search/evaluation.ts";
import { type ShardPlace, shardKey } from "./keys.ts";
import type { OpenJob } from "./open-job.ts";
import { load, save } from "./store.ts";

/** Scores one shard of a generation. */
export async function evaluate(job: OpenJob, place: ShardPlace): Promise<void> {
  const [{ experiment, search }, genomes] = await Promise.all([
    job.locate(place.unit),
    load<unknown[]>(job.store, shardKey("genomes", place)),
  ]);
  await save(job.store, shardKey("losses", place), evaluateBatch(experiment.objective(search), genomes));
}
