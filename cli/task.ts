import { Command } from "commander";
import { readSchema } from "../shared/options/reading.ts";
import { problemSchema, targetSchema } from "../shared/options/schemas.ts";
import { definitions, stepSchemaOf } from "../shared/tasks/registry.ts";
import { addFlags } from "./flags.ts";
import { launch } from "./launch.ts";
import { addLaunchFlags } from "./launch-flags.ts";

/** They lead the help. */
const USUAL = [
  "target",
  "model",
  "metric",
  "effort",
  "maxColumns",
  "ignore",
  "groupColumn",
  "timeColumn",
  "out",
];

function addTaskFlags(command: Command, task: string): void {
  addFlags(command.optionsGroup("The problem:"), targetSchema.extend(problemSchema.shape));
  command.option("--test <file>", "Your own test rows, for the verdict");
  addFlags(command.optionsGroup("The search:"), stepSchemaOf(task));
  addFlags(command.optionsGroup("Reading the file:"), readSchema);
  for (const option of addLaunchFlags(command).options)
    if (USUAL.includes(option.attributeName())) option.helpGroup("Usually enough:");
}

/** Flags take time to make, so only a task that is among the typed `words` gets them. */
export function taskCommands(words: string[]): Command[] {
  return Object.entries(definitions).map(([task, { description }]) => {
    const command = new Command(task)
      .description(description)
      .argument("<data>", "The table's file, or - for standard input");
    if (words.includes(task)) addTaskFlags(command, task);
    return command.action((data, flags) => launch({ task, data }, flags));
  });
}
