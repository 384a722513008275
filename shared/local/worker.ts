import { getEnvironmentData } from "node:worker_threads";
import { tableKey } from "../job/keys.ts";
import { OpenJob } from "../job/open-job.ts";
import { type PluginBundle, registerPlugin } from "../job/plugins.ts";
import { folderStore } from "./folder-store.ts";
import { type Steps, stepsInThisThread } from "./steps.ts";

export interface WorkerCall {
  folder: string;
  /** The bytes of the table that the step needs, in memory that all threads share. */
  table: { digest: string; bytes: Uint8Array };
  timeLimit: number | undefined;
  step: keyof Steps;
  values: unknown[];
}

/** Errors come back as replies, so a call that is rejected means that the thread died. */
export type WorkerReply = { value: unknown } | { error: unknown; name?: string };

// A pool serves one job, and a thread one call at a time.
let current: WorkerCall;
let steps: Steps | undefined;

async function openSteps({ folder, timeLimit }: WorkerCall): Promise<Steps> {
  for (const plugin of getEnvironmentData("evoprep plug-ins") as PluginBundle[]) registerPlugin(plugin);
  const files = folderStore(folder);
  const get: typeof files.get = async (key) =>
    key === tableKey(current.table.digest) ? current.table.bytes : files.get(key);
  const job = await OpenJob.from({ ...files, get });
  job.timeLimit = timeLimit;
  return stepsInThisThread(job);
}

export default async function runStep(call: WorkerCall): Promise<WorkerReply> {
  current = call;
  try {
    steps ??= await openSteps(call);
    return { value: await Reflect.apply(steps[call.step], steps, call.values) };
  } catch (error) {
    return { error, name: (error as Error | undefined)?.name };
  }
}
