import { formatCsv } from "./csv.ts";
import { openGrid } from "./grid.ts";
import type { ReadOptions, Source } from "./source.ts";

/** How a table's rows turn into the output's. */
export interface Rewrite {
  names: string[];
  /** The output rows for one row of the source. */
  rowsFor(cells: string[], row: number): string[][];
}

/** Streams the source again as CSV, so that kept cells keep their text exactly. */
export async function* rewriteTable(
  source: Source,
  options: ReadOptions,
  plan: (names: string[]) => Rewrite,
): AsyncGenerator<string> {
  const { header, batches } = await openGrid(source, options);
  const { names, rowsFor } = plan(header.names);
  yield formatCsv([names]);
  let row = 0;
  for await (const { rows } of batches) yield formatCsv(rows.flatMap((cells) => rowsFor(cells, row++)));
}

export function keepColumns(names: string[], positions: number[]): Rewrite {
  const pick = (cells: string[]): string[] => positions.map((position) => cells[position]);
  return { names: pick(names), rowsFor: (cells) => [pick(cells)] };
}
