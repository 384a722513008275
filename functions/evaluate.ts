import type { JobEvent } from "../shared/aws/events.ts";
import { openJob, startMeter } from "../shared/aws/lambda-host.ts";
import type { Used } from "../shared/aws/usage.ts";
import { evaluate } from "../shared/job/evaluate.ts";
import type { ShardPlace } from "../shared/job/keys.ts";

export async function handler(
  event: JobEvent & { place: Omit<ShardPlace, "shard">; shard: number },
): Promise<Used> {
  const meter = startMeter(1);
  await evaluate(await openJob(event), { ...event.place, shard: event.shard });
  return meter();
}
