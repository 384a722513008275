import { InputError, quote } from "../core/errors.ts";

/** `null`, `undefined`, NaN and "" are blanks. */
export type Cell = number | bigint | string | boolean | Date | null | undefined;
export type Cells = ArrayLike<Cell> & Iterable<Cell>;

/** Rows as arrays, rows as records, or named columns. */
export type Data = readonly Cells[] | readonly Record<string, Cell>[] | Record<string, Cells>;

/** One view of the three shapes of `Data`. What it gives back has the shape that came in. */
export interface Frame {
  rows: number;
  names: string[];
  /** Arrays' columns are named by position: "0", "1" and so on. */
  positional?: boolean;
  /** A record may leave out its blanks. */
  omitsBlanks?: boolean;
  column(position: number): Cells;
  withColumns(positions: number[]): Data;
  /** Data of the same shape with these columns, which by default have the frame's own names. */
  from(columns: Cell[][], names?: string[]): Data;
}

export function isList(value: unknown): value is Cells {
  return Array.isArray(value) || ArrayBuffer.isView(value);
}

function pickCells<List extends Cells>(list: List, positions: number[]): List {
  const cells = positions.map((position) => list[position]);
  return Array.isArray(list) ? (cells as Cells as List) : Reflect.construct(list.constructor, [cells]);
}

function arraysFrame(rows: readonly Cells[]): Frame {
  const width = rows[0].length;
  const ragged = rows.findIndex((row) => !isList(row) || row.length !== width);
  if (ragged >= 0)
    throw new InputError(`The row at index ${ragged} does not have ${width} cells, as the first row does.`);
  return {
    rows: rows.length,
    positional: true,
    names: Array.from({ length: width }, (_, position) => String(position)),
    column: (position) => rows.map((row) => row[position]),
    withColumns: (positions) => rows.map((row) => pickCells(row, positions)),
    from: (columns) => columns[0].map((_, row) => columns.map((cells) => cells[row])),
  };
}

function recordsFrame(records: readonly Record<string, Cell>[]): Frame {
  const seen = new Set<string>();
  for (const [index, record] of records.entries()) {
    if (typeof record !== "object" || record === null) {
      throw new InputError(`The row at index ${index} is neither an array nor a record.`);
    }
    for (const name of Object.keys(record)) seen.add(name);
  }
  const names = [...seen];
  const cellOf = (record: Record<string, Cell>, name: string): Cell =>
    Object.hasOwn(record, name) ? record[name] : undefined;
  return {
    rows: records.length,
    omitsBlanks: true,
    names,
    column: (position) => records.map((record) => cellOf(record, names[position])),
    withColumns: (positions) =>
      records.map((record) =>
        Object.fromEntries(positions.map((at) => [names[at], cellOf(record, names[at])])),
      ),
    from: (columns, own = names) =>
      columns[0].map((_, row) => Object.fromEntries(own.map((name, at) => [name, columns[at][row]]))),
  };
}

function columnsFrame(columns: Record<string, Cells>): Frame {
  const names = Object.keys(columns);
  const rows = columns[names[0]]?.length;
  const uneven = names.find((name) => !isList(columns[name]) || columns[name].length !== rows);
  if (uneven !== undefined)
    throw new InputError(`Column ${quote(uneven)} is not a list as long as the first column.`);
  return {
    rows,
    names,
    column: (position) => columns[names[position]],
    withColumns: (positions) => Object.fromEntries(positions.map((at) => [names[at], columns[names[at]]])),
    from: (cells, own = names) => Object.fromEntries(own.map((name, at) => [name, cells[at]])),
  };
}

export function frameOf(data: Data): Frame {
  if (typeof data !== "object" || data === null || Object.keys(data).length === 0) {
    throw new InputError(
      "The data is empty. Give an array of rows, an array of records, or an object of columns.",
    );
  }
  if (!Array.isArray(data)) return columnsFrame(data as Record<string, Cells>);
  return isList(data[0]) ? arraysFrame(data) : recordsFrame(data);
}
