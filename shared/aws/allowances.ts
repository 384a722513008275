// What work may cost. No work is started unless the money left under the job's cap covers it.
import type { Batch } from "./events.ts";
import { dollarsASecond, dollarsOf, totalUsed } from "./usage.ts";

/** Every call may run for at least this long, however little money is left. */
export const LEAST_SECONDS = 5;

/** A call's states and requests: it loads its job, its table and a checkpoint, and stores one. */
const AROUND_A_CALL = { invocations: 1, transitions: 2, reads: 4, writes: 2 };

export function costOfCall(seconds: number, memory: number): number {
  return dollarsOf(totalUsed([AROUND_A_CALL, { seconds }]), memory);
}

export function secondsFor(dollars: number, memory: number): number {
  return dollars / dollarsASecond(memory);
}

/** A generation in shards also takes a call that hands them out, and one that gathers them. */
export function callsAGeneration(shards: number): number {
  return shards > 1 ? shards + 2 : 1;
}

export function costOfGeneration({ need, shards }: Pick<Batch, "need" | "shards">, memory: number): number {
  return callsAGeneration(shards) * costOfCall(need, memory);
}

/** How many units the money covers. A time limit is not enough, as a tiny unit's requests cost more than its time. */
export function unitsFor(dollars: number): number {
  return Math.max(1, Math.floor(dollars / dollarsOf(totalUsed([{ reads: 1, writes: 1 }]), 0)));
}
