import { createHash } from "node:crypto";
import { encode } from "../core/codec.ts";
import type { Settings } from "../core/settings.ts";
import { searchCount } from "../core/tasks/experiment.ts";

/** One task on one table. */
export interface Cell {
  /** The table's digest, which names it in the store. */
  table: string;
  settings: Settings;
}

/** All that the searches need to know, stored once. */
export interface Job {
  /** The release that made it. Another release may search differently, so it cannot go on with it. */
  release: string;
  cells: Cell[];
}

export function sha256(bytes: Uint8Array): string {
  return createHash("sha256").update(bytes).digest("hex");
}

export function digestOf(value: unknown): string {
  return sha256(encode(value));
}

/** Each cell's first unit, and after them the number of units. */
export function unitStarts({ cells }: Job): number[] {
  const starts = [0];
  for (const [cell, { settings }] of cells.entries()) starts.push(starts[cell] + searchCount(settings));
  return starts;
}
