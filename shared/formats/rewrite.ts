import { formatCell, formatCells, formatCsv } from "./csv-writing.ts";
import type { OutputFormat } from "./file-names.ts";
import type { Cell, RowBatch } from "./grid.ts";
import { EMPTY_TEXT, textOf } from "./grid.ts";
import type { LaterTable } from "./schema/later-table.ts";
import { spellerFor } from "./schema/spelling.ts";
import { writeTable } from "./write-table.ts";

/** How a table's rows turn into the output's. Numbers come and go with a decimal point, and blanks as "". */
export interface Rewrite {
  names: string[];
  /** For each name, the position of the source's column whose type it keeps, or -1 if its cells are all new. */
  sources: number[];
  /** Sees each batch before its cells are spelt for the output. `first` is its first row's number. */
  begin?(batch: RowBatch, first: number): void;
  /** The output rows for one row of the source. */
  rowsFor(cells: string[], row: number): string[][];
}

export function unchangedRows(names: string[]): Rewrite {
  return { names, sources: [...names.keys()], rowsFor: (cells) => [cells] };
}

/** `second` sees the rows that `first` makes, and numbers them afresh. */
export function chainRewrites(first: Rewrite, second: Rewrite): Rewrite {
  let next = 0;
  return {
    names: second.names,
    sources: second.sources.map((position) => first.sources[position] ?? -1),
    begin(batch, row) {
      first.begin?.(batch, row);
      second.begin?.(batch, row);
    },
    rowsFor: (cells, row) => first.rowsFor(cells, row).flatMap((each) => second.rowsFor(each, next++)),
  };
}

/** A column of the table that has one of the added names is kept, under another name. */
export function makeRoom(names: string[], added: string[]): string[] {
  const [wanted, taken] = [new Set(added), new Set([...names, ...added])];
  return names.map((name) => {
    let free = name;
    while (wanted.has(name) && taken.has(free)) free += " (input)";
    taken.add(free);
    return free;
  });
}

/** Adds columns at the end. */
export function appending(names: string[], added: string[], cellsOf: (row: number) => string[]): Rewrite {
  return {
    names: [...makeRoom(names, added), ...added],
    sources: [...names.keys(), ...added.map(() => -1)],
    rowsFor: (cells, row) => [cells.concat(cellsOf(row))],
  };
}

/** Streams the source, so that kept cells keep their values exactly. */
export async function* rewriteTable(
  table: LaterTable,
  rewrite: Rewrite,
  format: OutputFormat,
): AsyncGenerator<string | Uint8Array> {
  const { grid } = table;
  const { names, sources } = rewrite;
  const spell = await spellerFor(
    table,
    sources.filter((position) => position >= 0),
  );
  async function* batches(): AsyncGenerator<string[][]> {
    let next = 0;
    for await (const batch of grid.batches()) {
      rewrite.begin?.(batch, next);
      yield spell(batch).flatMap((cells) => rewrite.rowsFor(cells, next++));
    }
  }
  yield* writeTable(
    { names, types: sources.map((position) => grid.types?.[position]), batches: batches() },
    format,
  );
}

/** Columns that are computed from each batch. `cellsFor` gives a list of cells for each of them. */
export interface Addition {
  names: string[];
  cellsFor(batch: RowBatch): string[][];
}

/** The rewrite's rows, each followed by the added cells. It must make one row of each. */
export function withAddition(rewrite: Rewrite, { names, cellsFor }: Addition): Rewrite {
  let [columns, start]: [string[][], number] = [[], 0];
  return chainRewrites(rewrite, {
    ...appending(rewrite.names, names, (row) => columns.map((cells) => cells[row - start])),
    begin(batch, first) {
      [columns, start] = [cellsFor(batch), first];
    },
  });
}

/** The table's cells as they were written, and then the added ones. Lines of CSV are copied whole where they can be. */
export async function* appendToCsv(
  { grid, reader }: LaterTable,
  { names, cellsFor }: Addition,
): AsyncGenerator<string> {
  const textIn = (cell: Cell): string => (cell === EMPTY_TEXT ? "" : textOf(cell));
  yield formatCsv([[...makeRoom(grid.names, names), ...names]]);
  for await (const batch of grid.batches({ mark: ".", only: reader.numberColumns })) {
    const columns = cellsFor(batch);
    const lines = batch.lines ?? batch.rows.map((cells) => formatCells(cells.map(textIn)));
    let text = "";
    for (let row = 0; row < lines.length; row++) {
      text += lines[row];
      for (const cells of columns) text += `,${formatCell(cells[row])}`;
      text += "\n";
    }
    yield text;
  }
}
