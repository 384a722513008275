import type { BatchEvent, Caught } from "../shared/aws/events.ts";
import { explain } from "../shared/aws/faults.ts";
import { openJob, startMeter } from "../shared/aws/lambda-host.ts";
import type { Used } from "../shared/aws/usage.ts";
import { abandon } from "../shared/job/failures.ts";

/** Records why a batch failed, so that the other batches can finish. */
export async function handler({ error, work, used, ...event }: BatchEvent & Caught): Promise<Used> {
  const meter = startMeter(2, used ?? {});
  const cell = await abandon(await openJob(event), work, explain(error));
  console.error({ event: "abandoned", job: event.job, cell, ...error });
  return meter();
}
