import { join, parse } from "node:path";
import type { Settings } from "../core/settings.ts";
import type { TaskName } from "../core/tasks/registry.ts";
import { type Input, ingest, storeJob } from "../job/ingest.ts";
import { type TaskOptions, taskSchema } from "../job/options.ts";
import { type FileResult, publish } from "../job/publish.ts";
import { reduce } from "../job/reduce.ts";
import { parseOptions } from "../job/validation.ts";
import { drive, type Watching } from "./drive.ts";
import { fileSource } from "./files.ts";
import { folderStore } from "./folder-store.ts";
import { OutputFolder } from "./output-folder.ts";
import { ThreadPool } from "./thread-pool.ts";

export interface FileTaskOptions extends TaskOptions, Watching {
  /** The results folder. By default, a new one under evoprep-results. */
  out?: string;
  onStart?(start: { settings: Settings; input: Input; resumed: boolean }): void;
}

export interface FinishedTask {
  folder: string;
  result: FileResult;
  /** The folder held this job's results already, so nothing was run. */
  reused: boolean;
}

/** Runs a task on a file, on this machine, or goes on with an interrupted run of it. */
export async function runTask(task: TaskName, file: string, given: FileTaskOptions): Promise<FinishedTask> {
  const { out, onStart, onProgress, signal, ...rest } = given;
  const options = parseOptions(taskSchema, rest);
  const source = await fileSource(file);
  const pool = new ThreadPool(options.workers);
  try {
    const { id, input, ...draft } = await ingest(task, source, options);
    const output = new OutputFolder(
      out ?? join("evoprep-results", `${parse(file).name}-${task}-${id.slice(0, 8)}`),
      id,
    );
    const finished = await output.finishedResult();
    if (finished) return { folder: output.path, result: finished, reused: true };
    const { resumed } = await output.claim();
    try {
      onStart?.({ settings: draft.job.cells[0].settings, input, resumed });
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
