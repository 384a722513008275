/** A file, wherever it lives. It can be read more than once. */
export interface Source {
  /** For messages; its ending names the format. */
  name: string;
  open(): AsyncIterable<Uint8Array>;
}

/** Settles what a file alone leaves open. */
export interface ReadOptions {
  categorical?: string[];
  missing?: string[];
  separator?: string;
  decimal?: "." | ",";
  encoding?: string;
  /** The header's line, counted from 1; 0 when there is none. */
  header?: number;
}

/** Rows of cells, as a file holds them. */
export interface RowBatch {
  rows: string[][];
  lineOf(row: number): number;
}
