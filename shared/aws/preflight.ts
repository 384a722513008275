// What a client finds out before it uploads anything.
import { InputError } from "../core/errors.ts";
import { originsBeside } from "../formats/origins-file.ts";
import { filesOf, type JobSpec } from "../job/ingest/job-file.ts";
import { ingest } from "../job/ingest/manifest.ts";
import { checkJobFits, withinRoom } from "../job/ingest/memory.ts";
import { parseRequest } from "../job/ingest/request.ts";
import { fileOpener, type Locating } from "../local/locations.ts";
import { functionRoom, TooLarge } from "./capacity.ts";
import type { FleetSettings } from "./settings.ts";
import { type Input, isAddress, type Transfers } from "./transfers.ts";

/** A job's files, by the names that it gives them. A sweep goes on without a file that is missing. */
export type Inputs = [name: string, input: Input | { error: string }][];

export async function inputsOf(spec: JobSpec, transfers: Transfers, locating: Locating): Promise<Inputs> {
  const find = (name: string): Promise<Inputs[0][1]> =>
    transfers.inputOf(name, locating).catch((error) => {
      if (!(error instanceof InputError)) throw error;
      return { error: error.message };
    });
  const inputs: Inputs = [];
  for (const name of filesOf(spec)) {
    inputs.push([name, await (spec.sweep ? find(name) : transfers.inputOf(name, locating))]);
    const beside = originsBeside(name);
    const origins = beside && (await find(beside));
    if (origins && "place" in origins) inputs.push([beside, origins]);
  }
  return inputs;
}

/** Checks a job as the fleet will, and gives its id. Tables in S3 are left to the fleet, which reads them faster. */
export async function checkAhead(
  spec: JobSpec,
  { memory, plugins }: FleetSettings,
  locating: Locating,
): Promise<string | undefined> {
  const { data, test, sweep, ...options } = spec;
  try {
    if (filesOf(spec).some(isAddress)) return void (sweep || parseRequest(options));
    const open = fileOpener(locating);
    const checked = await ingest(spec, async (name) => withinRoom(await open(name), functionRoom(memory)));
    checkJobFits(checked, functionRoom(memory));
    return checked.manifest.id;
  } catch (error) {
    // Names that a deployed plug-in adds are known only there.
    if (plugins && error instanceof InputError && !(error instanceof TooLarge)) return undefined;
    throw error;
  }
}
