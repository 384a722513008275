import type { SchemaElement } from "hyparquet";
import type { DecimalMark } from "../core/table/table.ts";
import type { TableSize } from "./source.ts";

/** Text, or a number that the file stores as one. A blank is "". */
export type Cell = string | number;

export interface RowBatch<Value extends Cell = Cell> {
  rows: Value[][];
  lineOf(row: number): number;
  /** True only if each cell is empty, or text with nothing but digits and a sign or point before some. */
  isBare?(): boolean;
  /** Each row as a line of CSV, if `only` was asked for and the file has it so. */
  lines?: string[];
}

/** What a file says of a column, besides its cells. */
export interface ColumnType {
  /** "text" is stored as text, and yet may spell numbers. */
  kind?: "number" | "category" | "text";
  parquet?: SchemaElement;
  /** The cells of a worksheet's column that are not numbers, by their text. */
  worksheet?: Map<string, string | boolean | Date>;
}

/** Lets a reader turn text that spells a number into that number, which is quicker than making the text. */
export interface Scan {
  mark: DecimalMark;
  /** Limits this to the columns with a 1, and to batches for which the reader can also give `lines`. */
  only?: Uint8Array;
}

/** A file's table, in any format. Every row has a cell for every name. */
export interface Grid {
  /** A column with no name, such as pandas' index or R's row names, has "". */
  names: string[];
  types?: ColumnType[];
  /** The mark that the first rows show, or that the format fixes. */
  decimal?: DecimalMark;
  separator?: string;
  sheet?: string;
  /** A row names only the columns that it fills, so a column that is blank throughout is absent. */
  omitsBlanks?: boolean;
  /** What it holds in memory while it is read, and its cells if it knows them ahead. */
  size?: Partial<TableSize>;
  /** Choices that the reader made, which a user should know of. */
  notes: string[];
  /** Starts from the first row each time. */
  batches(scan?: Scan): AsyncIterable<RowBatch>;
}

/** A table on its way to a file. */
export interface Output {
  names: string[];
  types: (ColumnType | undefined)[];
  batches: AsyncIterable<string[][]>;
}

/** Parquet tells an empty text from a missing one. This stands for the first, and trims to a blank. */
export const EMPTY_TEXT = "\uFEFF";

const BATCH_CELLS = 1 << 15;
/** Cells are gathered a column at a time, which is slow for a row or two. */
const LEAST_BATCH_ROWS = 16;

export function rowsPerBatch(width: number): number {
  return Math.max(LEAST_BATCH_ROWS, Math.ceil(BATCH_CELLS / Math.max(1, width)));
}

export function isBlank(cell: Cell): boolean {
  return typeof cell === "string" && cell.trim() === "";
}

export function textOf(cell: Cell): string {
  // Written out in full, so large a float would be taken for an integer that is not quite the same.
  if (typeof cell === "number" && Math.abs(cell) > Number.MAX_SAFE_INTEGER) return cell.toExponential();
  return Object.is(cell, -0) ? "-0.0" : String(cell);
}

/** Spelt as pandas spells it, so that a level has one name in both. */
export function booleanText(value: boolean): string {
  return value ? "True" : "False";
}

/** A copy of a cell to keep. V8 holds the cell as a slice of its batch's text, which it would keep in memory. */
export function detached(text: string): string {
  return ` ${text}`.slice(1);
}
