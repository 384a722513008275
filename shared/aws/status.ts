// A job's status is read from the buckets alone, because Step Functions allows only a few requests a second.
import { VERSION } from "../core/version.ts";
import { type Job, searchesOf } from "../job/job.ts";
import { JOB_KEY } from "../job/keys.ts";
import { type JobProgress, progressOf, survey } from "../job/plan/survey.ts";
import { load } from "../job/store.ts";
import { Units } from "../job/units.ts";
import { leaseOf, QUEUE, readLedger } from "./dispatch/ledger.ts";
import { MOST_LISTED, type SortedStore } from "./s3-store.ts";
import type { FleetSettings } from "./settings.ts";
import { readSpending } from "./spending.ts";
import type { TicketRecord } from "./tickets.ts";
import { type Bill, billOf, totalUsed } from "./usage.ts";

export interface JobStatus {
  ticket: string;
  state: TicketRecord["state"];
  /** An s3:// address. */
  results: string;
  /** While it is queued: the jobs before it, up to 1,000, and whether they wait for the next day's cap. */
  queue?: { ahead: number; isCapped: boolean };
  /** While it runs: the functions that it may use at once, and the fleet's. */
  share?: { functions: number; of: number };
  progress?: JobProgress;
  /** As of the end of the latest round. */
  used?: Bill;
  error?: string;
}

export class StatusReader {
  private readonly settings: FleetSettings;
  private readonly workStore: (prefix: string) => SortedStore;
  private watched?: { folder: string; job: Job; units: Units };

  constructor(settings: FleetSettings, workStore: (prefix: string) => SortedStore) {
    this.settings = settings;
    this.workStore = workStore;
  }

  async statusOf({ order, run, state, error, used }: TicketRecord): Promise<JobStatus> {
    const work = this.workStore("");
    const [ledger, spending, queued] = await Promise.all([
      readLedger(work),
      readSpending(work, run),
      state === "queued" ? work.first(QUEUE, MOST_LISTED) : undefined,
    ]);
    const lease = state === "running" ? leaseOf(ledger, run) : undefined;
    const total = totalUsed([used, (state === "running" && spending?.used) || {}]);
    return {
      ticket: order.ticket,
      state,
      results: `s3://${this.settings.bucket}/${order.results}`,
      queue: queued && {
        ahead: queued.filter((other) => other < run).length,
        isCapped: Boolean(ledger?.isCapped),
      },
      share: ledger && lease && { functions: lease.share, of: ledger.functions },
      progress: spending?.job ? await this.progressIn(spending.job) : undefined,
      used: total.invocations > 0 ? billOf(total, this.settings.memory) : undefined,
      error,
    };
  }

  /** Absent once its working files have expired, or if they are another release's. */
  private async progressIn(folder: string): Promise<JobProgress | undefined> {
    const store = this.workStore(`${folder}/`);
    if (this.watched?.folder !== folder) {
      const job = (await store.get(JOB_KEY)) && (await load<Job>(store, JOB_KEY));
      if (job?.release !== VERSION) return undefined;
      this.watched = { folder, job, units: new Units(job, await searchesOf(job)) };
    }
    const { job, units } = this.watched;
    const { unfinished, latest } = await survey(store, units);
    const populationOf = (unit: number): number => job.cells[units.spanOf(unit).cell].steps[0].population;
    return progressOf(units, unfinished, (unit) => (latest.get(unit) ?? 0) * populationOf(unit));
  }
}
