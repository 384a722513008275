// A worksheet's cells, from the library's values to those that a person sees.

import type { Cell, ColumnType } from "../grid.ts";
import { booleanText } from "../grid.ts";
import { DAY_MILLISECONDS } from "../instants.ts";
import { clockText, dayText, timestampText } from "../timestamps.ts";
import type { CellPlace, SheetLayout } from "./layout.ts";

export type Stored = string | number | boolean | Date | null;

/** Excel keeps a time of day, or a duration, as the time since this day. */
export const DAY_ZERO = Date.UTC(1899, 11, 30);
const SHIFT_1904 = 1462 * DAY_MILLISECONDS;

/** A time of day or a duration, which belongs to no day. */
class Clock extends Date {}

/** Rounds to the second where the library, which rounds a day's fraction down, lands a millisecond short. */
function exactTime(date: Date): number {
  return date.getTime() + Number(date.getUTCMilliseconds() === 999);
}

/** Corrects the library's dates for the 1904 calendar, and marks times and durations as such, in place. */
export function correctTimes(
  rows: Stored[][],
  sheet: SheetLayout | undefined,
  date1904: string | undefined,
): void {
  // The library moves every value if the flag is "1", and overlooks LibreOffice's "true".
  const moved = date1904 === "1" ? SHIFT_1904 : 0;
  const toDate = date1904 === "1" || date1904 === "true" ? SHIFT_1904 : 0;
  const durations = new Set(sheet?.durations().map(({ row, column }) => rows[row]?.[column]));
  for (const cells of rows) {
    for (const [column, stored] of cells.entries()) {
      if (!(stored instanceof Date)) continue;
      const time = exactTime(stored) - moved;
      const isClock = durations.has(stored) || (time >= DAY_ZERO && time < DAY_ZERO + DAY_MILLISECONDS);
      cells[column] = isClock ? new Clock(time) : new Date(time + toDate);
    }
  }
}

/**
 * Gives a merged range's value to all its cells, in rows that hold something else too. Above the table's body,
 * only downwards: a title that filled its row would pass for the header.
 */
export function fillMerged(rows: Stored[][], merges: [CellPlace, CellPlace][], bodyStart: number): void {
  for (const [first, last] of merges) {
    const value = rows[first.row]?.[first.column] ?? null;
    for (const [below, cells] of rows.slice(first.row, last.row + 1).entries()) {
      const isOutside = (column: number): boolean => column < first.column || column > last.column;
      if (!cells.some((cell, column) => cell !== null && isOutside(column))) continue;
      cells.fill(value, first.column, 1 + (first.row + below < bodyStart ? first.column : last.column));
    }
  }
}

function elapsedText(milliseconds: number): string {
  const size = Math.abs(milliseconds);
  const hours = String(Math.floor(size / 3_600_000)).padStart(2, "0");
  return (milliseconds < 0 ? "-" : "") + hours + clockText(BigInt(size) * 1_000_000n).slice(2);
}

export function toCell(stored: Stored): Cell {
  if (typeof stored === "boolean") return booleanText(stored);
  if (!(stored instanceof Date)) return stored ?? "";
  const time = stored.getTime();
  if (stored instanceof Clock) return elapsedText(time - DAY_ZERO);
  return (time % DAY_MILLISECONDS === 0 ? dayText : timestampText)(BigInt(time) * 1_000_000n);
}

export function typeOf(body: Stored[][], column: number): ColumnType {
  const filled = body.map((row) => row[column] ?? null).filter((stored) => stored !== null);
  const others = filled.filter((stored) => typeof stored !== "number");
  const worksheet = new Map(others.map((stored) => [String(toCell(stored)), stored]));
  if (filled.length > 0 && filled.every((stored) => stored instanceof Date)) {
    const logical_type = { type: "TIMESTAMP", unit: "MILLIS", isAdjustedToUTC: false } as const;
    return { worksheet, parquet: { name: "", type: "INT64", logical_type } };
  }
  return { worksheet, kind: filled.every((stored) => typeof stored === "string") ? "text" : undefined };
}
