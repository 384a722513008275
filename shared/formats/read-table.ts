import { InputError, quote } from "../core/errors.ts";
import { findName, type Table } from "../core/table/table.ts";
import { CellError, ColumnBuilder } from "./column-builder.ts";
import { type Grid, openGrid } from "./grid.ts";
import { findDecimalMark } from "./numbers.ts";
import type { ReadOptions, Source } from "./source.ts";

export interface Reading {
  table: Table;
  /** Choices that the reader made, which a user should know of. */
  notes: string[];
}

const MARK_SAMPLE_CELLS = 20_000;

function notesOn({ header }: Grid, decimal: string | undefined): string[] {
  const unnamed = header.names.filter((name) => name === "").length;
  return [
    header.titleLines > 0 && `The header is on line ${header.line}; the text above it was skipped.`,
    unnamed > 0 &&
      `${unnamed} unnamed column${unnamed > 1 ? "s are" : " is"} carried through, but not searched.`,
    decimal === "," && "Commas in numbers were read as decimal marks.",
  ].filter((note) => note !== false);
}

/** Lines are not kept for every row, so an error's line is found by reading again. */
async function lineOfRow(source: Source, options: ReadOptions, row: number): Promise<number> {
  let left = row;
  for await (const { rows, lineOf } of (await openGrid(source, options)).batches) {
    if (left < rows.length) return lineOf(left);
    left -= rows.length;
  }
  return row;
}

export async function readTable(source: Source, options: ReadOptions = {}): Promise<Reading> {
  const grid = await openGrid(source, options);
  const { names } = grid.header;
  const categorical = new Set(options.categorical?.map((name) => findName(names, name)));
  const missing = new Set(options.missing);
  const decimal =
    options.decimal ?? findDecimalMark(grid.sample.slice(0, Math.ceil(MARK_SAMPLE_CELLS / names.length)));
  const named = [...names.keys()].filter((position) => names[position] !== "");
  const builders = named.map(
    (position) =>
      new ColumnBuilder(names[position], { categorical: categorical.has(position), missing, decimal }),
  );
  let rowCount = 0;
  for await (const { rows } of grid.batches) {
    for (const cells of rows) {
      for (let column = 0; column < builders.length; column++) builders[column].add(cells[named[column]]);
    }
    rowCount += rows.length;
  }
  if (rowCount === 0)
    throw new InputError(`${quote(source.name)} has a header but no rows. Add the rows to learn from.`);
  try {
    const columns = builders.map((builder) => builder.finish());
    return { table: { rows: rowCount, columns }, notes: notesOn(grid, decimal) };
  } catch (error) {
    if (!(error instanceof CellError)) throw error;
    throw new InputError(
      `Line ${await lineOfRow(source, options, error.row)} of ${quote(source.name)} ${error.message}`,
    );
  }
}
