// The dispatcher's record of the fleet's concurrency and the day's spending. Each running job has a lease on some of both.
import { sum } from "../../core/numeric/arrays.ts";
import type { Store } from "../../job/store.ts";
import { readDocument } from "../documents.ts";
import type { LeaseSnapshot } from "../events.ts";
import { DISPATCH } from "../prefixes.ts";
import type { Limits } from "../settings.ts";

export const LEDGER_KEY = `${DISPATCH}ledger`;
export const QUEUE = `${DISPATCH}queue`;

/** The function that passes uploads on runs this many at once, which is the least that SQS allows. */
export const STARTERS = 2;
const DISPATCHERS = 1;
/** The rest of the account's concurrency is left for its other functions. */
const SHARE_OF_ACCOUNT = 0.9;

interface Lease {
  run: string;
  costCap: number;
  /** Epoch ms. */
  since: number;
  /** The functions that its next round may use. */
  share: number;
  /** The most functions that it may still be using. When its share is lowered, this follows once the job confirms. */
  held: number;
  /** Counts the changes of its share. */
  revision: number;
}

export interface Ledger {
  /** The functions that all jobs together may run at once. */
  functions: number;
  /** A date in UTC. */
  day: string;
  /** Dollars, by the runs that ended on that day. */
  spent: number;
  leases: Lease[];
  /** The daily cap keeps the first job in the queue waiting. */
  isCapped?: boolean;
  deployment?: { versions: string[]; since: number; isPruned?: boolean };
}

export const readLedger = (work: Store): Promise<Ledger | undefined> => readDocument(work, LEDGER_KEY);

export const leaseOf = (ledger: Ledger | undefined, run: string): Lease | undefined =>
  ledger?.leases.find((lease) => lease.run === run);

export function functionsFor({ concurrency }: Pick<Limits, "concurrency">, accountLimit = Infinity): number {
  return Math.max(
    1,
    Math.min(concurrency, Math.floor(SHARE_OF_ACCOUNT * accountLimit) - STARTERS - DISPATCHERS),
  );
}

/** How many more jobs could run. */
export function placesIn({ functions, leases }: Ledger, { jobsAtOnce }: Limits): number {
  return Math.max(0, Math.min(jobsAtOnce, functions) - leases.length);
}

/** Each job's functions, when `more` jobs join those that run. */
export function equalShare(ledger: Ledger, more: number, limits: Limits): number {
  const jobs = ledger.leases.length + Math.min(more, placesIn(ledger, limits));
  return Math.max(1, Math.floor(ledger.functions / Math.max(1, jobs)));
}

/** Gives leases to as many of `waiting` as there is room and money for, in order, and evens out the shares. */
export function allocate(ledger: Ledger, waiting: Pick<Lease, "run" | "costCap">[], limits: Limits): void {
  const { leases } = ledger;
  const placed = waiting.slice(0, placesIn(ledger, limits));
  let reserved = ledger.spent + sum(leases.map(({ costCap }) => costCap));
  const covered = placed.filter(({ costCap }) => {
    reserved += costCap;
    return reserved <= limits.dailyCap;
  });
  ledger.isCapped = covered.length < placed.length;
  const equal = equalShare(ledger, covered.length, limits);
  const free = (): number => Math.max(0, ledger.functions - sum(leases.map(({ held }) => held)));
  for (const { run, costCap } of covered) {
    const share = Math.min(equal, free());
    if (share > 0) leases.push({ run, costCap, since: Date.now(), share, held: share, revision: 0 });
  }
  for (const lease of leases) {
    const share = Math.min(equal, lease.held + free());
    if (share !== lease.share)
      Object.assign(lease, { share, held: Math.max(lease.held, share), revision: lease.revision + 1 });
  }
}

/** Whether a round should end early, because other jobs wait for its functions or it could have twice as many. */
export function isOutdated({ revision, workers }: LeaseSnapshot, lease: Lease | undefined): boolean {
  return !lease || (lease.revision !== revision && (lease.share < lease.held || lease.share >= 2 * workers));
}
