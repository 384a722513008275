import { Command } from "commander";
import { VERSION } from "../shared/core/version.ts";
import { applyCommand, predictCommand } from "./apply.ts";
import { compareCommand } from "./compare.ts";
import { deployCommand } from "./deploy.ts";

export { runToTheEnd } from "./exit.ts";

import { exportCommand } from "./export.ts";
import { fleetCommands } from "./fleet.ts";
import { inspectCommand } from "./inspect.ts";
import { runCommand } from "./run.ts";
import { studyCommand } from "./study.ts";
import { taskCommands } from "./task.ts";

export const program = new Command("evoprep")
  .description("Searches for the columns, rows, weights or pipeline that improve a model on a table.")
  .addHelpText("after", "\nTry: evoprep auto table.csv --target COLUMN")
  .version(VERSION);
const GROUPS = {
  "Search:": [...taskCommands(process.argv), runCommand(), studyCommand()],
  "Tables and results:": [
    inspectCommand(),
    predictCommand(),
    applyCommand(),
    exportCommand(),
    compareCommand(),
  ],
  "Jobs on the fleet:": [deployCommand(), ...fleetCommands()],
};
for (const [heading, commands] of Object.entries(GROUPS)) {
  for (const command of commands) program.addCommand(command.helpGroup(heading));
}
