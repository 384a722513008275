// Spells cells so that any program reads them as we did. A column that training never saw keeps its text.

import type { CellKind } from "../cell-rules.ts";
import { areNumbers, CellRules } from "../cell-rules.ts";
import type { RowBatch } from "../grid.ts";
import { splitUnit } from "../units.ts";
import type { LaterTable } from "./later-table.ts";
import { NumberCells } from "./number-cells.ts";

/** A partial schema leaves the other columns' types to the file: those with nothing but numbers hold numbers. */
async function numberColumnsOf({ grid, options }: LaterTable, positions: number[]): Promise<number[]> {
  const rules = new CellRules(grid, options);
  const kinds = positions.map(() => new Set<CellKind>());
  for await (const { rows } of positions.length > 0 ? grid.batches() : []) {
    for (const [at, position] of positions.entries()) {
      for (const { [position]: cell } of kinds[at].has("word") ? [] : rows)
        kinds[at].add(splitUnit(String(cell)).unit ? "word" : rules.kindOf(cell));
    }
  }
  return positions.filter(
    (position, at) => grid.types?.[position].kind !== "category" && areNumbers(kinds[at]),
  );
}

/** Gives a function that turns a batch's cells into text, in place. Only the cells at `positions` are touched. */
export async function spellerFor(
  table: LaterTable,
  positions: number[],
): Promise<(batch: RowBatch) => string[][]> {
  const { schema, reader, options } = table;
  const described = new Map(schema.columns.map((column) => [column.name, column]));
  const others = positions.filter((position) => !described.has(reader.names[position]));
  const numeric = new Set(schema.partial ? await numberColumnsOf(table, others) : []);
  const spellers = positions.map((position) => {
    const name = reader.names[position];
    const column = described.get(name) ?? { name, type: numeric.has(position) ? "number" : "text" };
    return { position, cells: reader.spellerOf(column, position) };
  });
  const listsBlanks = Boolean(schema.missing?.length || options.missing?.length);
  const whenBare = spellers.filter(
    ({ cells }) => listsBlanks || !(cells instanceof NumberCells && cells.takesPoints),
  );
  return ({ rows, isBare }) => {
    for (const { position, cells } of isBare?.() ? whenBare : spellers)
      for (const row of rows) row[position] = cells.spell(row[position]);
    return rows as string[][];
  };
}
