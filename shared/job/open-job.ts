import { InputError } from "../core/errors.ts";
import type { Table } from "../core/table/table.ts";
import { Experiment } from "../core/tasks/experiment.ts";
import { type Job, unitStarts } from "./job.ts";
import { JOB_KEY, tableKey } from "./keys.ts";
import { load, type Store } from "./store.ts";
import { VERSION } from "./version.ts";

/** A job as a step sees it. A warm worker keeps it, with the latest table and its prepared fold. */
export class OpenJob {
  readonly store: Store;
  readonly job: Job;
  readonly starts: number[];
  private table?: { digest: string; value: Table };
  private latest?: { cell: number; experiment: Experiment };

  constructor(store: Store, job: Job) {
    if (job.release !== VERSION) {
      throw new InputError(
        `This job was started by evoprep ${job.release}, but this is ${VERSION}. Start it afresh.`,
      );
    }
    this.store = store;
    this.job = job;
    this.starts = unitStarts(job);
  }

  static async from(store: Store): Promise<OpenJob> {
    return new OpenJob(store, await load<Job>(store, JOB_KEY));
  }

  get unitCount(): number {
    return this.starts[this.job.cells.length];
  }

  /** Saves loading a table that the caller already holds. */
  useTable(digest: string, value: Table): void {
    this.table = { digest, value };
  }

  cellOf(unit: number): number {
    return this.starts.findLastIndex((start) => start <= unit);
  }

  async experiment(cell: number): Promise<Experiment> {
    if (this.latest?.cell === cell) return this.latest.experiment;
    const { table: digest, settings } = this.job.cells[cell];
    const table =
      this.table?.digest === digest ? this.table.value : await load<Table>(this.store, tableKey(digest));
    this.useTable(digest, table);
    this.latest = { cell, experiment: new Experiment(table, settings) };
    return this.latest.experiment;
  }

  async locate(unit: number): Promise<{ experiment: Experiment; search: number }> {
    const cell = this.cellOf(unit);
    return { experiment: await this.experiment(cell), search: unit - this.starts[cell] };
  }
}
