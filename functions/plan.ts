import type { JobEvent, StartedJob } from "../shared/aws/events.ts";
import { openJob } from "../shared/aws/lambda-host.ts";
import type { Work } from "../shared/job/messages.ts";
import { plan } from "../shared/job/plan.ts";

/** Keeps a round's list inside the 256 KiB that a state may carry. */
const MOST_ITEMS = 1000;

export async function handler({
  job,
  shards,
}: StartedJob): Promise<StartedJob & { done: boolean; round: (Work & JobEvent)[] }> {
  const round = (await plan(await openJob(job), { shards, workers: MOST_ITEMS })).slice(0, MOST_ITEMS);
  return { job, shards, done: round.length === 0, round: round.map((work) => ({ job, ...work })) };
}
