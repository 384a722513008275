// The ways to run a job: here, on the fleet, or as a dry run.

import { resolve } from "node:path";
import { InputError } from "../shared/core/errors.ts";
import { runJob } from "../shared/local/run-job.ts";
import type { Launch } from "./launch-flags.ts";
import { announce, printFinished } from "./printing.ts";
import { onInterrupt, ProgressLine } from "./progress.ts";

async function runHere(job: Record<string, unknown>, { base, plugins, ...printing }: Launch): Promise<void> {
  const progress = new ProgressLine();
  // A plug-in that is stuck in this thread would keep a listener from ever hearing Ctrl-C.
  if (!plugins) onInterrupt(progress, "Stopped. Run the same command again to go on from here.");
  const finished = await runJob(job, {
    base,
    plugins,
    onStart: announce,
    onProgress: (status) => progress.update(status),
  }).finally(() => progress.clear());
  if (finished.reused) console.error("This job has been run already.");
  printFinished(finished, printing);
}

/** Runs `given` with a command's flags, whose options override its own. */
export async function launch(
  given: Record<string, unknown>,
  flags: Omit<Launch, "plugins"> & { plugin?: string[]; dryRun?: boolean; out?: string },
): Promise<void> {
  const { base, jobFile, json, fleet, detach, dryRun, plugin: plugins, out, ...options } = flags;
  const job = { ...given, ...options, ...(out !== undefined && { out: out && resolve(out) }) };
  const how = { base, jobFile, json, fleet, detach, plugins };
  if (!fleet && (detach || "costCap" in options))
    throw new InputError(
      `${detach ? "--detach" : "--cost-cap"} is for jobs on AWS. Add --fleet, or leave it out.`,
    );
  if (dryRun) await (await import("./dry-run.ts")).dryRun(job, how);
  else if (fleet) await (await import("./on-fleet.ts")).runOnFleet(job, how);
  else await runHere(job, how);
}
