// Starts every run, and records its end. If a call dies, its messages are delivered again, so every write is safe to
// repeat. The ledger is saved after ended runs are recorded, and before new ones are started.
import pMap from "p-map";
import { REQUESTS_AT_ONCE, type Store } from "../../job/store.ts";
import { writeDocument } from "../documents.ts";
import type { Order } from "../events.ts";
import { explain, goOnWith, resumeCommand } from "../faults.ts";
import { DAY, DAYS_A_RUN, DAYS_IN_QUEUE } from "../lifetimes.ts";
import { ERROR_FILE, JOBS, RESULTS } from "../prefixes.ts";
import { MOST_LISTED, type SortedStore } from "../s3-store.ts";
import type { FleetSettings } from "../settings.ts";
import { mostSpent, readSpending } from "../spending.ts";
import { isOpen, parseRunName, runName, TICKET, type TicketRecord, Tickets } from "../tickets.ts";
import { NOTHING_USED, totalUsed } from "../usage.ts";
import type { Account } from "./account.ts";
import {
  allocate,
  functionsFor,
  LEDGER_KEY,
  type Ledger,
  leaseOf,
  placesIn,
  QUEUE,
  readLedger,
} from "./ledger.ts";
import { type Execution, type Message, REVIEW, STATUS_CHANGE } from "./messages.ts";
import { pruneVersions } from "./versions.ts";

/** An S3 key may have 1,024 bytes. This leaves room for a file's name. */
const LONGEST_RESULTS = 960;

interface Delivery {
  message: Message;
  /** Epoch ms. */
  sentAt: number;
}

type Ending = Pick<TicketRecord, "state" | "error">;

function endingOf({ name, status, error, cause }: Execution, stack: string): Ending {
  if (status === "SUCCEEDED") return { state: "succeeded" };
  if (status === "ABORTED") return { state: "cancelled" };
  return {
    state: "failed",
    error:
      status === "TIMED_OUT"
        ? `The job has had the ${DAYS_A_RUN} days of one run. ${goOnWith(parseRunName(name).ticket, stack)}`
        : explain({ Error: error ?? status, Cause: cause ?? undefined }),
  };
}

export class Dispatcher {
  private readonly settings: FleetSettings;
  private readonly work: SortedStore;
  private readonly data: Store;
  private readonly account: Account;
  private readonly tickets: Tickets;

  constructor(settings: FleetSettings, services: { work: SortedStore; data: Store; account: Account }) {
    this.settings = settings;
    this.work = services.work;
    this.data = services.data;
    this.account = services.account;
    this.tickets = new Tickets(services.data, settings.prefix);
  }

  async receive(deliveries: Delivery[]): Promise<void> {
    const stored = await readLedger(this.work);
    const day = new Date(Date.now()).toISOString().slice(0, 10);
    const ledger: Ledger = {
      functions: 1,
      leases: [],
      ...stored,
      day,
      spent: stored?.day === day ? stored.spent : 0,
    };
    // An earlier call may have died between saving a lease and starting its run.
    if (ledger.leases.length > 0)
      await this.launch(ledger, await this.work.first(QUEUE, ledger.leases.length));
    // Of one ticket's submissions, the first for its latest run is queued. The map keeps the last of each key.
    const runsOf = ({ message }: Delivery): number => message.submit?.runs ?? 0;
    const ordered = deliveries.toReversed().sort((a, b) => runsOf(a) - runsOf(b));
    const byTicket = new Map(ordered.map((each) => [each.message.submit?.order?.ticket, each]));
    await pMap(
      byTicket.values(),
      ({ message: { submit }, sentAt }) => submit && this.enqueue(submit, sentAt),
    );
    for (const { message } of deliveries) await this.handle(ledger, message);
    const reviews = !stored || deliveries.some(({ message }) => message["detail-type"] === REVIEW);
    if (reviews) await this.review(ledger);
    const waiting = await this.waiting(placesIn(ledger, this.settings));
    allocate(ledger, waiting, this.settings);
    await writeDocument(this.work, LEDGER_KEY, ledger);
    await this.launch(
      ledger,
      waiting.map(({ run }) => run),
    );
  }

  /** The order's error file must be writable, or failing it would block the queue. */
  private isValid({ ticket, results }: Partial<Order> = {}): boolean {
    return (
      TICKET.test(String(ticket)) &&
      String(results).startsWith(this.settings.prefix + RESULTS) &&
      String(results).endsWith(`/${ticket}/`) &&
      Buffer.byteLength(String(results)) <= LONGEST_RESULTS
    );
  }

  private async enqueue({ order, runs }: NonNullable<Message["submit"]>, sentAt: number): Promise<void> {
    if (!this.isValid(order)) return console.error({ event: "ignored", order });
    const earlier = await this.tickets.read(order.ticket);
    if (earlier && (isOpen(earlier) || earlier.runs >= runs)) return;
    const run = runName(order.ticket, sentAt);
    await this.work.put(`${QUEUE}/${run}`, new Uint8Array());
    const { used = NOTHING_USED, begunBy } = earlier ?? {};
    await this.tickets.write({ order, runs, run, state: "queued", used, begunBy });
  }

