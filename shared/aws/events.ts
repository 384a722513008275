// What the workflow hands to the functions. `job` is a job's id, which names its prefixes in the bucket.
import type { Input } from "../job/ingest.ts";

export interface JobEvent {
  job: string;
}

export interface StartedJob extends JobEvent {
  shards: number;
}

/** Stored beside the job, so that the reducer can read the file again. */
export interface StoredInput {
  key: string;
  input: Input;
}

export const INPUT_KEY = "input";
