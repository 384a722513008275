import { Command } from "commander";
import { taskSchemaOf } from "../shared/job/options.ts";
import { definitions } from "../shared/job/tasks/registry.ts";
import { addFlags } from "./flags.ts";
import { launch } from "./launch.ts";
import { addLaunchFlags } from "./launch-flags.ts";

export function taskCommands(): Command[] {
  return Object.entries(definitions).map(([task, { description }]) =>
    addLaunchFlags(addFlags(new Command(task), taskSchemaOf(task)))
      .description(description)
      .argument("<data>", "The table's file")
      .option("--test <file>", "Your own test rows, for the verdict")
      .action((data, flags) => launch({ task, data }, flags)),
  );
}
