import { Command } from "commander";
import { DEFAULT_STACK } from "../shared/aws/settings.ts";
import { hostSchema } from "../shared/options/schemas.ts";
import { addFlags } from "./flags.ts";
import { costCapFlag, detachFlag, fleetFlag, jsonFlag, outFlag } from "./launch-flags.ts";

function ticketCommand(name: "status" | "download" | "cancel" | "resume", description: string): Command {
  return (
    new Command(name)
      .description(description)
      .argument("<job>", "Its ticket")
      .addOption(fleetFlag(`The fleet's stack (default: ${DEFAULT_STACK})`))
      // Loaded only now, so that a local run never pays for the AWS SDK.
      .action(async (ticket, flags) => (await import("./on-fleet.ts"))[name](ticket, flags))
  );
}

export function fleetCommands(): Command[] {
  const resume = ticketCommand(
    "resume",
    "Go on with a fleet job that failed, was cancelled or reached its cost cap",
  );
  for (const flag of [costCapFlag(), outFlag(), detachFlag(), jsonFlag()]) resume.addOption(flag);
  return [
    ticketCommand("status", "Show how far a job on the fleet has got").addOption(jsonFlag()),
    ticketCommand("download", "Fetch a finished fleet job's results")
      .addOption(outFlag())
      .addOption(jsonFlag()),
    ticketCommand("cancel", "Stop a job on the fleet, and keep its work"),
    addFlags(resume, hostSchema.omit({ workers: true })),
  ];
}
