// A ticket's record lies beside the results, and lasts as long. Only the dispatcher writes it.
import { InputError, quote } from "../core/errors.ts";
import { digestOf } from "../job/job.ts";
import type { Store } from "../job/store.ts";
import { readDocument, writeDocument } from "./documents.ts";
import type { Order } from "./events.ts";
import { TICKETS } from "./prefixes.ts";
import type { Used } from "./usage.ts";

const FORMAT = { format: "evoprep-ticket", version: 1 };

export const TICKET = /^[0-9a-f]{1,64}$/;

export interface TicketRecord {
  order: Order;
  /** How many runs it has had, and the latest one's name. */
  runs: number;
  run: string;
  state: "queued" | "running" | "succeeded" | "failed" | "cancelled";
  error?: string;
  /** The run that began its working files. */
  begunBy?: string;
  /** The total of the runs that have ended. */
  used: Used;
}

export const ticketOf = (...parts: unknown[]): string => digestOf(parts).slice(0, 20);

/** Names sort by the time of queueing (epoch ms), so a listing of them is the queue. */
export const runName = (ticket: string, queuedAt: number): string => `${queuedAt}-${ticket}`;

export function parseRunName(run: string): { ticket: string; queuedAt: number } {
  const [queuedAt, ticket] = run.split("-");
  return { ticket, queuedAt: Number(queuedAt) };
}

export const isOpen = ({ state }: Pick<TicketRecord, "state">): boolean =>
  state === "queued" || state === "running";

export function noSuchJob(ticket: string): InputError {
  return new InputError(
    `This fleet has no job ${quote(ticket)}. Check the ticket, and --fleet STACK. A job that an earlier release left unfinished must be submitted again.`,
  );
}

export class Tickets {
  private readonly data: Store;
  private readonly prefix: string;

  constructor(data: Store, prefix: string) {
    this.data = data;
    this.prefix = prefix;
  }

  async read(ticket: string): Promise<TicketRecord | undefined> {
    return TICKET.test(ticket) ? readDocument(this.data, this.keyOf(ticket)) : undefined;
  }

  write(record: TicketRecord): Promise<void> {
    return writeDocument(this.data, this.keyOf(record.order.ticket), { ...FORMAT, ...record });
  }

  private keyOf(ticket: string): string {
    return `${this.prefix}${TICKETS}${ticket}.json`;
  }
}
