import type { Grain } from "../job/plan/plan.ts";

/** Lambda gives one whole core at this many MB. */
export const ONE_CORE_MEMORY = 1769;
export const MOST_MEMORY = 10_240;
/** A round's list of this many batches fits into the 256 KiB that a state may carry. */
export const MOST_BATCHES = 2000;
/** An inline Map runs no more than this at once. */
export const SHARDS_A_GROUP = 40;
export const FUNCTION_SECONDS = 900;
/** With the time limit, this fits into Lambda's 15 minutes. */
export const SLICE_SECONDS = 240;
export const DEFAULT_STACK = "Evoprep";
/** Marks the stack output that clients look for. */
export const OUTPUT_DESCRIPTION = "evoprep fleet";

/** A transition costs as much as a second of a function, and a shard's requests as much again. */
export const FLEET_GRAIN: Grain = {
  leastBatchSeconds: 20,
  leastShardSeconds: 4,
  mostShardSeconds: SLICE_SECONDS,
};

export interface Limits {
  /** Each function's memory, in MB. */
  memory: number;
  /** The most functions that all jobs together run at once. The account's own limit may lower it. */
  concurrency: number;
  /** Jobs that run side by side, which share the concurrency equally. The others queue. */
  jobsAtOnce: number;
  /** The most dollars that one run of a job may spend. A job can ask for less, but never for more. */
  costCap: number;
  /** The most dollars that all jobs together may spend in a day (UTC). By default, ten times `costCap`. */
  dailyCap: number;
}

/** The default `dailyCap`, as a multiple of `costCap`. */
export const CAPS_A_DAY = 10;

export const DEFAULT_LIMITS: Omit<Limits, "dailyCap"> = {
  memory: ONE_CORE_MEMORY,
  concurrency: 800,
  jobsAtOnce: 4,
  costCap: 10,
};

/** What a stack tells its functions and its clients. */
export interface FleetSettings extends Limits {
  release: string;
  stack: string;
  bucket: string;
  /** Comes before inbox/, results/ and tickets/. */
  prefix: string;
  workBucket: string;
  /** Days that a job can be resumed with its work. */
  retention: number;
  /** The URL of the dispatcher's queue. */
  mailbox: string;
  /** A digest of the plug-ins' code, if there are any. */
  plugins?: string;
}

/** The settings that the stack gave this Lambda function. */
export function fleetSettings(): FleetSettings {
  return JSON.parse(process.env.EVOPREP_FLEET as string);
}
