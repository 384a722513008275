import type { Schema } from "../core/table/schema.ts";
import type { DateOrder, DecimalMark } from "../core/table/table.ts";
import { loosely } from "../core/table/table.ts";

/** What reading a file holds in memory. */
export interface TableSize {
  /** Those that are kept. */
  cells: number;
  /** What the format takes beside them, to be read and to be written again. */
  heldBytes?: number;
}

/** A file, wherever it lives. It can be read more than once. */
export interface Source {
  /** For messages; its ending names the format. */
  name: string;
  open(): AsyncIterable<Uint8Array>;
  /** A host with little memory may refuse a table as soon as this much of it is known. */
  checkFits?(size: TableSize): void;
}

/** How to read a file, where that cannot be detected. */
export interface ReadOptions {
  categorical?: string[];
  missing?: string[];
  separator?: string;
  decimal?: DecimalMark;
  dateOrder?: DateOrder;
  encoding?: string;
  /** The header's line, counted from 1; 0 when there is none. */
  header?: number;
  sheet?: string;
  /** In this column, if there is one, "NA" and its like are blanks even among words. */
  target?: string;
  /** Columns that nothing is learnt from. Their ambiguous cells are no reason to refuse the file. */
  ignore?: string[];
  /** For a table that is read after training. */
  against?: Expectation;
}

/** What training expects of a table that is read later. */
export interface Expectation {
  schema: Schema;
  /** The columns that are used. No fault in another may stop the reading. */
  needed: string[];
}

/** Whether a fault in this column matters. In training, every column does. */
export function isNeeded({ against }: Pick<ReadOptions, "against">, name: string): boolean {
  return against?.needed.some((needed) => loosely(needed) === loosely(name.normalize())) ?? true;
}
