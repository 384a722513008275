import { setTimeout } from "node:timers/promises";
import { S3Client } from "@aws-sdk/client-s3";
import { InputError, ifBadInput, quote } from "../core/errors.ts";
import { VERSION } from "../core/version.ts";
import { originsBeside } from "../formats/origins-file.ts";
import { unseal } from "../job/checksum.ts";
import type { Opener } from "../job/ingest/draft.ts";
import { filesOf, type JobSpec, partJobFile } from "../job/ingest/job-file.ts";
import { parseRequest } from "../job/ingest/request.ts";
import type { Job } from "../job/job.ts";
import { searchesOf } from "../job/job.ts";
import { JOB_KEY } from "../job/keys.ts";
import { type JobProgress, progressOf, survey } from "../job/plan/survey.ts";
import { markOf } from "../job/plugins.ts";
import { load, type Store, save } from "../job/store.ts";
import { Units } from "../job/units.ts";
import type { Watching } from "../local/drive.ts";
import type { Locating } from "../local/locations.ts";
import { locate } from "../local/locations.ts";
import { bundlePlugin } from "../local/plugins.ts";
import type { FinishedJob } from "../local/run-job.ts";
import { PATIENT } from "./clients.ts";
import {
  type Order,
  type PinnedFiles,
  type RunChoices,
  STATE_KEY,
  type StoredRequest,
  type TicketState,
} from "./events.ts";
import { explain } from "./faults.ts";
import { checkCostCap, checkRelease } from "./handshake.ts";
import { ticketOf } from "./inbox.ts";
import { INPUTS, RESULTS } from "./prefixes.ts";
import { type Run, Runs } from "./runs.ts";
import { s3Store } from "./s3-store.ts";
import type { FleetOutput } from "./settings.ts";
import { describeFleet } from "./stack.ts";
import { type FleetResult, Transfers } from "./transfers.ts";
import { type Bill, billOf } from "./usage.ts";

/** Seconds between looks at a job: a share of the wait so far, which is about how late its end is noticed. */
const PAUSE = { share: 0.05, least: 0.1, most: 15 };
/** A new execution can take a moment to be found. */
const LOOKS_FOR_A_NEW_RUN = 5;

export interface JobStatus {
  ticket: string;
  /** A job is queued until its table has been read. */
  state: "queued" | "running" | "succeeded" | "failed" | "cancelled";
  /** An s3:// address. */
  results: string;
  progress?: JobProgress;
  /** As of the end of the latest round. */
  used?: Bill;
  error?: string;
}

export interface Submitting extends Locating {
  /** Plug-in modules, which the fleet must have been deployed with. */
  plugins?: string[];
}

/** A deployed fleet. Jobs are named by tickets, and the same job always gets the same ticket. */
export class Fleet {
  readonly settings: FleetOutput;
  private readonly s3 = new S3Client({ ...PATIENT, followRegionRedirects: true });
  private readonly runs: Runs;
  private readonly transfers: Transfers;
  private watched?: { folder: string; job: Job; units: Units };

  private constructor(settings: FleetOutput) {
    this.settings = settings;
    this.runs = new Runs(settings.stateMachine);
    this.transfers = new Transfers(this.s3, settings);
  }

  static async connect(stack?: string): Promise<Fleet> {
    return new Fleet(await describeFleet(stack));
  }

  /** Starts what a job file holds, or resumes it. If it is running or done already, that run stands. */
  async submit(given: Record<string, unknown>, submitting: Submitting = {}): Promise<string> {
    const { bucket, prefix, plugins: deployed } = this.settings;
    const { spec, host, costCap } = partJobFile(given);
    this.checkRun({ costCap });
    const { data, test, sweep, ...options } = spec;
    // Names that a deployed plug-in adds are known only there.
    if (!sweep && !deployed) parseRequest(options);
    const plugins = (submitting.plugins ?? []).map((file) => markOf(bundlePlugin(file)));
    const request: StoredRequest = { spec, files: await this.sendFiles(spec, submitting), plugins };
    // The order of a sweep's axes numbers its cells, and the store's own encoding would sort them.
    const ticket = ticketOf(request, Object.keys(sweep ?? {}), deployed, VERSION);
    const key = `${prefix}${INPUTS}requests/${ticket}`;
    await save(s3Store(this.s3, bucket, ""), key, JSON.stringify(request));
    const order = { ticket, results: `${prefix}${RESULTS}${ticket}/`, release: VERSION, request: key };
    await this.startAfter(await this.runs.latest(ticket), {
      ...order,
      shards: host.shards,
      timeLimit: host.timeLimit,
      costCap,
    });
    return ticket;
  }

  /** Submits a job, waits for it and downloads its results. */
  async run(
    given: Record<string, unknown>,
    running: Submitting & Watching = {},
  ): Promise<FinishedJob<FleetResult>> {
    const ticket = await this.submit(given, running);
    await this.wait(ticket, running);
    const { out } = partJobFile(given);
    return this.download(ticket, out && locate(out, running));
  }

