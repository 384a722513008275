import { readFile } from "node:fs/promises";
import { basename, dirname } from "node:path";
import { Command } from "commander";
import { cellOf, parseJobJson, partJobFile } from "../shared/job/job-file.ts";
import { hostSchema } from "../shared/job/options.ts";
import { checkIsFile } from "../shared/local/files.ts";
import { addFlags } from "./flags.ts";
import { addLaunchFlags, launch } from "./launch.ts";

export function runCommand(): Command {
  return addLaunchFlags(addFlags(new Command("run"), hostSchema))
    .description("Run a job file: a task, a chain of tasks, or a sweep")
    .argument("<job>", "A JSON file, whose paths start from its own folder")
    .option("--cell <n>", "Run one cell of a sweep as a job of its own, with all its files", Number)
    .action(async (jobFile: string, { cell, ...flags }) => {
      await checkIsFile(jobFile);
      const given = parseJobJson(new TextDecoder().decode(await readFile(jobFile)), basename(jobFile));
      const { spec, host, costCap } = partJobFile(given);
      const job = cell === undefined ? given : { ...cellOf(spec, cell), ...host, costCap };
      await launch(job, { ...flags, jobFile, base: dirname(jobFile) });
    });
}
