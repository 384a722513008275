// Turns an execution's input into a job. Nothing that comes from the inbox is trusted.
import { GetObjectCommand } from "@aws-sdk/client-s3";
import { InputError, quote } from "../core/errors.ts";
import type { Opener } from "../job/ingest/draft.ts";
import { cellsOf, parseJobJson, partJobFile } from "../job/ingest/job-file.ts";
import { withinRoom } from "../job/ingest/memory.ts";
import { missingPlugin } from "../job/plugins.ts";
import { DEFAULT_TIME_LIMIT } from "../job/time-limit.ts";
import { functionRoom } from "./capacity.ts";
import { readDocument } from "./documents.ts";
import type { Order, PinnedFiles, PinnedObject, RunChoices, StoredRequest } from "./events.ts";
import { checkCostCap, checkRelease } from "./handshake.ts";
import { s3, settings, work } from "./lambda-host.ts";
import { httpStatusOf, lastPart, s3Source } from "./objects.ts";
import { INBOX_JOB_FILE } from "./prefixes.ts";

const LARGEST_JOB_FILE = 2 ** 20;

export function objectOpener(files: PinnedFiles): Opener {
  const byName = new Map(files);
  return async (name) => {
    const file = byName.get(name) ?? { error: `${quote(name)} was not sent with this job.` };
    if ("error" in file) throw new InputError(file.error);
    return withinRoom(s3Source(s3, file), functionRoom(settings.memory));
  };
}

async function jobFileBeside(key: string): Promise<Record<string, unknown>> {
  const Key = key.slice(0, key.lastIndexOf("/") + 1) + INBOX_JOB_FILE;
  const found = await s3.send(new GetObjectCommand({ Bucket: settings.bucket, Key })).catch((error) => {
    if (httpStatusOf(error) !== 404) throw error;
  });
  if (!found?.Body) {
    if (process.env.EVOPREP_DEFAULTS) return JSON.parse(process.env.EVOPREP_DEFAULTS);
    throw new InputError(
      `There is no ${INBOX_JOB_FILE} beside this table, and the fleet has no "defaults". ` +
        'Upload one such as {"task": "select", "target": "COLUMN"}, and then the table again.',
    );
  }
  if (Number(found.ContentLength) > LARGEST_JOB_FILE) {
    await found.Body.transformToWebStream().cancel();
    throw new InputError(`${INBOX_JOB_FILE} is over 1 MiB. It should hold options alone.`);
  }
  return parseJobJson(new TextDecoder().decode(await found.Body.transformToByteArray()), INBOX_JOB_FILE);
}

async function requestOfUpload(upload: PinnedObject): Promise<StoredRequest & RunChoices> {
  const { spec, host, out, costCap } = partJobFile(await jobFileBeside(upload.key));
  if (out !== undefined || cellsOf(spec).some((cell) => "data" in cell.spec || "test" in cell.spec)) {
    throw new InputError(
      `A ${INBOX_JOB_FILE} in the inbox works on the uploaded table alone. Remove its "data", "test" and "out".`,
    );
  }
  const data = lastPart(upload.key);
  return { ...host, costCap, spec: { ...spec, data }, files: [[data, upload]], plugins: [] };
}

async function requestOfClient({ release, request = "" }: Order): Promise<StoredRequest> {
  checkRelease(release);
  const stored = await readDocument<StoredRequest>(work, request);
  if (!stored) throw new InputError("The job's files have expired. Give the command that started it again.");
  // The functions can read the inbox too, which a user of the fleet may not.
  if (stored.files.some(([, file]) => "key" in file && file.bucket !== settings.workBucket))
    throw new InputError("A request can name only the files that were sent with it.");
  const missing = missingPlugin(stored.plugins);
  if (missing) {
    throw new InputError(
      `The fleet does not have the plug-in ${quote(missing.name)} as it is now. Deploy it with that in "plugins".`,
    );
  }
  return stored;
}

/** The job that an order asks for, within the stack's caps. */
export async function readOrder(
  order: Order & { allowance: number },
): Promise<StoredRequest & { costCap: number; timeLimit: number; shards?: number }> {
  const request: StoredRequest & RunChoices = await (order.upload
    ? requestOfUpload(order.upload)
    : requestOfClient(order));
  const { costCap = settings.costCap, timeLimit = DEFAULT_TIME_LIMIT, shards } = { ...request, ...order };
  checkCostCap(costCap, settings);
  if (timeLimit > DEFAULT_TIME_LIMIT)
    throw new InputError(
      `On the fleet, --time-limit can be ${DEFAULT_TIME_LIMIT} at most. Use more --shards instead.`,
    );
  return { ...request, costCap: Math.min(costCap, order.allowance), timeLimit, shards };
}
