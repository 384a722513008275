import type { Settings } from "../core/settings.ts";
import { storeJob } from "../job/ingest/draft.ts";
import { partJobFile } from "../job/ingest/job-file.ts";
import { type CheckedJob, ingest, type Manifest } from "../job/ingest/manifest.ts";
import { checkJobFits, withinRoom } from "../job/ingest/memory.ts";
import { type JobResult, publishPart } from "../sweep/publish-part.ts";
import { machineRoom } from "./capacity.ts";
import { drive, type Watching } from "./drive.ts";
import { folderStore } from "./folder-store.ts";
import type { Locating } from "./locations.ts";
import { defaultFolder, fileOpener, locate } from "./locations.ts";
import { OutputFolder } from "./output-folder.ts";
import { usePlugins } from "./plugins.ts";
import { ThreadPool } from "./thread-pool.ts";

export interface RunOptions extends Watching, Locating {
  /** Plug-in modules to load first. */
  plugins?: string[];
  /** `steps` are the first cell's. */
  onStart?(start: { manifest: Manifest; steps: Settings[]; resumed: boolean }): void;
}

export interface FinishedJob<Result = JobResult> {
  folder: string;
  result: Result;
  /** The folder held this job's results already, so nothing was run. */
  reused: boolean;
}

function folderFor({ job, manifest }: CheckedJob): string {
  return defaultFolder(
    "entries" in manifest ? undefined : { data: manifest.input.name, steps: job.cells[0].steps },
    manifest.id,
  );
}

/** Runs what a job file holds (a task, a chain or a sweep) on this machine, or goes on with an interrupted run. */
export async function runJob(given: Record<string, unknown>, running: RunOptions = {}): Promise<FinishedJob> {
  const { plugins, onStart, onProgress, signal } = running;
  usePlugins(plugins);
  const { spec, host, out } = partJobFile(given);
  const open = fileOpener(running);
  const pool = new ThreadPool(host.workers);

  try {
    const room = machineRoom();
    const checked = await ingest(spec, async (name) => withinRoom(await open(name), room));
    checkJobFits(checked, room);
    const { manifest } = checked;
    const output = new OutputFolder(out ? locate(out, running) : folderFor(checked), manifest.id);
    const finished = await output.finishedResult();
    if (finished) return { folder: output.path, result: finished, reused: true };
    const { resumed } = await output.claim();
    try {
      onStart?.({ manifest, steps: checked.job.cells[0].steps, resumed });
      const workers = pool.startFor(checked);
      const job = await storeJob(folderStore(output.workPath), checked);
      job.timeLimit = host.timeLimit ?? job.timeLimit;
      const driving = {
        workers,
        shards: host.shards,
        sweep: "entries" in manifest,
        onProgress,
        signal,
      };
      await drive(job, pool.stepsFor(job, output.workPath), driving);
      // Their memory is free again before the last model is fitted.
      await pool.close();
      const result = await output.publish(async (sink) => {
        for (let part = 0; ; part++) {
          const published = await publishPart(job, part, { manifest, open, sink });
          if (published) return published;
        }
      });
      return { folder: output.path, result, reused: false };
    } finally {
      output.release();
    }
  } finally {
    await pool.close();
  }
}
