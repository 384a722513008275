import { existsSync } from "node:fs";
import { basename } from "node:path";
import { Readable } from "node:stream";
import { setTimeout } from "node:timers/promises";
import { S3Client } from "@aws-sdk/client-s3";
import { InputError } from "../core/errors.ts";
import { VERSION } from "../core/version.ts";
import { outputFormatOf } from "../formats/file-names.ts";
import type { Opener } from "../job/ingest/draft.ts";
import { type JobSpec, partJobFile } from "../job/ingest/job-file.ts";
import { withinRoom } from "../job/ingest/memory.ts";
import { markOf } from "../job/plugins.ts";
import type { Scored, ScoringOptions } from "../local/apply-file.ts";
import type { Watching } from "../local/drive.ts";
import { checkIsNew, writeNew } from "../local/files.ts";
import { type Locating, locate } from "../local/locations.ts";
import { OutputFolder } from "../local/output-folder.ts";
import { bundlePlugin } from "../local/plugins.ts";
import type { FinishedJob } from "../local/run-job.ts";
import { readModel } from "../local/stored-results.ts";
import { encodeModel, MODEL_FILE } from "../results/model.ts";
import { functionRoom } from "./capacity.ts";
import { clientSettings } from "./clients.ts";
import { equalShare, readLedger } from "./dispatch/ledger.ts";
import { Mailbox } from "./dispatch/mailbox.ts";
import { REVIEW } from "./dispatch/messages.ts";
import { writeDocument } from "./documents.ts";
import type { Order, PinnedFiles, RunChoices, StoredRequest } from "./events.ts";
import { resumeCommand } from "./faults.ts";
import { checkCostCap, checkRelease } from "./handshake.ts";
import { INPUTS, RESULTS } from "./prefixes.ts";
import { checkAhead, type Inputs, inputsOf } from "./preflight.ts";
import { type SortedStore, s3Store } from "./s3-store.ts";
import { isScoring, parseScoring, type ScoresResult, SENT_MODEL } from "./scoring.ts";
import type { FleetSettings } from "./settings.ts";
import { describeFleet } from "./stack.ts";
import { type JobStatus, StatusReader } from "./status.ts";
import { isOpen, noSuchJob, TICKET, type TicketRecord, Tickets, ticketOf } from "./tickets.ts";
import { type FleetResult, Transfers } from "./transfers.ts";
import { NOTHING_USED } from "./usage.ts";

/** Seconds between polls. They grow with the time waited, so a job's end is noticed at most about 5% late. */
const PAUSE = { share: 0.05, least: 0.1, most: 15 };
/** Long enough for the dispatcher to be given a message again, or to review its leases. */
const SECONDS_FOR_AN_ANSWER = 600;

interface Submitting extends Locating {
  /** Plug-in modules, which the fleet must have been deployed with. */
  plugins?: string[];
  /** The job's `out` is about to be written, so a folder that is taken is refused before anything runs. */
  checksOut?: boolean;
}

export interface Waiting extends Watching {
  onStatus?(status: JobStatus): void;
}

export type FleetScoring = Omit<ScoringOptions, "train" | "plugins"> &
  Waiting & { task?: "predict" | "apply"; predict?: boolean };

/** Calls `look` until it finds something, or `limit` seconds have passed. */
async function poll<Found>(
  look: () => Promise<Found | false | undefined>,
  limit: number,
  signal?: AbortSignal,
): Promise<Found> {
  for (let waited = 0; waited < limit;) {
    const found = await look();
    if (found) return found;
    const pause = Math.min(PAUSE.most, Math.max(PAUSE.least, PAUSE.share * waited));
    waited += pause;
    await setTimeout(1000 * pause, undefined, { signal });
  }
  throw new Error("The fleet's dispatcher does not answer. See its log, and the dead-letter queues.");
}

/** A deployed fleet. Jobs are named by tickets, and the same job always gets the same ticket. */
export class Fleet {
  readonly settings: FleetSettings;
  private readonly s3 = new S3Client({ ...clientSettings(), followRegionRedirects: true });
  private readonly work: SortedStore;
  private readonly mailbox: Mailbox;
  private readonly tickets: Tickets;
  private readonly transfers: Transfers;
  private readonly statuses: StatusReader;

  private constructor(settings: FleetSettings) {
    const workStore = (prefix: string): SortedStore => s3Store(this.s3, settings.workBucket, prefix);
    this.settings = settings;
    this.work = workStore("");
    this.mailbox = new Mailbox(settings.mailbox);
    this.tickets = new Tickets(s3Store(this.s3, settings.bucket, ""), settings.prefix);
    this.transfers = new Transfers(this.s3, settings);
    this.statuses = new StatusReader(settings, workStore);
  }

