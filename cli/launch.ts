// What the task commands and `run` share: their flags, and the ways to run a job.
import { join, relative, resolve } from "node:path";
import { type Command, Option } from "commander";
import { InputError } from "../shared/core/errors.ts";
import { rankingText } from "../shared/job/ranking.ts";
import { type FinishedJob, type Locating, type RunOptions, runJob } from "../shared/local/run-job.ts";
import { planText, summaryText } from "../shared/report/summary.ts";
import { count } from "../shared/report/wording.ts";
import { toNumber } from "./flags.ts";
import { ProgressLine } from "./progress.ts";

const INTERRUPTED = 130;

export interface Printing {
  json?: boolean;
  /** The job file's path, for advice on how to go on. */
  jobFile?: string;
}

export interface Launch extends Locating, Printing {
  plugins?: string[];
  /** A stack's name, or true for the default one. */
  fleet?: string | true;
  detach?: boolean;
}

export const fleetFlag = (description: string): Option => new Option("--fleet [stack]", description);
export const outFlag = (): Option =>
  new Option("--out <folder>", "Where the results go (default: a new folder under evoprep-results)");
export const jsonFlag = (): Option => new Option("--json", "Print the result as JSON");
export const detachFlag = (): Option =>
  new Option("--detach", "On the fleet: print the job's ticket and return");
export const costCapFlag = (): Option =>
  new Option("--cost-cap <dollars>", "On the fleet: stop at this cost (default: the fleet's cap)").argParser(
    toNumber,
  );

export function addLaunchFlags(command: Command): Command {
  return command
    .addOption(outFlag())
    .option(
      "--plugin <file>",
      "A module with your own optimizer, learner or objective",
      (file, earlier: string[] = []) => [...earlier, file],
    )
    .addOption(fleetFlag("Run on AWS, where the data may be an s3:// address (default stack: Evoprep)"))
    .addOption(detachFlag())
    .addOption(costCapFlag())
    .option("--dry-run", "Estimate time and cost from a short probe, and run nothing")
    .addOption(jsonFlag());
}

export function onInterrupt(progress: ProgressLine, advice: string): void {
  process.once("SIGINT", () => {
    progress.clear();
    console.error(advice);
    process.exit(INTERRUPTED);
  });
}

export function printFinished({ folder, result }: FinishedJob, { json, jobFile }: Printing): void {
  if (json) return void console.log(JSON.stringify({ folder, ...result }));
  const near = relative(".", folder);
  const names = "ranking" in result ? [...result.files, "cells/"] : result.files;
  const files = names.map((name) => `  ${join(near.startsWith("..") ? folder : near, name)}`);
  const text = "ranking" in result ? rankingText(result.ranking, jobFile) : summaryText(result);
  console.log(["", text, "", "Files:", ...files].join("\n"));
}

const announce: RunOptions["onStart"] = ({ manifest, steps, resumed }) => {
  const lines =
    "entries" in manifest
      ? [`A sweep of ${count(manifest.entries.length, "cell")}.`]
      : [...manifest.input.notes, planText(steps)];
  console.error([...lines, ...(resumed ? ["Going on from the last checkpoints."] : [])].join("\n"));
};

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
