// The loop that state-machines/workflow.ts expresses for Step Functions.
import { setImmediate } from "node:timers/promises";
import pMap from "p-map";
import { checkpointKey, shardKey } from "../job/keys.ts";
import type { Progress, Work } from "../job/messages.ts";
import type { OpenJob } from "../job/open-job.ts";
import { plan } from "../job/plan.ts";
import type { Steps } from "./steps.ts";

/** Short enough for a live progress line, and to lose little when killed. */
const SLICE_SECONDS = 0.5;

export interface JobProgress {
  evaluations: number;
  totalEvaluations: number;
  searchesDone: number;
  searches: number;
}

export interface Watching {
  onProgress?(progress: JobProgress): void;
  /** Stops the job at its next checkpoint. */
  signal?: AbortSignal;
}

export interface Driving extends Watching {
  workers: number;
  shards?: number;
  sliceSeconds?: number;
}

/** Only the latest checkpoint is needed to resume, so the folder stays small. */
async function discardPassed(
  { store }: OpenJob,
  { unit, generation, handedOut = [] }: Work & Partial<Progress>,
): Promise<void> {
  const places = handedOut.map((shard) => ({ unit, generation, shard, shardCount: handedOut.length }));
  const shardKeys = places.flatMap((place) => [shardKey("genomes", place), shardKey("losses", place)]);
  const keys = generation > 0 ? [checkpointKey(unit, generation), ...shardKeys] : shardKeys;
  await Promise.all(keys.map((key) => store.remove(key)));
}

async function finishWork(
  job: OpenJob,
  steps: Steps,
  work: Work,
  driving: Driving,
  onStep: (progress: Progress) => void,
): Promise<void> {
  let progress: Progress = { ...work, next: "evolve", handedOut: [], evaluations: 0 };
  while (progress.next !== "done") {
    // Steps in this thread never wait otherwise, and would keep timers and signals from being heard.
    await setImmediate();
    driving.signal?.throwIfAborted();
    const before: Progress = progress;
    const { unit, generation, handedOut } = before;
    await Promise.all(
      handedOut.map((shard) => steps.evaluate({ unit, generation, shard, shardCount: handedOut.length })),
    );
    progress = await steps.evolve(before, driving.sliceSeconds ?? SLICE_SECONDS);
    if (progress.unit > unit || progress.generation > generation) await discardPassed(job, before);
    onStep(progress);
  }
}

function budgetOf(job: OpenJob, { unit, end }: Pick<Work, "unit" | "end">): number {
  let budget = 0;
  for (let next = unit; next < end; next++) budget += job.units.spanOf(next).evaluations;
  return budget;
}

export async function drive(job: OpenJob, steps: Steps, driving: Driving): Promise<void> {
  const searches = job.units.count;
  const totalEvaluations = budgetOf(job, { unit: 0, end: searches });
  for (let round = await plan(job, driving); round.length > 0; round = await plan(job, driving)) {
    // Later stages are all still to do.
    const { stage } = job.units.spanOf(round[0].unit);
    const searchesDone = job.units.spans.find((span) => span.stage > stage)?.start ?? searches;
    const status = {
      evaluations: budgetOf(job, { unit: 0, end: searchesDone }),
      totalEvaluations,
      searchesDone,
      searches,
    };
    const count = (work: Work & Partial<Progress>, sign: number): void => {
      status.evaluations -=
        sign *
        (budgetOf(job, work) - Math.min(work.evaluations ?? 0, job.units.spanOf(work.unit).evaluations));
      status.searchesDone -= sign * (work.end - work.unit);
    };
    for (const work of round) count(work, 1);
    driving.onProgress?.({ ...status });
    const follow = (work: Work): Promise<void> => {
      let latest = work;
      return finishWork(job, steps, work, driving, (progress) => {
        count(latest, -1);
        count(progress, 1);
        latest = progress;
        driving.onProgress?.({ ...status });
      });
    };
    await pMap(round, follow, { concurrency: driving.workers });
  }
}