  static async connect(stack?: string): Promise<Fleet> {
    return new Fleet(await describeFleet(stack));
  }

  /** Starts what a job file holds, or resumes it. A job that is running or done already is left as it is. */
  async submit(given: Record<string, unknown>, submitting: Submitting = {}): Promise<string> {
    const { spec, host, out, costCap } = partJobFile(given);
    this.checkRun({ costCap });
    const inputs = await inputsOf(spec, this.transfers, submitting);
    const choices = { shards: host.shards, timeLimit: host.timeLimit, costCap };
    return this.submitRequest({ spec, inputs, plugins: submitting.plugins }, choices, async () => {
      if (isScoring(spec)) parseScoring(spec, false);
      const id = isScoring(spec) ? undefined : await checkAhead(spec, this.settings, submitting);
      if (out && submitting.checksOut)
        await new OutputFolder(locate(out, submitting), id ?? "").finishedResult();
    });
  }

  /** Submits a job, waits for it and downloads its results. */
  async run(
    given: Record<string, unknown>,
    running: Submitting & Waiting = {},
  ): Promise<FinishedJob<FleetResult>> {
    const ticket = await this.submit(given, { ...running, checksOut: true });
    await this.wait(ticket, running);
    const { out } = partJobFile(given);
    return this.download(ticket, out && locate(out, running));
  }

  /** Writes `file` to the new file `out`, with predictions. `result` is a finished job's ticket, or a result on this machine. */
  async score(
    result: string,
    file: string,
    out: string,
    { onStatus, onProgress, signal, ...options }: FleetScoring = {},
  ): Promise<Scored> {
    this.checkRun({});
    checkIsNew(out);
    const isHere = existsSync(result) || !TICKET.test(result);
    const given = { task: "predict", ...options, data: file, format: outputFormatOf(basename(out)) };
    const spec = parseScoring(isHere ? given : { ...given, result }, isHere);
    const inputs: Inputs = [[file, await this.transfers.inputOf(file, {})]];
    if (isHere) {
      const bytes = encodeModel(await readModel(result));
      inputs.push([
        SENT_MODEL,
        await this.transfers.inputFrom({ name: MODEL_FILE, open: () => Readable.from([bytes]) }),
      ]);
    }
    const ticket = await this.submitRequest(
      { spec, inputs },
      {},
      async () => void (isHere || (await this.resultsOf(result))),
    );
    await this.wait(ticket, { onStatus, onProgress, signal });
    const results = await this.resultsOf(ticket);
    const { files, unseen } = await this.transfers.resultIn<ScoresResult>(results);
    await writeNew(out, this.transfers.contentOf(results + files[0]));
    return { unseen };
  }

  /** Goes on with a job that failed, was cancelled or reached its cost cap, and gives it a new cap. */
  async resume(ticket: string, choices: RunChoices = {}): Promise<void> {
    const { host, costCap } = partJobFile({ ...choices });
    this.checkRun({ costCap });
    const record = await this.recordOf(ticket);
    if (await this.isOpenOrDone(record)) return;
    const { order } = record;
    if (order.release !== undefined && order.release !== VERSION)
      throw new InputError(
        `This job was started by evoprep ${order.release}, but this is ${VERSION}. Submit it again.`,
      );
    await this.queue({ ...order, ...host, costCap: costCap ?? order.costCap }, record);
  }

  async status(ticket: string): Promise<JobStatus> {
    return this.statuses.statusOf(await this.recordOf(ticket));
  }

  /** Waits for the job to end, and throws unless it succeeded. Aborting the signal leaves it running. */
  async wait(ticket: string, { onStatus, onProgress, signal }: Waiting = {}): Promise<void> {
    const look = async (): Promise<TicketRecord | undefined> => {
      const record = await this.recordOf(ticket);
      if (!isOpen(record)) return record;
      const status = (onStatus || onProgress) && (await this.statuses.statusOf(record));
      if (status) onStatus?.(status);
      if (status?.progress) onProgress?.(status.progress);
      return undefined;
    };
    const { state, error } = await poll(look, Infinity, signal);
    if (state === "failed") throw new Error(`Job ${ticket} failed. ${error}`);
    if (state === "cancelled")
      throw new Error(`Job ${ticket} was cancelled. To go on: ${resumeCommand(ticket, this.settings.stack)}`);
  }

