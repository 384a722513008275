// What the workflow hands to the functions. A ticket names one request or upload, over all its runs.
import type { JobSpec } from "../job/ingest/job-file.ts";
import type { PluginMark } from "../job/job.ts";
import type { Progress, Work } from "../job/messages.ts";
import type { HostOptions } from "../options/schemas.ts";
import type { Used } from "./usage.ts";

/** One version of an object, so that a later upload cannot change a job. */
export interface PinnedObject {
  key: string;
  size: number;
  etag: string;
  version?: string;
}

/** A job's files by the names that it gives them, or why one of a sweep's is lacking. */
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

/** An execution's input. */
export interface Order extends RunChoices {
  ticket: string;
  /** The prefix that its files go to. */
  results: string;
  /** A client's release and the key of its request, or else an upload to the inbox. */
  release?: string;
  request?: string;
  upload?: PinnedObject;
}

export interface Admitted extends Order {
  /** Seconds until it should ask again; 0 once it may start. */
  wait: number;
  waits: number;
  /** Its share of the fleet's concurrency. */
  workers: number;
  used: Used;
}

export interface JobEvent {
  /** The job's folder in the work bucket. */
  job: string;
  timeLimit: number;
}

/** What a job carries from round to round. */
export interface Running
  extends JobEvent,
    Pick<Admitted, "ticket" | "results" | "workers" | "used" | "shards"> {
  sweep: boolean;
  costCap: number;
  /** Dollars that earlier runs spent. */
  spentBefore: number;
  rounds: number;
}

export interface Planned extends Running {
  done: boolean;
  round: Work[];
  atOnce: number;
  /** Each batch's share of what is left under the cost cap. */
  allowance: number;
}

/** A batch of work, as one child execution carries it. */
export interface BatchEvent extends JobEvent {
  work: Work & Partial<Progress>;
  allowance: number;
  used?: Used;
  /** How long the child's history has grown. */
  events?: number;
  /** What each shard of the latest generation used, group by group. */
  shardsUsed?: Used[][];
}

export interface Caught {
  error: { Error: string; Cause?: string };
}

/** Under a ticket in the work bucket, for clients and for later runs. */
export interface TicketState {
  job: string;
  used: Used;
}

export const STATE_KEY = "state";
/** Under a job. */
export const MANIFEST_KEY = "manifest";

export const executionName = (ticket: string, run: number): string => `${ticket}-${run}`;
