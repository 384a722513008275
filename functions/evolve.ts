import type { JobEvent } from "../shared/aws/events.ts";
import { openJob } from "../shared/aws/lambda-host.ts";
import { evolve } from "../shared/job/evolve.ts";
import type { Progress, Work } from "../shared/job/messages.ts";

const SLICE_SECONDS = Number(process.env.EVOPREP_SLICE_SECONDS);

export async function handler({ job, ...work }: Work & JobEvent): Promise<Progress & JobEvent> {
  return { job, ...(await evolve(await openJob(job), work, SLICE_SECONDS)) };
}
