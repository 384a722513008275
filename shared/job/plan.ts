import { range, sum } from "../core/numeric/arrays.ts";
import { CHECKPOINTS, OUTCOMES, parseCheckpointName } from "./keys.ts";
import type { Work } from "./messages.ts";
import type { OpenJob } from "./open-job.ts";
import type { Span } from "./units.ts";

/** What is left of a timed job's seconds after reading the table and writing the results. */
const SHARE_OF_TIME_SEARCHING = 0.92;

export interface Spreading {
  /** How many units run at once. */
  workers: number;
  shards?: number;
}

/** A timed cell's seconds go to its stages by their planned candidates, and then to each wave of units. */
function secondsFor({ job, units }: OpenJob, span: Span, workers: number): number | undefined {
  const { time } = job.cells[span.cell].steps[0];
  if (time === undefined) return undefined;
  const weightOf = ({ start, end, evaluations }: Span): number => (end - start) * evaluations;
  const share = weightOf(span) / sum(units.ofCell[span.cell].map(weightOf));
  return (SHARE_OF_TIME_SEARCHING * time * share) / Math.ceil((span.end - span.start) / workers);
}

/** The unfinished units of the earliest stage that has any, read from the store alone. */
export async function plan(job: OpenJob, { workers, shards = 1 }: Spreading): Promise<Work[]> {
  const { store, units } = job;
  const [outcomes, checkpoints] = await Promise.all([store.list(OUTCOMES), store.list(CHECKPOINTS)]);
  const finished = new Set(outcomes.map(Number));
  const latest = new Map<number, number>();
  for (const { unit, generation } of checkpoints.map(parseCheckpointName)) {
    latest.set(unit, Math.max(generation, latest.get(unit) ?? 0));
  }
  const unfinished = [...range(units.count)].filter((unit) => !finished.has(unit));
  return unfinished
    .filter((unit) => units.spanOf(unit).stage === units.spanOf(unfinished[0]).stage)
    .map((unit) => {
      const seconds = secondsFor(job, units.spanOf(unit), workers);
      return { unit, generation: latest.get(unit) ?? 0, end: unit + 1, shards, seconds };
    });
}
