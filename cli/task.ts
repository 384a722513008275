import { join, relative } from "node:path";
import { Command } from "commander";
import type { TaskName } from "../shared/core/tasks/registry.ts";
import { taskSchema } from "../shared/job/options.ts";
import { type FileTaskOptions, runTask } from "../shared/local/run-task.ts";
import { planText, summaryText } from "../shared/report/summary.ts";
import { addFlags } from "./flags.ts";
import { ProgressLine } from "./progress.ts";

const DESCRIPTIONS: Record<TaskName, string> = {
  select: "Search for the columns to keep",
  sample: "Search for the rows to drop and to copy",
  weight: "Search for a weight for each row",
};
const INTERRUPTED = 130;

async function run(
  task: TaskName,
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
    onStart: ({ settings, input, resumed }) =>
      console.error(
        [
          ...input.notes,
          planText(settings),
          ...(resumed ? ["Going on from the last checkpoints."] : []),
        ].join("\n"),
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
  return (Object.keys(DESCRIPTIONS) as TaskName[]).map((task) =>
    addFlags(new Command(task), taskSchema)
      .description(DESCRIPTIONS[task])
      .argument("<data>", "A CSV file")
      .option("--out <folder>", "Where the results go (default: a new folder under evoprep-results)")
      .option("--json", "Print the result as JSON")
      .action((file, options) => run(task, file, options)),
  );
}
