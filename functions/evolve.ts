import { unitsFor } from "../shared/aws/allowances.ts";
import { type Continuation, continueBatch } from "../shared/aws/batches.ts";
import { isOutdated, leaseOf, readLedger } from "../shared/aws/dispatch/ledger.ts";
import type { BatchEvent, Tally } from "../shared/aws/events.ts";
import { openJob, settings, sliceSeconds, work as workStore } from "../shared/aws/lambda-host.ts";
import { metered } from "../shared/aws/meter.ts";
import { evolve } from "../shared/job/evolve.ts";

type Evolved = (BatchEvent & Continuation) | { next: "done"; tally: Tally };

/**
 * Whether the batch should end because the job's share has changed. A round first gets one slice, so that it advances
 * however often shares change. A search under --time never yields, since its deadline is in no checkpoint.
 */
async function mustYield({ lease, work }: BatchEvent): Promise<boolean> {
  if (work.stopAt !== undefined || Date.now() - lease.since < 1000 * sliceSeconds()) return false;
  return isOutdated(lease, leaseOf(await readLedger(workStore), lease.run));
}

export const handler = metered(async (batch: BatchEvent, meter): Promise<Evolved> => {
  const { job, timeLimit, allowance, lease, work } = batch;
  const end = (fault?: Tally["fault"]): Evolved => ({ next: "done", tally: meter.tally(fault) });
  meter.add({ transitions: 1 });
  const fault = meter.parts.find((shard) => shard.fault)?.fault;
  if (fault) return end(fault);
  const yields = await mustYield(batch);
  if (yields && !work.handedOut?.length) return end();
  // Half of what is left is kept back, for the generation that is under way when the slice ends.
  const affordable = { ...work, end: Math.min(work.end, work.unit + unitsFor(meter.left / 2)) };
  const progress = await evolve(
    await openJob(batch),
    affordable,
    Math.min(sliceSeconds(), meter.secondsLeft / 2),
  );
  if (progress.next === "done" && progress.unit < work.end) progress.next = "evolve";
  const { left, used } = meter;
  const continuation = continueBatch(batch, progress, {
    left,
    transitions: used.transitions,
    memory: settings.memory,
  });
  if (yields || continuation.next === "done") return end();
  const { length: groups } = continuation.groups;
  meter.add({ transitions: groups > 0 ? groups + 1 : 0 });
  const next = { ...progress, end: work.end, need: work.need };
  return { job, timeLimit, allowance, lease, work: next, ...continuation, ...meter.reading() };
});
