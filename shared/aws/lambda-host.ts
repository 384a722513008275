import { readFileSync } from "node:fs";
import { S3Client } from "@aws-sdk/client-s3";
import { OpenJob } from "../job/open-job.ts";
import { type PluginBundle, registerPlugin } from "../job/plugins.ts";
import type { Store } from "../job/store.ts";
import { PATIENT } from "./clients.ts";
import type { JobEvent } from "./events.ts";
import { s3Store } from "./s3-store.ts";
import { type FleetSettings, fleetSettings } from "./settings.ts";
import { totalUsed, type Used } from "./usage.ts";

export const settings: FleetSettings = fleetSettings();
export const s3: S3Client = new S3Client(PATIENT);

// The construct put this file into the function's own package.
if (settings.plugins) {
  const bundles: PluginBundle[] = JSON.parse(readFileSync(new URL("plugins.json", import.meta.url), "utf8"));
  for (const bundle of bundles) registerPlugin(bundle);
}

export const sliceSeconds = (): number => Number(process.env.EVOPREP_SLICE_SECONDS);

let requests = { reads: 0, writes: 0 };
s3.middlewareStack.add(
  (next, { commandName = "" }) =>
    (call) => {
      requests[/^(Get|Head)/.test(commandName) ? "reads" : "writes"]++;
      return next(call);
    },
  { step: "deserialize" },
);

/** Starts counting for an invocation. The reading adds it, and the transitions around it, to what came before. */
export function startMeter(
  transitions: number,
  ...before: Partial<Used>[]
): (...more: Partial<Used>[]) => Used {
  const started = performance.now();
  requests = { reads: 0, writes: 0 };
  return (...more) =>
    totalUsed([
      ...before,
      ...more,
      { ...requests, transitions, invocations: 1, seconds: (performance.now() - started) / 1000 },
    ]);
}

export function storeOf(folder: string): Store {
  return s3Store(s3, settings.workBucket, `${folder}/`);
}

let warm: { folder: string; job: OpenJob } | undefined;

/** A warm function keeps its latest job, with the table and the prepared fold. */
export async function openJob({ job: folder, timeLimit }: JobEvent): Promise<OpenJob> {
  if (warm?.folder !== folder) {
    warm = undefined;
    warm = { folder, job: await OpenJob.from(storeOf(folder)) };
  }
  warm.job.timeLimit = timeLimit;
  return warm.job;
}
