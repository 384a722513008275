// Every call that fails comes here. It is charged, and tried again only if that can help and can be paid for.
import { costOfCall, LEAST_SECONDS } from "../shared/aws/allowances.ts";
import type { BatchEvent, Caught, Metered, Running, Tally } from "../shared/aws/events.ts";
import { capReached, explain, isTimeout, isTransient } from "../shared/aws/faults.ts";
import { openJob, settings, work } from "../shared/aws/lambda-host.ts";
import { type Call, Meter } from "../shared/aws/meter.ts";
import { FUNCTION_SECONDS } from "../shared/aws/settings.ts";
import { writeSpending } from "../shared/aws/spending.ts";
import { abandon } from "../shared/job/failures.ts";

const MOST_FAILURES = 5;

interface Failed extends Call<(Running | BatchEvent) & Caught> {
  /** When the execution started, in ISO 8601. */
  startTime: string;
}

/** A call that died did not report how long it ran, so it is charged all the time since it could have begun. */
function secondsOf({ event, startTime }: Failed, parts: Tally[]): number {
  if (isTimeout(event.error)) return FUNCTION_SECONDS;
  const earliest = Math.max(Date.parse(startTime), ...[event, ...parts].map(({ at = 0 }) => at));
  return Math.min(FUNCTION_SECONDS, Math.max(0, Date.now() - earliest) / 1000);
}

export async function handler(failed: Failed): Promise<Metered | { tally: Tally } | Caught> {
  const { error, failures = 0, ...event } = failed.event;
  const meter = new Meter(failed);
  // The failed call, and the Choice after this one.
  meter.add({ seconds: secondsOf(failed, meter.parts), invocations: 1, transitions: 2 });
  const isSpent = meter.left < costOfCall("work" in event ? event.work.need : LEAST_SECONDS, settings.memory);
  const isFinal = !isTransient(error) || failures + 1 >= MOST_FAILURES;
  console.error({ event: "call failed", job: event.job, failures, ...error });
  if (!isFinal && !isSpent) {
    // The meter has counted the parts. The step still needs to see how they ended.
    const parts = meter.parts.map(({ at, fault }) => ({ at, fault }));
    return { ...event, parts, ...meter.reading(), failures: failures + 1 };
  }
  // The state that ends a job or a shard. A batch's last state was counted when it started.
  meter.add({ transitions: "work" in event && !("shard" in event) ? 0 : 1 });
  if ("work" in event) {
    if (isFinal) await abandon(await openJob(event), event.work, explain(error));
    return { tally: meter.tally(isFinal ? "failed" : "cut") };
  }
  await writeSpending(work, event.run, { job: event.job, used: meter.used });
  const { name, message } = capReached(event, settings.stack);
  return { error: isFinal ? error : { Error: name, Cause: message } };
}
