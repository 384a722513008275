import type { FileResult } from "../results/result-file.ts";
import type { TaskName, TaskOptions } from "../tasks/registry.ts";
import { type FinishedJob, type RunOptions, runJob } from "./run-job.ts";

export type FileTaskOptions<Name extends TaskName = TaskName> = TaskOptions<Name> &
  Omit<RunOptions, "base"> & {
    /** A file of rows to score the result on, in place of outer folds. */
    test?: string;
    /** The results folder. By default, a new one under evoprep-results. */
    out?: string;
  };

/** Runs a task on a file, on this machine, or goes on with an interrupted run of it. */
export function runTask<Name extends string>(
  task: Name,
  file: string,
  given: FileTaskOptions<Name extends TaskName ? Name : TaskName>,
): Promise<FinishedJob<FileResult>> {
  const { plugins, onStart, onProgress, signal, ...options } = given;
  const job = { ...options, task, data: file };
  return runJob(job, { plugins, onStart, onProgress, signal }) as Promise<FinishedJob<FileResult>>;
}
