import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Settings } from "../core/settings.ts";
import type { Table } from "../core/table/table.ts";
import { draftJob, storeJob } from "../job/ingest/draft.ts";
import { checkJobFits } from "../job/ingest/memory.ts";
import { type Reduction, reduce } from "../job/reduce.ts";
import { memoryStore } from "../job/store.ts";
import type { HostOptions } from "../options/schemas.ts";
import { machineRoom } from "./capacity.ts";
import { drive, type Watching } from "./drive.ts";
import { removeOnExit } from "./files.ts";
import { folderStore } from "./folder-store.ts";
import { ThreadPool } from "./thread-pool.ts";

/** Runs a task on a table in memory. Threads meet in a private temporary folder. */
export async function runTable(
  table: Table,
  steps: Settings[],
  options: HostOptions & Watching,
): Promise<Reduction> {
  const draft = draftJob(steps, table);
  checkJobFits(draft, machineRoom());
  const pool = new ThreadPool(options.workers);
  let folder = "";
  try {
    const workers = pool.startFor(draft);
    if (workers > 1) folder = await mkdtemp(join(tmpdir(), "evoprep-"));
    using _cleanUp = folder ? removeOnExit(folder) : undefined;
    const job = await storeJob(folder ? folderStore(folder) : memoryStore(), draft);
    job.timeLimit = options.timeLimit ?? job.timeLimit;
    await drive(job, pool.stepsFor(job, folder), { ...options, workers });
    return await reduce(job, 0);
  } finally {
    await pool.close();
    if (folder) await rm(folder, { recursive: true, force: true });
  }
}
