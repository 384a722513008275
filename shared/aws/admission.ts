// The queue is the list of running executions, oldest first. It needs no lock, and a job that dies leaves it.
import type { Limits } from "./settings.ts";

/** The function that starts uploads' jobs runs this many at once, which is the least that SQS allows. */
export const STARTERS = 2;
/** The rest of the account's concurrency is left for its other functions, and for jobs that ask their turn. */
const SHARE_OF_ACCOUNT = 0.9;
const SECONDS_A_PLACE = 5;
const LONGEST_WAIT = 900;

/** Waits lengthen, so these last for days and still leave most of the history to the job. */
export const MOST_WAITS = 600;

export function shareOut(
  { concurrency, jobsAtOnce }: Pick<Limits, "concurrency" | "jobsAtOnce">,
  accountLimit = Infinity,
): { jobs: number; workers: number } {
  const allowed = Math.max(1, Math.min(concurrency, Math.floor(SHARE_OF_ACCOUNT * accountLimit) - STARTERS));
  const jobs = Math.min(jobsAtOnce, allowed);
  return { jobs, workers: Math.floor(allowed / jobs) };
}

/** The listing lags, so an execution that is not in it yet is the newest. */
export function jobsAhead(execution: string, running: { executionArn?: string; startDate?: Date }[]): number {
  const own = running.find(({ executionArn }) => executionArn === execution);
  if (!own) return running.length;
  const gapTo = (startDate?: Date): number => Number(own.startDate) - Number(startDate);
  return running.filter(({ executionArn = "", startDate }) =>
    gapTo(startDate) === 0 ? executionArn < execution : gapTo(startDate) > 0,
  ).length;
}

/** Those far back ask seldom, which keeps a burst under the rate at which executions can be listed. */
export function secondsToWait(ahead: number, jobs: number, waits: number): number {
  return ahead < jobs ? 0 : Math.min(LONGEST_WAIT, SECONDS_A_PLACE * (ahead - jobs + 1) + 2 * waits);
}
