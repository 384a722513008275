import type { Stretch } from "../shared/aws/events.ts";
import { openJob, settings, sliceSeconds, startMeter } from "../shared/aws/lambda-host.ts";
import { type Continued, continueStretch } from "../shared/aws/stretches.ts";
import { dollarsASecond, dollarsOf } from "../shared/aws/usage.ts";
import { evolve } from "../shared/job/evolve.ts";

/** A child execution's start and end. */
const USED_AT_FIRST = { transitions: 2 };

export async function handler(stretch: Stretch): Promise<Continued> {
  const { work, allowance, used = USED_AT_FIRST, shardsUsed = [] } = stretch;
  const maps = shardsUsed.length > 0 ? shardsUsed.length + 1 : 0;
  const meter = startMeter(2 + maps, used, ...shardsUsed.flat());
  const job = await openJob(stretch);
  const affordable = (allowance - dollarsOf(meter(), settings.memory)) / dollarsASecond(settings.memory);
  const progress = await evolve(job, work, Math.min(sliceSeconds(), affordable));
  return { ...continueStretch(stretch, progress, dollarsOf(meter(), settings.memory)), used: meter() };
}
