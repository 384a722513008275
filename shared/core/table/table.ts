import { InputError, quote, quoteList, unknownName } from "../errors.ts";
import type { Origins } from "./origins.ts";

export type DecimalMark = "." | ",";
export type DateOrder = "day-first" | "month-first";

export const PERCENT = "%";
export const HOURS = "hours";

export interface NumberColumn {
  name: string;
  type: "number";
  /** NaN marks a blank. */
  values: Float64Array;
  /** A date is held as days since 1970 in UTC, with the time of day as their fraction. */
  kind?: "date";
  dateOrder?: DateOrder;
  /** A currency's sign, `PERCENT`, or `HOURS` for times such as 9:30. */
  unit?: string;
}

export interface CategoryColumn {
  name: string;
  type: "category";
  /** Positions in `levels`; -1 marks a blank. */
  codes: Int32Array;
  levels: string[];
  kind?: "boolean" | "text";
}

export type Column = NumberColumn | CategoryColumn;

/** How a file spelt its cells, where that is needed to read another like it. */
export interface FileSpelling {
  decimal?: DecimalMark;
  separator?: string;
  sheet?: string;
  /** Cells that count as blank in any column. */
  missing?: string[];
}

export interface Table {
  rows: number;
  columns: Column[];
  spelling?: FileSpelling;
  /** Of a table that `sample` wrote. */
  origins?: Origins;
}

export const loosely = (name: string): string => name.trim().toLowerCase();

/** The position of a name that a user typed. Letter case and outer spaces count only where they must. */
export function findName(names: readonly string[], name: string): number {
  if (names.includes(name)) return names.indexOf(name);
  const matches = names.filter((other) => loosely(other) === loosely(name));
  if (matches.length === 0) throw unknownName("column", name, names);
  if (matches.length > 1)
    throw new InputError(`${quote(name)} could mean ${quoteList(matches)}. Type it exactly.`);
  return names.indexOf(matches[0]);
}

export function namesOf(columns: readonly { name: string }[]): string[] {
  return columns.map((column) => column.name);
}

/** The names, with a number added to each that is taken, in any letter case. */
export function freeNames(names: string[], taken: string[]): string[] {
  const used = new Set(taken.map(loosely));
  return names.map((name) => {
    let free = name;
    for (let copy = 2; used.has(loosely(free)); copy++) free = `${name} (${copy})`;
    used.add(loosely(free));
    return free;
  });
}
