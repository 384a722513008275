// What a run has spent. Its functions store this for `status`, and for the daily cap in case the run is stopped.
import type { Store } from "../job/store.ts";
import { costOfCall } from "./allowances.ts";
import { readDocument, writeDocument } from "./documents.ts";
import { SPENDING } from "./prefixes.ts";
import { FUNCTION_SECONDS } from "./settings.ts";
import { dollarsOf, type Used } from "./usage.ts";

interface Spending {
  used: Used;
  /** Its folder in the work bucket, once its table has been read. */
  job?: string;
  /** The round that was started next: its dollars, its functions, and when (epoch ms). */
  round?: { allowance: number; functions: number; since: number };
}

export const readSpending = (work: Store, run: string): Promise<Spending | undefined> =>
  readDocument(work, SPENDING + run);

export const writeSpending = (work: Store, run: string, spending: Spending): Promise<void> =>
  writeDocument(work, SPENDING + run, spending);

/** The most that a run which has just ended can cost. Calls that it left behind run on until their time is up. */
export function mostSpent(spending: Spending | undefined, memory: number): number {
  if (!spending) return costOfCall(FUNCTION_SECONDS, memory);
  const { used, round: { allowance = 0, functions = 0, since = 0 } = {} } = spending;
  const ofCalls = functions * costOfCall((Date.now() - since) / 1000 + FUNCTION_SECONDS, memory);
  // Batches are sized so that their transitions and requests cost less than their time. So twice the time is a bound.
  return dollarsOf(used, memory) + Math.min(allowance, 2 * ofCalls);
}
