import { InputError, quote, quoteList, unknownName } from "../errors.ts";

export interface NumberColumn {
  name: string;
  type: "number";
  /** NaN marks a blank. */
  values: Float64Array;
}

export interface CategoryColumn {
  name: string;
  type: "category";
  /** Positions in `levels`; -1 marks a blank. */
  codes: Int32Array;
  levels: string[];
}

export type Column = NumberColumn | CategoryColumn;

export interface Table {
  rows: number;
  columns: Column[];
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

export function namesOf(columns: readonly Column[]): string[] {
  return columns.map((column) => column.name);
}
