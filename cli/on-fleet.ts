import type { RunChoices } from "../shared/aws/events.ts";
import { Fleet } from "../shared/aws/fleet.ts";
import { type Bill, dollarsText } from "../shared/aws/usage.ts";
import { count } from "../shared/core/wording.ts";
import { partJobFile } from "../shared/job/ingest/job-file.ts";
import { locate } from "../shared/local/locations.ts";
import type { Launch } from "./launch-flags.ts";
import { printFinished } from "./printing.ts";
import { duration, onInterrupt, ProgressLine, shareDone } from "./progress.ts";

type Flags = Launch & { out?: string };

export const connect = ({ fleet }: Launch): Promise<Fleet> =>
  Fleet.connect(fleet === true ? undefined : fleet);

function billText({ dollars, seconds, invocations, transitions }: Bill): string {
  const parts = `${count(invocations, "invocation")} of ${duration(seconds)} in all, and ${count(transitions, "transition")}`;
  return `Used about ${dollarsText(dollars)}: ${parts}.`;
}

async function fetchResults(fleet: Fleet, ticket: string, flags: Flags): Promise<void> {
  const finished = await fleet.download(ticket, flags.out);
  console.error(billText(finished.result.used));
  printFinished(finished, flags);
}

async function follow(fleet: Fleet, ticket: string, flags: Flags): Promise<void> {
  if (flags.detach) return void console.log(flags.json ? JSON.stringify({ ticket }) : ticket);
  const progress = new ProgressLine();
  const stack = typeof flags.fleet === "string" ? ` --fleet ${flags.fleet}` : "";
  console.error(`Job ${ticket} is on the fleet.`);
  onInterrupt(
    progress,
    `The job is still running on the fleet. To stop it: evoprep cancel ${ticket}${stack}`,
  );
  await fleet
    .wait(ticket, { onProgress: (status) => progress.update(status) })
    .finally(() => progress.clear());
  await fetchResults(fleet, ticket, flags);
}

export async function runOnFleet(job: Record<string, unknown>, launch: Launch): Promise<void> {
  const { out } = partJobFile(job);
  const fleet = await connect(launch);
  await follow(fleet, await fleet.submit(job, launch), { ...launch, out: out && locate(out, launch) });
}

export async function status(ticket: string, flags: Flags): Promise<void> {
  const found = await (await connect(flags)).status(ticket);
  const { state, progress, used, error, results } = found;
  const lines = [
    `Job ${ticket}: ${state}.`,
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
  const stopped = await (await connect(flags)).cancel(ticket);
  console.log(stopped ? `Cancelled. To go on: evoprep resume ${ticket}` : `Job ${ticket} is not running.`);
}

export async function resume(
  ticket: string,
  { costCap, shards, timeLimit, ...flags }: Flags & RunChoices,
): Promise<void> {
  const fleet = await connect(flags);
  await fleet.resume(ticket, { costCap, shards, timeLimit });
  await follow(fleet, ticket, flags);
}
