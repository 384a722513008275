import { createRequire } from "node:module";
import { availableParallelism } from "node:os";
import { Piscina } from "piscina";
import { tableKey } from "../job/keys.ts";
import type { OpenJob } from "../job/open-job.ts";
import { type Steps, stepsInThisThread } from "./steps.ts";
import type { WorkerCall } from "./worker.ts";

async function shareTable({ store }: OpenJob, digest: string): Promise<WorkerCall["table"]> {
  const stored = (await store.get(tableKey(digest))) ?? new Uint8Array();
  const bytes = new Uint8Array(new SharedArrayBuffer(stored.length));
  bytes.set(stored);
  return { digest, bytes };
}

/** Runs one job's steps. With one worker it uses the calling thread. */
export class ThreadPool {
  readonly size: number;
  private readonly threads: Piscina | undefined;

  /** The threads start at once, so that they are ready by the time the table is read. */
  constructor(size = availableParallelism()) {
    this.size = size;
    if (size === 1) return;
    const filename = createRequire(import.meta.url).resolve("#worker");
    this.threads = new Piscina({
      filename,
      minThreads: size,
      maxThreads: size,
      execArgv: [],
      recordTiming: false,
    });
  }

  stepsFor(job: OpenJob, folder: string): Steps {
    const { threads } = this;
    if (!threads) return stepsInThisThread(job);
    let shared: { digest: string; table: Promise<WorkerCall["table"]> } | undefined;
    const call = async (step: keyof Steps, unit: number, ...values: unknown[]) => {
      const digest = job.job.cells[job.units.spanOf(unit).cell].table;
      if (shared?.digest !== digest) shared = { digest, table: shareTable(job, digest) };
      return threads.run({ folder, table: await shared.table, step, values } satisfies WorkerCall);
    };
    return {
      evolve: (work, seconds) => call("evolve", work.unit, work, seconds),
      evaluate: (place) => call("evaluate", place.unit, place),
    };
  }

  async close(): Promise<void> {
    await this.threads?.destroy();
  }
}
