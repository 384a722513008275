// The flags that the task commands, `run` and the fleet's commands share.

import { type Command, Option } from "commander";
import { DEFAULT_STACK } from "../shared/aws/settings.ts";
import type { Locating } from "../shared/local/locations.ts";
import { hostSchema } from "../shared/options/schemas.ts";
import { addFlags, toNumber } from "./flags.ts";
import type { Printing } from "./printing.ts";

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

export const formulaFlag = (): Option =>
  new Option("--formula <number>", "For gp: another of the formulas that the report lists").argParser(
    toNumber,
  );

export const pluginFlag = (): Option =>
  new Option("--plugin <file>", "A module with your own metric, learner, optimizer or objective").argParser(
    (file, earlier: string[] = []) => [...earlier, file],
  );

export function addLaunchFlags(command: Command): Command {
  return addFlags(command.optionsGroup("Running:"), hostSchema)
    .addOption(outFlag())
    .addOption(pluginFlag())
    .addOption(
      fleetFlag(`Run on AWS, where the data may be an s3:// address (default stack: ${DEFAULT_STACK})`),
    )
    .addOption(detachFlag())
    .addOption(costCapFlag())
    .option("--dry-run", "Estimate time and cost from a short probe, and run nothing")
    .addOption(jsonFlag());
}

export interface Launch extends Locating, Printing {
  plugins?: string[];
  /** A stack's name, or true for the default one. */
  fleet?: string | true;
  detach?: boolean;
}
