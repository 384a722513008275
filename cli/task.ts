import { join, relative } from "node:path";
import { Command } from "commander";
import { taskSchemaOf } from "../shared/job/options.ts";
import { definitions } from "../shared/job/tasks/registry.ts";
import { type FileTaskOptions, runTask } from "../shared/local/run-task.ts";
import { planText, summaryText } from "../shared/report/summary.ts";
import { addFlags } from "./flags.ts";
import { ProgressLine } from "./progress.ts";

const INTERRUPTED = 130;

async function run(
  task: string,
  file: string,
  { json, ...options }: FileTaskOptions & { json?: boolean },
): Promise<void> {
  const progress = new ProgressLine();
  process.once("SIGINT", () => {
    progress.clear();
    console.error("Stopped. Run the same command again to go on from here.");
    process.exit(INTERRUPTED);
  });
  const { folder, result, reused } = await runTask(task, file, {
    ...options,
    onProgress: (status) => progress.update(status),
    onStart: ({ steps, input, resumed }) =>
      console.error(
        [...input.notes, planText(steps), ...(resumed ? ["Going on from the last checkpoints."] : [])].join(
          "\n",
        ),
      ),
  }).finally(() => progress.clear());
  if (reused) console.error("This job has been run already.");
  const near = relative(".", folder);
  const files = result.files.map((name) => `  ${join(near.startsWith("..") ? folder : near, name)}`);
  console.log(
    json
      ? JSON.stringify({ folder, ...result })
      : ["", summaryText(result), "", "Files:", ...files].join("\n"),
  );
}

export function taskCommands(): Command[] {
  return Object.entries(definitions).map(([task, { description }]) =>
    addFlags(new Command(task), taskSchemaOf(task))
      .description(description)
      .argument("<data>", "The table's file")
      .option("--out <folder>", "Where the results go (default: a new folder under evoprep-results)")
      .option("--test <file>", "Your own test rows, for the verdict")
      .option("--json", "Print the result as JSON")
      .action((file, options) => run(task, file, options)),
  );
}
