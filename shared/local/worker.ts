import { tableKey } from "../job/keys.ts";
import { OpenJob } from "../job/open-job.ts";
import { folderStore } from "./folder-store.ts";
import { type Steps, stepsInThisThread } from "./steps.ts";

export interface WorkerCall {
  folder: string;
  /** The bytes of the table that the step needs, in memory that all threads share. */
  table: { digest: string; bytes: Uint8Array };
  step: keyof Steps;
  values: unknown[];
}

// A pool serves one job, and a thread one call at a time.
let current: WorkerCall;
let steps: Steps | undefined;

async function openSteps({ folder }: WorkerCall): Promise<Steps> {
  const files = folderStore(folder);
  const get: typeof files.get = async (key) =>
    key === tableKey(current.table.digest) ? current.table.bytes : files.get(key);
  return stepsInThisThread(await OpenJob.from({ ...files, get }));
}

export default async function runStep(call: WorkerCall): Promise<unknown> {
  current = call;
  steps ??= await openSteps(call);
  return Reflect.apply(steps[call.step], steps, call.values);
}
