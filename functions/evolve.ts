import { type Continued, continueBatch } from "../shared/aws/batches.ts";
import type { BatchEvent } from "../shared/aws/events.ts";
import { openJob, settings, sliceSeconds, startMeter } from "../shared/aws/lambda-host.ts";
import { dollarsASecond, dollarsOf } from "../shared/aws/usage.ts";
import { evolve } from "../shared/job/evolve.ts";

/** A child execution's start and end. */
const USED_AT_FIRST = { transitions: 2 };

export async function handler(batch: BatchEvent): Promise<Continued> {
  const { work, allowance, used = USED_AT_FIRST, shardsUsed = [] } = batch;
  const maps = shardsUsed.length > 0 ? shardsUsed.length + 1 : 0;
  const meter = startMeter(2 + maps, used, ...shardsUsed.flat());
  const job = await openJob(batch);
  const affordable = (allowance - dollarsOf(meter(), settings.memory)) / dollarsASecond(settings.memory);
  const progress = await evolve(job, work, Math.min(sliceSeconds(), affordable));
  return { ...continueBatch(batch, progress, dollarsOf(meter(), settings.memory)), used: meter() };
}
