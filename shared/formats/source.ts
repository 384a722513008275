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
  sheet?: string;
  /** In this column, if there is one, "NA" and its like are blanks even among words. */
  target?: string;
  /** The training table's columns. A sparse file has them even where none of its rows does. */
  trainedOn?: string[];
}

export type DecimalMark = "." | ",";