  async download<Result extends FleetResult | ScoresResult = FleetResult>(
    ticket: string,
    out?: string,
  ): Promise<FinishedJob<Result>> {
    return this.transfers.fetch(await this.resultsOf(ticket), out);
  }

  /** Stops a job and keeps its work. Returns whether there was anything to stop. */
  async cancel(ticket: string): Promise<boolean> {
    const before = await this.recordOf(ticket);
    if (!isOpen(before)) return false;
    await this.mailbox.send({ cancel: ticket });
    const ended = await this.waitForRecord(ticket, (record) => record.runs > before.runs || !isOpen(record));
    return ended.state !== "succeeded";
  }

  /** The functions that a job would get if it started now, and the fleet's. */
  async share(): Promise<{ functions: number; of: number }> {
    if (!(await readLedger(this.work))) await this.mailbox.send({ "detail-type": REVIEW });
    const ledger = await poll(() => readLedger(this.work), SECONDS_FOR_AN_ANSWER);
    return { functions: equalShare(ledger, 1, this.settings), of: ledger.functions };
  }

  /** Opens paths and s3:// addresses on this machine. */
  opener(locating: Locating): Opener {
    return async (name) =>
      withinRoom(await this.transfers.open(name, locating), functionRoom(this.settings.memory));
  }

  private checkRun({ costCap = this.settings.costCap }: RunChoices): void {
    checkRelease(VERSION, this.settings.release);
    checkCostCap(costCap, this.settings);
  }

  /** Checks, uploads and queues a request, unless its job is queued, running or done already. */
  private async submitRequest(
    { spec, inputs, plugins = [] }: { spec: JobSpec; inputs: Inputs; plugins?: string[] },
    choices: RunChoices,
    check: () => Promise<void>,
  ): Promise<string> {
    const files: PinnedFiles = inputs.map(([name, input]) => [name, "place" in input ? input.place : input]);
    const request: StoredRequest = {
      spec,
      files,
      plugins: plugins.map((file) => markOf(bundlePlugin(file))),
    };
    // The order of a sweep's axes numbers its cells, and the digest's own encoding would sort them.
    const ticket = ticketOf(request, Object.keys(spec.sweep ?? {}), this.settings.plugins, VERSION);
    const record = await this.findRecord(ticket);
    if (record && (await this.isOpenOrDone(record))) return ticket;
    await check();
    for (const [, input] of inputs) if ("place" in input) await this.transfers.send(input);
    const key = `${INPUTS}requests/${ticket}`;
    await writeDocument(this.work, key, request);
    await this.queue({ ...this.orderOf(ticket), release: VERSION, request: key, ...choices }, record);
    return ticket;
  }

  private async isOpenOrDone(record: TicketRecord): Promise<boolean> {
    return isOpen(record) || (record.state === "succeeded" && this.transfers.hasResult(record.order.results));
  }

  private async queue(order: Order, earlier: TicketRecord | undefined): Promise<void> {
    const runs = (earlier?.runs ?? 0) + 1;
    await this.mailbox.send({ submit: { order, runs } });
    await this.waitForRecord(order.ticket, (record) => record.runs >= runs);
  }

  private waitForRecord(ticket: string, isAnswer: (record: TicketRecord) => boolean): Promise<TicketRecord> {
    return poll(async () => {
      const record = await this.tickets.read(ticket);
      return record && isAnswer(record) && record;
    }, SECONDS_FOR_AN_ANSWER);
  }

  private orderOf(ticket: string): Order {
    return { ticket, results: `${this.settings.prefix}${RESULTS}${ticket}/` };
  }

  /** A job whose record was deleted still counts as succeeded while its results are there. */
  private async findRecord(ticket: string): Promise<TicketRecord | undefined> {
    const record = await this.tickets.read(ticket);
    const order = this.orderOf(ticket);
    if (record || !TICKET.test(ticket) || !(await this.transfers.hasResult(order.results))) return record;
    return { order, runs: 0, run: ticket, state: "succeeded", used: NOTHING_USED };
  }

  private async recordOf(ticket: string): Promise<TicketRecord> {
    const record = await this.findRecord(ticket);
    if (!record) throw noSuchJob(ticket);
    return record;
  }

  private async resultsOf(ticket: string): Promise<string> {
    const { state, order } = await this.recordOf(ticket);
    if (state !== "succeeded")
      throw new InputError(`Job ${ticket} has no results. See: evoprep status ${ticket}`);
    return order.results;
  }
}
