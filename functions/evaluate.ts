import type { JobEvent } from "../shared/aws/events.ts";
import { openJob } from "../shared/aws/lambda-host.ts";
import { evaluate } from "../shared/job/evaluate.ts";
import type { ShardPlace } from "../shared/job/keys.ts";

export async function handler({ job, ...place }: ShardPlace & JobEvent): Promise<null> {
  await evaluate(await openJob(job), place);
  return null;
}
