// A running job's side of its lease.
import { leaseOf, readLedger } from "./dispatch/ledger.ts";
import { Mailbox } from "./dispatch/mailbox.ts";
import type { LeaseSnapshot } from "./events.ts";
import { JobStopped } from "./faults.ts";
import { settings, work } from "./lambda-host.ts";

const mailbox = new Mailbox(settings.mailbox);

/** Called between rounds. The job then runs only one function, so it can confirm a lowered share at once. */
export async function renewLease(run: string): Promise<LeaseSnapshot> {
  const lease = leaseOf(await readLedger(work), run);
  if (!lease)
    throw new JobStopped("This run has no lease on the fleet. Start jobs with evoprep, or by an upload.");
  const { share, held, revision } = lease;
  if (share < held) await mailbox.send({ narrowed: { run, revision } });
  return { run, revision, workers: share, since: Date.now() };
}
