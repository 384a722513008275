// Checks that a client makes before it uploads anything, and that the fleet makes again.
import { InputError } from "../core/errors.ts";
import { VERSION } from "../core/version.ts";
import type { Limits } from "./settings.ts";

export function checkRelease(client: string | undefined, fleet: string = VERSION): void {
  if (client === fleet) return;
  throw new InputError(
    `The client is evoprep ${client}, but the fleet runs ${fleet}. Deploy the fleet again, or install evoprep@${fleet}.`,
  );
}

export function checkCostCap(asked: number, { costCap }: Limits): void {
  if (asked > 0 && asked <= costCap) return;
  throw new InputError(
    `A job's cost cap must be above 0 and at most the fleet's own, $${costCap}. ` +
      'To spend more, deploy the fleet with a higher "costCap".',
  );
}
