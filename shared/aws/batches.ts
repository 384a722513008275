// A child execution ends early when its money or its history runs low. The next round goes on from its checkpoint.
import type { Progress } from "../job/messages.ts";
import { callsAGeneration, costOfGeneration } from "./allowances.ts";
import type { BatchEvent } from "./events.ts";
import { SHARDS_A_GROUP } from "./settings.ts";

/** An execution's history may hold 25,000 events. The rest are left for retries. */
const MOST_EVENTS = 20_000;
/** At most five for a task, and two for the Map iteration around it. */
const EVENTS_A_TRANSITION = 7;

export interface Continuation {
  next: Progress["next"];
  groups: number[][];
  /** Dollars. */
  shardAllowance: number;
}

/** `left` is in dollars. A batch never ends before it has advanced. */
export function continueBatch(
  { work }: Pick<BatchEvent, "work">,
  progress: Progress,
  { left, transitions, memory }: { left: number; transitions: number; memory: number },
): Continuation {
  const { handedOut } = progress;
  const groups = Array.from({ length: Math.ceil(handedOut.length / SHARDS_A_GROUP) }, (_, group) =>
    handedOut.slice(group * SHARDS_A_GROUP, (group + 1) * SHARDS_A_GROUP),
  );
  const advanced = progress.unit > work.unit || progress.generation > work.generation;
  const isSpent =
    left < costOfGeneration(work, memory) ||
    EVENTS_A_TRANSITION * (transitions + handedOut.length) > MOST_EVENTS;
  return {
    next: advanced && isSpent ? "done" : progress.next,
    groups,
    shardAllowance: left / callsAGeneration(work.shards),
  };
}
