import { createRequire } from "node:module";
import { availableParallelism } from "node:os";
import { setEnvironmentData } from "node:worker_threads";
import type { Piscina } from "piscina";
import { InputError, messageOf } from "../core/errors.ts";
import { gainsFromThreads } from "../core/experiment/layout.ts";
import { sum } from "../core/numeric/arrays.ts";
import type { Draft } from "../job/ingest/draft.ts";
import { designOf } from "../job/job.ts";
import { tableKey } from "../job/keys.ts";
import type { OpenJob } from "../job/open-job.ts";
import { registeredPlugins } from "../job/plugins.ts";
import { StoreError } from "../job/store.ts";
import { searches } from "../tasks/registry.ts";
import { type Steps, stepsInThisThread } from "./steps.ts";
import type { WorkerCall, WorkerReply } from "./worker.ts";

const ATTEMPTS = 3;
/** An error loses its class on the way from a thread. */
const ERRORS_BY_NAME: Record<string, new (message: string) => Error> = { InputError, StoreError };

async function shareTable({ store }: OpenJob, digest: string): Promise<WorkerCall["table"]> {
  const stored = (await store.get(tableKey(digest))) ?? new Uint8Array();
  const bytes = new Uint8Array(new SharedArrayBuffer(stored.length));
  bytes.set(stored);
  return { digest, bytes };
}

/** A step can be repeated safely, so it goes to a fresh thread if its own dies. */
async function runOnThread<Value>(threads: Piscina, call: WorkerCall, closing: AbortSignal): Promise<Value> {
  let death: unknown;
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    closing.throwIfAborted();
    const reply: WorkerReply | undefined = await threads.run(call).catch((error) => {
      death = error;
    });
    if (!reply) continue;
    if ("value" in reply) return reply.value as Value;
    const Known = ERRORS_BY_NAME[reply.name ?? ""];
    throw Known ? new Known(messageOf(reply.error)) : reply.error;
  }
  throw new Error(
    `A worker died ${ATTEMPTS} times on the same search (${messageOf(death)}). ` +
      "Check any plug-in, or free memory with fewer --workers; then run the job again to go on from here.",
  );
}

/** Runs one job's steps. With one worker it uses the calling thread. */
export class ThreadPool {
  private readonly asked: number | undefined;
  private threads: Piscina | undefined;
  private readonly closing = new AbortController();

  /** Threads that were asked for start at once, to be ready by the time that the table is read. */
  constructor(asked?: number) {
    this.asked = asked;
    if (asked) this.start(asked);
  }

  /** Starts the threads that the job gains from, unless some were asked for, and returns their number. */
  startFor({ job, tables }: Draft): number {
    const [cell, ...others] = job.cells;
    const cells = sum(Array.from(tables.values(), ({ table }) => table.rows * table.columns.length));
    const gains = others.length > 0 || gainsFromThreads(designOf(cell, searches), cells);
    const size = this.asked ?? (gains ? availableParallelism() : 1);
    this.start(size);
    return size;
  }

  private start(size: number): void {
    if (size === 1 || this.threads) return;
    const filename = createRequire(import.meta.url).resolve("#worker");
    setEnvironmentData("evoprep plug-ins", registeredPlugins());
    // Loaded here, as a run with no threads would spend a tenth of its start-up on it.
    const Pool: typeof Piscina = createRequire(import.meta.url)("piscina");
    this.threads = new Pool({
      filename,
      minThreads: size,
      maxThreads: size,
      // Node aborts the whole process if a thread is ended while it `require`s an ES module.
      execArgv: ["--no-experimental-require-module"],
      recordTiming: false,
    });
  }

  stepsFor(job: OpenJob, folder: string): Steps {
    const { threads } = this;
    if (!threads) return stepsInThisThread(job);
    let shared: { digest: string; table: Promise<WorkerCall["table"]> } | undefined;
    const call = async <Value>(step: keyof Steps, unit: number, ...values: unknown[]) => {
      const digest = job.job.cells[job.units.spanOf(unit).cell].table;
      if (shared?.digest !== digest) shared = { digest, table: shareTable(job, digest) };
      return runOnThread<Value>(
        threads,
        { folder, table: await shared.table, timeLimit: job.timeLimit, step, values },
        this.closing.signal,
      );
    };
    return {
      evolve: (work, seconds) => call("evolve", work.unit, work, seconds),
      evaluate: (place) => call("evaluate", place.unit, place),
    };
  }

  async close(): Promise<void> {
    this.closing.abort();
    const { threads } = this;
    this.threads = undefined;
    await threads?.destroy();
  }
}