  /** Goes on with a job that failed, was cancelled or reached its cost cap, and gives it a new cap. */
  async resume(ticket: string, choices: RunChoices = {}): Promise<void> {
    const { host, costCap } = partJobFile({ ...choices });
    this.checkRun({ costCap });
    const latest = await this.latestRun(ticket);
    await this.startAfter(latest, { ...latest.order, ...host, costCap: costCap ?? latest.order.costCap });
  }

  async status(ticket: string): Promise<JobStatus> {
    const { status, order, error = "", cause } = await this.latestRun(ticket);
    const found = await this.workStore(ticket).get(STATE_KEY);
    const saved =
      found && this.settings.release === VERSION ? unseal<TicketState>(found, "The job's state") : undefined;
    const states: Record<string, JobStatus["state"]> = {
      RUNNING: found ? "running" : "queued",
      SUCCEEDED: "succeeded",
      ABORTED: "cancelled",
    };
    const state = states[String(status)] ?? "failed";
    return {
      ticket,
      state,
      results: `s3://${this.settings.bucket}/${order.results}`,
      progress: saved && state !== "succeeded" ? await this.progressIn(saved.job) : undefined,
      used: saved && billOf(saved.used, this.settings.memory),
      error: state === "failed" ? explain({ Error: error, Cause: cause }) : undefined,
    };
  }

  /** Until the job has succeeded. Aborting the signal leaves it running. */
  async wait(ticket: string, { onProgress, signal }: Watching = {}): Promise<void> {
    for (let waited = 0; ; ) {
      const { state, progress, error } = await this.status(ticket);
      if (state === "succeeded") return;
      if (state === "failed") throw new Error(`Job ${ticket} failed. ${error}`);
      if (state === "cancelled")
        throw new Error(`Job ${ticket} was cancelled. To go on: evoprep resume ${ticket}`);
      if (progress) onProgress?.(progress);
      const pause = Math.min(PAUSE.most, Math.max(PAUSE.least, PAUSE.share * waited));
      waited += pause;
      await setTimeout(1000 * pause, undefined, { signal });
    }
  }

  async download(ticket: string, out?: string): Promise<FinishedJob<FleetResult>> {
    const { status, order } = await this.latestRun(ticket);
    if (status !== "SUCCEEDED")
      throw new InputError(`Job ${ticket} has no results. See: evoprep status ${ticket}`);
    return this.transfers.fetch(order.results, out);
  }

  /** Whether there was anything to stop. The job's work is kept. */
  async cancel(ticket: string): Promise<boolean> {
    const latest = await this.latestRun(ticket);
    if (latest.status === "RUNNING") await this.runs.stop(latest);
    return latest.status === "RUNNING";
  }

  /** Opens paths and s3:// addresses on this machine. */
  opener(locating: Locating): Opener {
    return (name) => this.transfers.open(name, locating);
  }

  private checkRun({ costCap = this.settings.costCap }: RunChoices): void {
    checkRelease(VERSION, this.settings.release);
    checkCostCap(costCap, this.settings);
  }

  private async sendFiles(spec: JobSpec, locating: Locating): Promise<PinnedFiles> {
    const files: PinnedFiles = [];
    for (const name of filesOf(spec)) {
      const file = await this.transfers.send(name, locating).catch((error) => {
        if (!spec.sweep || !(error instanceof InputError)) throw error;
        return { error: error.message };
      });
      files.push([name, file]);
      const beside = originsBeside(name);
      const origins = beside && (await this.transfers.send(beside, locating).catch(ifBadInput));
      if (origins) files.push([beside, origins]);
    }
    return files;
  }

  private async startAfter(latest: Run | undefined, order: Order): Promise<void> {
    if (latest?.status === "RUNNING") return;
    if (latest?.status === "SUCCEEDED" && (await this.transfers.hasResult(order.results))) return;
    const number = (latest?.number ?? 0) + 1;
    await this.runs.start(order, number);
    for (
      let look = 1;
      look < LOOKS_FOR_A_NEW_RUN && !(await this.runs.describe(order.ticket, number));
      look++
    ) {
      await setTimeout(500 * look);
    }
  }

  private async latestRun(ticket: string): Promise<Run> {
    const latest = /^[0-9a-f]{1,64}$/.test(ticket) && (await this.runs.latest(ticket));
    if (!latest)
      throw new InputError(`This fleet has no job ${quote(ticket)}. Check the ticket, and --fleet STACK.`);
    return latest;
  }

  private workStore(folder: string): Store {
    return s3Store(this.s3, this.settings.workBucket, `${folder}/`);
  }

  private async progressIn(folder: string): Promise<JobProgress> {
    const store = this.workStore(folder);
    if (this.watched?.folder !== folder) {
      const job = await load<Job>(store, JOB_KEY);
      this.watched = { folder, job, units: new Units(job, await searchesOf(job)) };
    }
    const { job, units } = this.watched;
    const { unfinished, latest } = await survey(store, units);
    const populationOf = (unit: number): number => job.cells[units.spanOf(unit).cell].steps[0].population;
    return progressOf(units, unfinished, (unit) => (latest.get(unit) ?? 0) * populationOf(unit));
  }
}
