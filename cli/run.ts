import { basename, dirname, resolve } from "node:path";
import { Command } from "commander";
import { cellOf, parseJobJson, partJobFile } from "../shared/job/ingest/job-file.ts";
import { readTextFile } from "../shared/local/files.ts";
import { STANDARD_INPUT } from "../shared/local/standard-input.ts";
import { launch } from "./launch.ts";
import { addLaunchFlags } from "./launch-flags.ts";

export function runCommand(): Command {
  return addLaunchFlags(new Command("run"))
    .description("Run a job file: a task, a chain of tasks, or a sweep")
    .argument("<job>", "A JSON file, whose paths start from its own folder")
    .optionsGroup("The job:")
    .option("--cell <n>", "Run one cell of a sweep as a job of its own, with all its files", Number)
    .option("--data <file>", "A table in place of the job's")
    .option("--test <file>", "Test rows in place of the job's")
    .option("--target <column>", "A target in place of the job's")
    .action(async (jobFile: string, { cell, ...flags }) => {
      // Unlike the job's own paths, these start from the current folder.
      for (const name of ["data", "test"])
        if (flags[name] && flags[name] !== STANDARD_INPUT && !flags[name].startsWith("s3://"))
          flags[name] = resolve(flags[name]);
      const given = parseJobJson(await readTextFile(jobFile), basename(jobFile));
      const { spec, host, costCap } = partJobFile(given);
      const job = cell === undefined ? given : { ...cellOf(spec, cell), ...host, costCap };
      await launch(job, { ...flags, jobFile, base: dirname(jobFile) });
    });
}
