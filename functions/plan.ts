import { type Planned, type Running, STATE_KEY, type TicketState } from "../shared/aws/events.ts";
import { JobStopped } from "../shared/aws/faults.ts";
import { openJob, settings, startMeter, storeOf } from "../shared/aws/lambda-host.ts";
import { roundOf, workFor } from "../shared/aws/rounds.ts";
import { dollarsOf, type Used } from "../shared/aws/usage.ts";
import { failureOf } from "../shared/job/failures.ts";
import { survey } from "../shared/job/plan/survey.ts";
import { save } from "../shared/job/store.ts";

/** Each batch of the last round has been replaced by what it used. */
export async function handler({
  round: usedByBatch,
  ...running
}: Running & { round: Used[] }): Promise<Planned> {
  const meter = startMeter(2, running.used, ...usedByBatch);
  const job = await openJob(running);
  const state = await survey(job.store, job.units);
  const done = state.unfinished.length === 0;
  const work = done ? [] : await workFor(job, state, running);
  await save(storeOf(running.ticket), STATE_KEY, { job: running.job, used: meter() } satisfies TicketState);
  if (!running.sweep && state.failedCells.size > 0) throw new JobStopped(await failureOf(job.store, 0));
  const used = meter({ transitions: done ? 0 : 1 });
  const spent = dollarsOf(used, settings.memory) - running.spentBefore;
  const next = done ? { round: [], atOnce: 1, allowance: 0 } : roundOf(work, running, spent);
  console.log({ event: "planned", ticket: running.ticket, unfinished: state.unfinished.length, spent });
  return { ...running, ...next, done, used, rounds: running.rounds + 1 };
}
