import { InputError, quote } from "../../core/errors.ts";
import type { Schema } from "../../core/table/schema.ts";
import type { CategoryColumn, Column, NumberColumn, Table } from "../../core/table/table.ts";
import { placeIn } from "../file-names.ts";
import type { Grid, RowBatch } from "../grid.ts";
import { detached, textOf } from "../grid.ts";
import { orderShown, readInstant } from "../instants.ts";
import { checkSize } from "../limits.ts";
import { openGrid } from "../open-grid.ts";
import type { Expectation, ReadOptions, Source } from "../source.ts";
import type { BatchOptions, Unseen } from "./reader.ts";
import { SchemaReader } from "./reader.ts";

/** A file that is read against a schema. */
export interface LaterTable {
  name: string;
  grid: Grid;
  schema: Schema;
  options: ReadOptions;
  reader: SchemaReader;
}

/** Where training showed no order of day and month, the file's first date that shows one decides for its column. */
async function findDateOrders({ grid, reader }: Pick<LaterTable, "grid" | "reader">): Promise<void> {
  let open = reader.unordered;
  if (open.length === 0) return;
  for await (const { rows } of grid.batches()) {
    open = open.filter(({ position, cells }) => {
      const dates = rows.flatMap((row) => readInstant(textOf(row[position])) ?? []);
      cells.order = dates.map(orderShown).find(Boolean);
      // Only a date that starts with its day or month can show an order, so a column of others is read no further.
      return (
        !cells.order &&
        (dates.length === 0 || rows.some((row) => /^\s*\d\d?\D\d/.test(textOf(row[position]))))
      );
    });
    if (open.length === 0) return;
  }
}

export async function openLaterTable(
  source: Source,
  against: Expectation,
  given: ReadOptions = {},
): Promise<LaterTable> {
  const options = { ...given, against };
  return readAgainst({ name: source.name, grid: await openGrid(source, options), options }, against);
}

/** A reader of its own for a file that is open already. */
export async function readAgainst(
  { name, grid, options }: Pick<LaterTable, "name" | "grid" | "options">,
  against: Expectation,
): Promise<LaterTable> {
  const reader = new SchemaReader({ ...grid, subject: quote(name) }, against, options);
  await findDateOrders({ grid, reader });
  return { name, grid, schema: against.schema, options, reader };
}

/** The needed columns of some of the table's rows. */
export function readBatch(
  { name, reader }: LaterTable,
  { rows, lineOf }: RowBatch,
  reading?: BatchOptions,
): Column[] {
  return reader.read(rows, (row) => placeIn(name, lineOf(row)), reading);
}

/** Joins one column's batches. Only the levels that occur are kept. */
function joinParts(parts: Column[], rows: number): Column {
  const [first] = parts;
  let row = 0;
  if (first.type === "number") {
    const values = new Float64Array(rows);
    for (const part of parts as NumberColumn[]) for (const value of part.values) values[row++] = value;
    return { ...first, values };
  }
  const [codes, levels] = [new Int32Array(rows), new Map<string, number>()];
  for (const part of parts as CategoryColumn[]) {
    for (const code of part.codes) {
      const level = part.levels[code];
      codes[row++] = code < 0 ? -1 : (levels.get(level) ?? levels.set(detached(level), levels.size).size - 1);
    }
  }
  return { ...first, codes, levels: [...levels.keys()] };
}

/** All the rows of the needed columns, of the target, and of those `roles` that the file has. */
export async function readLabelledTable(
  source: Source,
  { schema, needed }: Expectation,
  { roles = [], ...options }: ReadOptions & { target: string; roles?: string[] },
): Promise<{ table: Table; unseen: Unseen[] }> {
  const { target } = options;
  // In a target, "NA" and its like are blanks unless they are classes.
  const columns = schema.columns.map((column) =>
    column.name === target ? { ...column, blanks: true } : column,
  );
  const against = { schema: { ...schema, columns }, needed: [...needed, target] };
  const opened = await openLaterTable(source, against, options);
  const present = roles.filter((role) => !needed.includes(role) && opened.reader.names.includes(role));
  const later =
    present.length > 0
      ? await readAgainst(opened, { ...against, needed: [...against.needed, ...present] })
      : opened;
  const batches: Column[][] = [];
  let rows = 0;
  for await (const batch of later.grid.batches()) {
    rows += batch.rows.length;
    checkSize(source.name, rows, later.grid.names.length);
    source.checkFits?.({ cells: rows * later.grid.names.length, ...later.grid.size });
    batches.push(readBatch(later, batch));
  }
  if (rows === 0) throw new InputError(`${quote(source.name)} has a header but no rows. Add some.`);
  const joined = batches[0].map((_, at) =>
    joinParts(
      batches.map((parts) => parts[at]),
      rows,
    ),
  );
  return {
    table: { rows, columns: joined },
    unseen: later.reader.unseen.filter(({ column }) => !present.includes(column)),
  };
}
