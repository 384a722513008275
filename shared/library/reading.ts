import type { Recipe } from "../core/chain/recipe.ts";
import { InputError } from "../core/errors.ts";
import { range } from "../core/numeric/arrays.ts";
import type { NewRows } from "../core/table/new-rows.ts";
import { SchemaReader } from "../formats/schema/reader.ts";
import type { ReadOptions } from "../formats/source.ts";
import type { Frame } from "./frame.ts";
import { asFileCell } from "./to-table.ts";

/** Reads data against a recipe's schema, for these of its columns. */
export function readerFor(
  frame: Frame,
  { schema }: Recipe,
  needed: string[],
  options?: ReadOptions,
): SchemaReader {
  const { names, positional, omitsBlanks } = frame;
  // Plain rows have no names to match, so only their width can reveal a mistake. The schema has the target too.
  if (positional && names.length !== schema.columns.length - 1)
    throw new InputError(
      `The rows have ${names.length} cells, but those that were fitted had ${schema.columns.length - 1}.`,
    );
  return new SchemaReader({ subject: "The data", names, omitsBlanks }, { schema, needed }, options);
}

export function readFrame(frame: Frame, reader: SchemaReader): NewRows {
  const rows = Array.from(range(frame.rows), () => Array(frame.names.length).fill(""));
  for (const position of reader.positions) {
    const cells = frame.column(position);
    for (let row = 0; row < rows.length; row++)
      rows[row][position] = asFileCell(cells[row], frame.names[position], row);
  }
  const columns = reader.read(rows, (row) => `The row at index ${row}`);
  return { columns, rows: range(frame.rows) };
}
