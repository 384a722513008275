// A child execution ends early when its money or its history runs low. The next round goes on from its checkpoint.
import type { Progress } from "../job/messages.ts";
import type { BatchEvent } from "./events.ts";
import { SHARDS_A_GROUP } from "./settings.ts";

/** Of the 25,000 that a history may hold. The rest is for retries, at three events each. */
const MOST_EVENTS = 15_000;
/** Five for a task, and two for the Choice or the Map iteration around it. */
const EVENTS_A_CALL = 7;
const EVENTS_A_MAP = 6;

export interface Continued extends BatchEvent {
  next: Progress["next"];
  groups: number[][];
}

export function continueBatch(
  before: BatchEvent,
  progress: Progress,
  spent: number,
): Omit<Continued, "used"> {
  const { job, timeLimit, allowance, work } = before;
  const { handedOut } = progress;
  const groups = Array.from({ length: Math.ceil(handedOut.length / SHARDS_A_GROUP) }, (_, group) =>
    handedOut.slice(group * SHARDS_A_GROUP, (group + 1) * SHARDS_A_GROUP),
  );
  const maps = groups.length > 0 ? groups.length + 1 : 0;
  const events = (before.events ?? 0) + EVENTS_A_CALL * (1 + handedOut.length) + EVENTS_A_MAP * maps;
  const advanced = progress.unit > work.unit || progress.generation > work.generation;
  const next = advanced && (spent >= allowance || events > MOST_EVENTS) ? "done" : progress.next;
  return { job, timeLimit, allowance, work: progress, next, groups, events };
}
