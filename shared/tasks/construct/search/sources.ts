// The leaves of a constructed column. Each gives a number, or a blank, for a row.

import { InputError, quote } from "../../../core/errors.ts";
import type { Dataset } from "../../../core/table/dataset.ts";
import type { NewRows } from "../../../core/table/new-rows.ts";
import { columnFinder } from "../../../core/table/new-rows.ts";
import type { Column } from "../../../core/table/table.ts";

export const DATE_PARTS = ["hour", "weekday", "day", "day of year", "month", "year"] as const;
export const TEXT_MEASURES = ["length", "word count", "digit count"] as const;
export type DatePart = (typeof DATE_PARTS)[number];

/** A column whose values name groups of rows; or a part of a date. */
export interface Key {
  column: string;
  part?: DatePart;
}

/** These need nothing but the row. */
export type CellSource =
  | { kind: "number"; column: string }
  | { kind: "level"; column: string; level: string | null }
  | { kind: "part"; column: string; part: DatePart }
  /** The sine, or cosine, of a part's place in its cycle, times `turns`. */
  | { kind: "wave"; column: string; part: DatePart; turns: number; cosine: boolean }
  /** Days from one date to another. */
  | { kind: "gap"; column: string; since: string }
  | { kind: "measure"; column: string; measure: (typeof TEXT_MEASURES)[number] }
  | { kind: "word"; column: string; word: string };

/** With a `label`, the target counts as 1 for that class and 0 for the others. */
interface OfTarget {
  label?: string;
}

export type GroupSource =
  /** The share of the training rows that are in the row's group. */
  | { kind: "share"; keys: Key[] }
  /** A group's mean of a column, or else of the target, as if it had `smoothing` more rows at the overall mean. */
  | ({ kind: "mean"; keys: Key[]; column?: string; smoothing: number } & OfTarget);

/** The mean target of the nearest training rows, in these columns once standardised. It may be the target `per` unit of a column. */
export type NeighbourSource = {
  kind: "neighbours";
  columns: string[];
  count: number;
  per?: string;
} & OfTarget;

/** A ridge regression's prediction from numbers, logarithms, categories' levels, and the words of levels and texts. */
export type ScoreSource = {
  kind: "score";
  numbers: string[];
  logarithms: string[];
  levels: string[];
  words: string[];
  penalty: number;
  /** It is fitted to the target's logarithm, and so is a product of powers. */
  multiplies?: boolean;
} & OfTarget;

/** These are learnt from the training rows. */
export type Statistic = GroupSource | NeighbourSource | ScoreSource;
export type Source = CellSource | Statistic;

export const FAMILIES = [
  "arithmetic",
  "sums",
  "dates",
  "groups",
  "targets",
  "text",
  "neighbours",
  "curves",
] as const;
export type Family = (typeof FAMILIES)[number];

export function isStatistic(source: Source): source is Statistic {
  return ["share", "mean", "neighbours", "score"].includes(source.kind);
}

export function columnsRead(source: Source): string[] {
  if (source.kind === "neighbours")
    return [...source.columns, ...(source.per === undefined ? [] : [source.per])];
  if (source.kind === "score")
    return [...source.numbers, ...source.logarithms, ...source.levels, ...source.words];
  const keys = "keys" in source ? source.keys.map(({ column }) => column) : [];
  return [
    ...keys,
    ...("column" in source && source.column !== undefined ? [source.column] : []),
    ...("since" in source ? [source.since] : []),
  ];
}

/** A statistic while it is cross-fitted on one table. */
export interface Learning<Fit> {
  fit(rows: Int32Array): Fit;
  valuesAt(fit: Fit, rows: Int32Array): Float64Array;
  /** Plain data, from which new rows get their values. */
  tableOf(rows: Int32Array): unknown;
}

export type Reader = (rows: NewRows) => Float64Array;

export function columnNamed<Type extends Column["type"]>(
  columns: Column[],
  name: string,
  type?: Type,
): Extract<Column, { type: Type }> {
  const [column] = columnFinder([name])(columns);
  if (type && column.type !== type)
    throw new InputError(`Column ${quote(name)} was a ${type} in training, but is not in the new rows.`);
  return column as Extract<Column, { type: Type }>;
}

/** For every row of the table. */
export function targetValues({ target }: Dataset, { label }: OfTarget): Float64Array {
  if (label === undefined) return target.values;
  const wanted = target.classes.indexOf(label);
  return target.values.map((value) => +(value === wanted));
}
