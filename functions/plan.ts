import type { Planned, Running } from "../shared/aws/events.ts";
import { JobStopped } from "../shared/aws/faults.ts";
import { openJob, settings, work as workStore } from "../shared/aws/lambda-host.ts";
import { renewLease } from "../shared/aws/lease.ts";
import { metered } from "../shared/aws/meter.ts";
import { afterRound, checkMayGoOn, roundOf, workFor } from "../shared/aws/rounds.ts";
import { writeSpending } from "../shared/aws/spending.ts";
import { sum } from "../shared/core/numeric/arrays.ts";
import { failureOf } from "../shared/job/failures.ts";
import { survey } from "../shared/job/plan/survey.ts";

export const handler = metered(async (before: Running, meter): Promise<Planned> => {
  const running = { ...before, experience: afterRound(before.experience, meter.parts) };
  const [job, lease] = await Promise.all([openJob(running), renewLease(running.run)]);
  const state = await survey(job.store, job.units);
  if (!running.sweep && state.failedCells.size > 0) throw new JobStopped(await failureOf(job.store, 0));
  const done = state.unfinished.length === 0;
  meter.add({ transitions: done ? 1 : 2 });
  if (!done) await checkMayGoOn(job, state, running, settings.stack);
  const work = done ? [] : await workFor(job, state, running, lease.workers);
  const { parts, atOnce, functions } = done
    ? { parts: [], atOnce: 1, functions: 1 }
    : roundOf(work, running, { ...settings, left: meter.left, workers: lease.workers });
  const allowance = done ? meter.left : sum(parts.map((batch) => batch.allowance));
  const round = { allowance, functions, since: Date.now() };
  await writeSpending(workStore, running.run, { job: running.job, used: meter.used, round });
  console.log({
    event: "planned",
    ticket: running.ticket,
    unfinished: state.unfinished.length,
    spent: meter.spent,
  });
  return { ...running, done, parts, atOnce, lease, ...meter.reading() };
});
