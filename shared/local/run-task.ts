import { join, parse } from "node:path";
import type { Settings } from "../core/settings.ts";
import { type Input, ingest, storeJob } from "../job/ingest.ts";
import type { TaskOptions } from "../job/options.ts";
import { type FileResult, publish } from "../job/publish.ts";
import { reduce } from "../job/reduce.ts";
import { type Request, taskRequest } from "../job/request.ts";
import { drive, type Watching } from "./drive.ts";
import { fileSource } from "./files.ts";
import { folderStore } from "./folder-store.ts";
import { OutputFolder } from "./output-folder.ts";
import { ThreadPool } from "./thread-pool.ts";

export interface RunOptions extends Watching {
  /** A file of rows to score the result on, in place of outer folds. */
  test?: string;
  /** The results folder. By default, a new one under evoprep-results. */
  out?: string;
  onStart?(start: { steps: Settings[]; input: Input; resumed: boolean }): void;
}

export interface FinishedTask {
  folder: string;
  result: FileResult;
  /** The folder held this job's results already, so nothing was run. */
  reused: boolean;
}

export type FileTaskOptions = TaskOptions & RunOptions;

/** Runs a task on a file, on this machine, or goes on with an interrupted run of it. */
export async function runTask(task: string, file: string, given: FileTaskOptions): Promise<FinishedTask> {
  const { out, test, onStart, onProgress, signal, ...options } = given;
  return runRequest(taskRequest(task, options), file, { out, test, onStart, onProgress, signal });
}

export async function runRequest(request: Request, file: string, running: RunOptions): Promise<FinishedTask> {
  const { out, test, onStart, onProgress, signal } = running;
  const options = request.shared;
  const task = request.steps.map((step) => step.task).join("-");
  const source = await fileSource(file);
  const testSource = test === undefined ? undefined : await fileSource(test);
  const pool = new ThreadPool(options.workers);
  try {
    const { id, input, ...draft } = await ingest(request, source, testSource);
    const output = new OutputFolder(
      out ?? join("evoprep-results", `${parse(file).name}-${task}-${id.slice(0, 8)}`),
      id,
    );
    const finished = await output.finishedResult();
    if (finished) return { folder: output.path, result: finished, reused: true };
    const { resumed } = await output.claim();
    try {
      onStart?.({ steps: draft.job.cells[0].steps, input, resumed });
      const job = await storeJob(folderStore(output.workPath), draft);
      const driving = { workers: pool.size, shards: options.shards, onProgress, signal };
      await drive(job, pool.stepsFor(job, output.workPath), driving);
      const reduction = await reduce(job, 0);
      const result = await output.publish((sink) => publish(reduction, { id, input, source }, sink));
      return { folder: output.path, result, reused: false };
    } finally {
      output.release();
    }
  } finally {
    await pool.close();
  }
}
