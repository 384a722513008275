// What the workflow hands to the functions. A ticket names one request or upload, over all its runs.
import type { JobSpec } from "../job/ingest/job-file.ts";
import type { PluginMark } from "../job/job.ts";
import type { Progress, Work } from "../job/messages.ts";
import type { HostOptions } from "../options/schemas.ts";
import type { Used } from "./usage.ts";

/** An S3 object that a later upload cannot change. It has a version or an ETag, or a key made from its content. */
export interface PinnedObject {
  bucket: string;
  key: string;
  etag?: string;
  version?: string;
}

/** A job's files by the names that it gives them, or for a sweep, why a file is missing. */
export type PinnedFiles = [name: string, file: PinnedObject | { error: string }][];

/** What a client stores for the fleet to run. */
export interface StoredRequest {
  spec: JobSpec;
  files: PinnedFiles;
  plugins: PluginMark[];
}

/** Choices that never change the answer, so that each run of a job may make its own. */
export interface RunChoices extends Omit<HostOptions, "workers"> {
  /** Dollars. */
  costCap?: number;
}

/** What the dispatcher is asked to run. */
export interface Order extends RunChoices {
  ticket: string;
  /** The prefix that its files go to. */
  results: string;
  /** A client's release and the key of its request, or else an upload to the inbox. */
  release?: string;
  request?: string;
  upload?: PinnedObject;
}

/** How a batch or a shard ended: what it used, and when (epoch ms). */
export interface Tally extends Partial<Used> {
  at: number;
  /** It failed for good, or its allowance ran out during a call. */
  fault?: "failed" | "cut";
}

/** A run, a batch and a shard each spend an allowance of their own, over a chain of calls. */
export interface Metered {
  /** Dollars. */
  allowance: number;
  used: Partial<Used>;
  /** When the latest call ended (epoch ms). */
  at?: number;
  /** The batches or shards that ran since that call. They are not yet counted in `used`. */
  parts?: Tally[] | Tally[][];
  /** How often the current call has failed. */
  failures?: number;
}

/** An execution's input. Its allowance is its cost cap. */
export interface Started extends Order, Metered {
  /** The execution's name. */
  run: string;
  /** The folder of its working files, which an earlier run may have begun. */
  folder: string;
  usedBefore: Used;
}

export interface JobEvent extends Metered {
  /** The job's folder in the work bucket. */
  job: string;
  timeLimit: number;
}

/** What a run has learnt from its rounds. */
export interface Experience {
  rounds: number;
  batches: number;
  faults: number;
  /** The least seconds that a call is now given. */
  leastNeed: number;
}

/** What a job carries from round to round. */
export interface Running
  extends JobEvent,
    Pick<Started, "ticket" | "run" | "results" | "usedBefore" | "shards"> {
  sweep: boolean;
  experience: Experience;
}

export interface Batch extends Work {
  /** The seconds that a call should be able to afford, so that it ends a generation. */
  need: number;
  /** Dollars. */
  allowance: number;
}

/** A run's lease as it was at the start of a round, and when that was (epoch ms). */
export interface LeaseSnapshot {
  run: string;
  revision: number;
  workers: number;
  since: number;
}

export interface Planned extends Omit<Running, "parts"> {
  done: boolean;
  /** The workflow replaces each by its tally, since a payload has no room for both. */
  parts: Batch[];
  atOnce: number;
  lease: LeaseSnapshot;
}

/** A batch of work, as one child execution carries it. */
export interface BatchEvent extends JobEvent {
  work: Omit<Batch, "allowance"> & Partial<Progress>;
  lease: LeaseSnapshot;
}

export interface ShardEvent extends JobEvent, Pick<BatchEvent, "work"> {
  shard: number;
}

export interface Caught {
  error: { Error: string; Cause?: string };
}
