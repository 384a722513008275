import { CHECKPOINTS, OUTCOMES, parseCheckpointName } from "./keys.ts";
import type { Work } from "./messages.ts";
import type { OpenJob } from "./open-job.ts";

/** The next round's work, read from the store alone; none once every unit has its outcome. */
export async function plan(
  { store, unitCount }: OpenJob,
  { shards = 1 }: { shards?: number },
): Promise<Work[]> {
  const [outcomes, checkpoints] = await Promise.all([store.list(OUTCOMES), store.list(CHECKPOINTS)]);
  const finished = new Set(outcomes.map(Number));
  const latest = new Map<number, number>();
  for (const { unit, generation } of checkpoints.map(parseCheckpointName)) {
    latest.set(unit, Math.max(generation, latest.get(unit) ?? 0));
  }
  return Array.from({ length: unitCount }, (_, unit) => unit)
    .filter((unit) => !finished.has(unit))
    .map((unit) => ({ unit, generation: latest.get(unit) ?? 0, end: unit + 1, shards }));
}
