import { quote } from "../core/errors.ts";
import { CellRules } from "./cell-rules.ts";
import { formatCsv } from "./csv.ts";
import type { OutputFormat } from "./file-names.ts";
import { EMPTY_TEXT, type Output } from "./grid.ts";
import { atLine, LineError } from "./lines.ts";
import { isNumberUnderSomeMark, parsePlainNumber } from "./numbers.ts";
import { openGrid } from "./open-grid.ts";
import type { ReadOptions, Source } from "./source.ts";
import { tidyBatches } from "./tidy.ts";

/** How a table's rows turn into the output's. Numbers come and go with a decimal point, and blanks as "". */
export interface Rewrite {
  names: string[];
  /** Names that the source has too, but whose cells are all new, so that its types do not apply. */
  computed?: string[];
  /** The only positions whose cells it uses, where that is known. Others are then left as they were spelt. */
  reads?: number[];
  /** The output rows for one row of the source. */
  rowsFor(cells: string[], row: number): string[][];
}

/** A source's cell as a number, or NaN for a missing value. A word ends the rewrite with its line named. */
export type ToNumber = (cell: string) => number;

function numberBy(rules: CellRules): ToNumber {
  return (cell) => {
    const plain = parsePlainNumber(cell);
    if (!Number.isNaN(plain)) return plain;
    if (rules.kindOf(cell) !== "word") return rules.number(cell);
    const remedy = isNumberUnderSomeMark(cell)
      ? "name its mark with --decimal"
      : "count it as blank with --missing";
    throw new LineError(`has ${quote(cell)} where a number is needed. Repair it, or ${remedy}.`);
  };
}

async function* writeCsv({ names, types, batches }: Output): AsyncGenerator<string> {
  const fromParquet = types.some((type) => type?.parquet);
  yield formatCsv([names]);
  for await (const rows of batches) {
    yield formatCsv(
      fromParquet ? rows.map((cells) => cells.map((cell) => (cell === EMPTY_TEXT ? "" : cell))) : rows,
    );
  }
}

/** Streams the source again, so that kept cells keep their values exactly. */
export function rewriteTable(
  source: Source,
  options: ReadOptions,
  plan: (names: string[], toNumber: ToNumber) => Rewrite,
): AsyncGenerator<string>;
export function rewriteTable(
  source: Source,
  options: ReadOptions,
  plan: (names: string[], toNumber: ToNumber) => Rewrite,
  format: OutputFormat,
): AsyncGenerator<string | Uint8Array>;
export async function* rewriteTable(
  source: Source,
  options: ReadOptions,
  plan: (names: string[], toNumber: ToNumber) => Rewrite,
  format: OutputFormat = "csv",
): AsyncGenerator<string | Uint8Array> {
  const grid = await openGrid(source, options);
  const rules = new CellRules(grid, options);
  const { names, computed = [], reads, rowsFor } = plan(grid.names, numberBy(rules));

  async function* batches(): AsyncGenerator<string[][]> {
    let next = 0;
    for await (const { rows, lineOf } of tidyBatches(grid, rules, reads)) {
      yield rows.flatMap((cells, row) =>
        atLine(
          source.name,
          () => lineOf(row),
          () => rowsFor(cells, next++),
        ),
      );
    }
  }
  const typesByName = new Map(grid.names.map((name, column) => [name, grid.types?.[column]]));
  for (const name of computed) typesByName.delete(name);
  const output = { names, types: names.map((name) => typesByName.get(name)), batches: batches() };
  if (format === "csv") yield* writeCsv(output);
  else if (format === "parquet") yield* (await import("./parquet/write.ts")).writeParquet(output);
  else yield await (await import("./xlsx/write.ts")).writeXlsx(output);
}

export function keepColumns(names: string[], positions: number[]): Rewrite {
  const pick = (cells: string[]): string[] => positions.map((position) => cells[position]);
  return { names: pick(names), reads: positions, rowsFor: (cells) => [pick(cells)] };
}