  private async handle(ledger: Ledger, { cancel, narrowed, detail, ...message }: Message): Promise<void> {
    if (detail && message["detail-type"] === STATUS_CHANGE) await this.settle(ledger, detail);
    const lease = narrowed && leaseOf(ledger, narrowed.run);
    if (lease && lease.revision === narrowed.revision) lease.held = lease.share;
    const record = cancel && (await this.tickets.read(cancel));
    if (!record) return;
    if (record.state === "running") await this.account.stop(record.run);
    if (record.state === "queued") await this.close(record, { state: "cancelled" });
  }

  private async review(ledger: Ledger): Promise<void> {
    ledger.functions = functionsFor(this.settings, await this.account.concurrency());
    for (const { run } of [...ledger.leases]) {
      const execution = await this.account.describe(run);
      if (execution) await this.settle(ledger, execution);
    }
    const queued = await this.work.first(QUEUE, MOST_LISTED);
    const expired = queued.filter((run) => Date.now() - parseRunName(run).queuedAt > DAYS_IN_QUEUE * DAY);
    await pMap(expired, (run) => this.expire(run), { concurrency: REQUESTS_AT_ONCE });
    await pruneVersions(ledger, this.account);
  }

  private async expire(run: string): Promise<void> {
    const record = await this.queuedAs(run);
    const cause = `The job waited ${DAYS_IN_QUEUE} days for its turn, or for the fleet's "dailyCap".`;
    const error = `${cause} To queue again: ${resumeCommand(parseRunName(run).ticket, this.settings.stack)}`;
    if (record) await this.close(record, { state: "failed", error });
  }

  private async settle(ledger: Ledger, execution: Execution): Promise<void> {
    const lease = leaseOf(ledger, execution.name);
    if (!lease || execution.status === "RUNNING") return;
    const [record, spending] = await Promise.all([
      this.tickets.read(parseRunName(lease.run).ticket),
      readSpending(this.work, lease.run),
    ]);
    if (record?.run === lease.run && isOpen(record))
      await this.close(
        { ...record, used: totalUsed([record.used, spending?.used ?? {}]) },
        endingOf(execution, this.settings.stack),
      );
    ledger.spent += mostSpent(spending, this.settings.memory);
    ledger.leases = ledger.leases.filter((other) => other !== lease);
  }

  /** Unless the job succeeded, an error file in its results folder says why it ended. */
  private async close(record: TicketRecord, ending: Ending): Promise<void> {
    const { ticket, results } = record.order;
    const text = ending.error ? `Job ${ticket} failed. ${ending.error}\n` : `Job ${ticket} was cancelled.\n`;
    if (ending.state !== "succeeded") await this.data.put(results + ERROR_FILE, Buffer.from(text));
    await this.tickets.write({ ...record, ...ending });
    if (record.state === "queued") await this.work.remove(`${QUEUE}/${record.run}`);
    console.log({ event: ending.state, ticket, error: ending.error });
  }

  /** The record of a queued run. If the ticket no longer waits for this run, the run is dropped from the queue. */
  private async queuedAs(run: string): Promise<TicketRecord | undefined> {
    const record = await this.tickets.read(parseRunName(run).ticket);
    if (record?.run === run && record.state === "queued") return record;
    return void (await this.work.remove(`${QUEUE}/${run}`));
  }

  private async waiting(most: number): Promise<{ run: string; costCap: number }[]> {
    const runs = most > 0 ? await this.work.first(QUEUE, most) : [];
    const records = (await pMap(runs, (run) => this.queuedAs(run))).filter((record) => record !== undefined);
    if (records.length < runs.length) return this.waiting(most);
    const { costCap } = this.settings;
    return records.map(({ run, order }) => ({
      run,
      costCap: Number(order.costCap) > 0 ? Math.min(Number(order.costCap), costCap) : costCap,
    }));
  }

  /** Starts those of `runs` that have a lease. */
  private async launch(ledger: Ledger, runs: string[]): Promise<void> {
    const leases = runs.flatMap((run) => leaseOf(ledger, run) ?? []);
    await pMap(leases, async ({ run, costCap, since }) => {
      const record = await this.tickets.read(parseRunName(run).ticket);
      if (record?.run === run && isOpen(record)) {
        // An earlier run's working files are reused only if they cannot expire during this one.
        const { begunBy: earlier = run, order, used: usedBefore } = record;
        const begunBy =
          since - parseRunName(earlier).queuedAt < this.settings.retention * DAY ? earlier : run;
        await this.tickets.write({ ...record, state: "running", begunBy });
        await this.account.start({
          ...order,
          run,
          folder: JOBS + begunBy,
          allowance: costCap,
          used: {},
          usedBefore,
        });
      }
      await this.work.remove(`${QUEUE}/${run}`);
    });
  }
}
