import { evaluate } from "../job/evaluate.ts";
import { evolve } from "../job/evolve.ts";
import type { ShardPlace } from "../job/keys.ts";
import type { Progress, Work } from "../job/messages.ts";
import type { OpenJob } from "../job/open-job.ts";

/** The two steps that do a job's searching, wherever they run. */
export interface Steps {
  evolve(work: Work, seconds: number): Promise<Progress>;
  evaluate(place: ShardPlace): Promise<void>;
}

export function stepsInThisThread(job: OpenJob): Steps {
  return { evolve: (work, seconds) => evolve(job, work, seconds), evaluate: (place) => evaluate(job, place) };
}
