import { join } from "node:path";
import type { RunChoices } from "../shared/aws/events.ts";
import { resumeCommand } from "../shared/aws/faults.ts";
import { Fleet, type FleetScoring, type Waiting } from "../shared/aws/fleet.ts";
import type { FleetResult, JobStatus, ScoresResult } from "../shared/aws/index.ts";
import { type Bill, dollarsText } from "../shared/aws/usage.ts";
import { count } from "../shared/core/wording.ts";
import { partJobFile } from "../shared/job/ingest/job-file.ts";
import type { Scored } from "../shared/local/apply-file.ts";
import { locate } from "../shared/local/locations.ts";
import type { Launch } from "./launch-flags.ts";
import { printFinished, printScored } from "./printing.ts";
import { duration, onInterrupt, ProgressLine, shareDone, shareText } from "./progress.ts";

type Flags = Launch & { out?: string };

export const connect = ({ fleet }: Launch): Promise<Fleet> =>
  Fleet.connect(fleet === true ? undefined : fleet);

/** For a command that is suggested to the user. */
const stackFlag = ({ fleet }: Launch): string => (typeof fleet === "string" ? ` --fleet ${fleet}` : "");

function billText({ dollars, seconds, invocations, transitions }: Bill): string {
  const parts = `${count(invocations, "invocation")} of ${duration(seconds)} in all, and ${count(transitions, "transition")}`;
  return `Used about ${dollarsText(dollars)}: ${parts}.`;
}

async function fetchResults(fleet: Fleet, ticket: string, flags: Flags): Promise<void> {
  const { result, ...finished } = await fleet.download<FleetResult | ScoresResult>(ticket, flags.out);
  console.error(billText(result.used));
  if (!("unseen" in result)) printFinished({ ...finished, result }, flags);
  else if (flags.json) console.log(JSON.stringify({ folder: finished.folder, ...result }));
  else printScored(result, join(finished.folder, result.files[0]));
}

function queueText({ ahead, isCapped }: NonNullable<JobStatus["queue"]>): string {
  const reason = isCapped
    ? " What is left of the fleet's daily cap does not cover the next job; a new day begins at midnight UTC."
    : "";
  return `It waits behind ${count(ahead, "job")} in the queue.${reason}`;
}

/** Shows progress until `wait` ends. */
async function watch<Value>(flags: Flags, wait: (waiting: Waiting) => Promise<Value>): Promise<Value> {
  const progress = new ProgressLine();
  let [isKnown, wasCapped] = [false, false];
  const onStatus = ({ ticket, queue }: JobStatus): void => {
    if (!isKnown)
      onInterrupt(
        progress,
        `The job is still running on the fleet. To stop it: evoprep cancel ${ticket}${stackFlag(flags)}`,
      );
    if (queue && ((!isKnown && queue.ahead > 0) || (queue.isCapped && !wasCapped)))
      console.error(queueText(queue));
    [isKnown, wasCapped] = [true, Boolean(queue?.isCapped)];
  };
  return wait({ onStatus, onProgress: (status) => progress.update(status) }).finally(() => progress.clear());
}

export async function scoreOnFleet(
  [result, file, out]: string[],
  { fleet, ...options }: FleetScoring & Launch,
): Promise<Scored> {
  const connected = await connect({ fleet });
  return watch({ fleet }, (waiting) => connected.score(result, file, out, { ...options, ...waiting }));
}

async function follow(fleet: Fleet, ticket: string, flags: Flags): Promise<void> {
  if (flags.detach) return void console.log(flags.json ? JSON.stringify({ ticket }) : ticket);
  console.error(`Job ${ticket} is on the fleet.`);
  await watch(flags, (waiting) => fleet.wait(ticket, waiting));
  await fetchResults(fleet, ticket, flags);
}

export async function runOnFleet(job: Record<string, unknown>, launch: Launch): Promise<void> {
  const { out } = partJobFile(job);
  const fleet = await connect(launch);
  await follow(fleet, await fleet.submit(job, { ...launch, checksOut: !launch.detach }), {
    ...launch,
    out: out && locate(out, launch),
  });
}

export async function status(ticket: string, flags: Flags): Promise<void> {
  const found = await (await connect(flags)).status(ticket);
  const { state, queue, share, progress, used, error, results } = found;
  const lines = [
    `Job ${ticket}: ${state}.`,
    queue && queueText(queue),
    share && `It may use ${shareText(share)} at once.`,
    progress && `${shareDone(progress)}.`,
    used && billText(used),
    error,
    state === "succeeded" && `Its files are in ${results}`,
  ];
  console.log(flags.json ? JSON.stringify(found) : lines.filter(Boolean).join("\n"));
}

export async function download(ticket: string, flags: Flags): Promise<void> {
  await fetchResults(await connect(flags), ticket, flags);
}

export async function cancel(ticket: string, flags: Flags): Promise<void> {
  const fleet = await connect(flags);
  const stopped = await fleet.cancel(ticket);
  console.log(
    stopped
      ? `Cancelled. To go on: ${resumeCommand(ticket, fleet.settings.stack)}`
      : `Job ${ticket} is not running.`,
  );
}

export async function resume(
  ticket: string,
  { costCap, shards, timeLimit, ...flags }: Flags & RunChoices,
): Promise<void> {
  const fleet = await connect(flags);
  await fleet.resume(ticket, { costCap, shards, timeLimit });
  await follow(fleet, ticket, flags);
}
