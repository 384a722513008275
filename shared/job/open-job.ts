import pMap from "p-map";
import type { Searches } from "../core/chain/task-search.ts";
import { InputError, quote } from "../core/errors.ts";
import { Experiment } from "../core/experiment/experiment.ts";
import type { Outcome, Searching, Unit } from "../core/methods/method.ts";
import type { Table } from "../core/table/table.ts";
import { VERSION } from "../core/version.ts";
import { designOf, type Job, searchesOf } from "./job.ts";
import { JOB_KEY, outcomeKey, tableKey } from "./keys.ts";
import { missingPlugin } from "./plugins.ts";
import { load, REQUESTS_AT_ONCE, type Store } from "./store.ts";
import { DEFAULT_TIME_LIMIT, withinTimeLimit } from "./time-limit.ts";
import { Units } from "./units.ts";

/** A job as a step sees it. A warm worker keeps it, with the latest table and its prepared folds. */
export class OpenJob {
  readonly store: Store;
  readonly job: Job;
  readonly units: Units;
  readonly searches: Searches;
  /** Seconds after which a generation counts as stuck. A host may change it. */
  timeLimit: number | undefined;
  private table?: { digest: string; value: Promise<Table> };
  private latestCell?: { cell: number; experiment: Experiment };
  /** The units of one stage and one outer fold all need the same outcomes. */
  private latestNeeds?: { key: string; outcomes: Outcome[][] };
  private latestUnit?: { number: number; unit: Unit };
  private paused?: { key: string; search: Searching };

  constructor(store: Store, job: Job, searches: Searches) {
    if (job.release !== VERSION) {
      throw new InputError(
        `This job was started by evoprep ${job.release}, but this is ${VERSION}. Start it afresh.`,
      );
    }
    const missing = missingPlugin(job.plugins);
    if (missing)
      throw new InputError(`The plug-in ${quote(missing.name)} changed under this job. Start it afresh.`);
    this.timeLimit = job.plugins.length > 0 ? DEFAULT_TIME_LIMIT : undefined;
    this.store = store;
    this.job = job;
    this.units = new Units(job, searches);
    this.searches = searches;
  }

  static async from(store: Store): Promise<OpenJob> {
    const job = await load<Job>(store, JOB_KEY);
    return new OpenJob(store, job, await searchesOf(job));
  }

  /** Saves loading a table that the caller already holds. */
  useTable(digest: string, value: Table): void {
    this.table = { digest, value: Promise.resolve(value) };
  }

  /** Drops all that is kept warm, which an error may have left half made. */
  forget(): void {
    this.table = this.latestCell = this.latestUnit = this.latestNeeds = this.paused = undefined;
  }

  /** If this worker goes on with the search, it need not load the checkpoint that it has just stored. */
  keepPaused(checkpointKey: string, search: Searching): void {
    this.paused = { key: checkpointKey, search };
  }

  takePaused(checkpointKey: string): Searching | undefined {
    const { paused } = this;
    this.paused = undefined;
    return paused?.key === checkpointKey ? paused.search : undefined;
  }

  /** Runs code that may be a plug-in's, for a slice of time or until the time limit ends it. */
  compute<Value>(work: () => Value, sliceSeconds = 0): Value {
    try {
      return withinTimeLimit(work, this.timeLimit, sliceSeconds);
    } catch (error) {
      this.forget();
      throw error;
    }
  }

  async experiment(cell: number): Promise<Experiment> {
    if (this.latestCell?.cell === cell) return this.latestCell.experiment;
    const { table: digest, test } = this.job.cells[cell];
    if (this.table?.digest !== digest) this.table = { digest, value: load(this.store, tableKey(digest)) };
    const table = await this.table.value.catch((error) => {
      this.forget();
      throw error;
    });
    const testTable = test === undefined ? undefined : await load<Table>(this.store, tableKey(test));
    const experiment = new Experiment(designOf(this.job.cells[cell], this.searches), table, testTable);
    this.latestCell = { cell, experiment };
    return experiment;
  }

  /** It fails if any outcome is missing. */
  outcomes(units: Iterable<number>): Promise<Outcome[]> {
    return pMap(units, (unit) => load<Outcome>(this.store, outcomeKey(unit)), {
      concurrency: REQUESTS_AT_ONCE,
    });
  }

  async unit(number: number): Promise<Unit> {
    if (this.latestUnit?.number === number) return this.latestUnit.unit;
    const { cell, stage, start } = this.units.spanOf(number);
    const experiment = await this.experiment(cell);
    const place = { stage, index: number - start };
    const spans = this.units.ofCell[cell];
    const needs = experiment
      .needs(place)
      .map((places) => places.map(({ stage, index }) => spans[stage].start + index));
    const key = String(needs);
    const needed =
      this.latestNeeds?.key === key
        ? this.latestNeeds.outcomes
        : await Promise.all(needs.map((units) => this.outcomes(units)));
    this.latestNeeds = { key, outcomes: needed };
    const unit = this.compute(() => experiment.unit(place, needed));
    this.latestUnit = { number, unit };
    return unit;
  }
}
