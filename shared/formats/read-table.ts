import { InputError, quote } from "../core/errors.ts";
import { MOST_DENSE_COLUMNS } from "../core/table/sparse.ts";
import type { Table } from "../core/table/table.ts";
import { count } from "../core/wording.ts";
import { CellRules } from "./cell-rules.ts";
import { ColumnBuilder } from "./column-builder.ts";
import { type Context, finishColumn } from "./column-meaning.ts";
import { commonOrder } from "./date-cells.ts";
import { placeIn } from "./file-names.ts";
import type { Grid } from "./grid.ts";
import { checkSize, LIMITS, overLimit } from "./limits.ts";
import { openGrid } from "./open-grid.ts";
import type { ReadOptions, Source } from "./source.ts";

export interface Reading {
  table: Table;
  /** Choices that the reader made, which a user should know of. */
  notes: string[];
}

const MOST_NOTES = 12;

function checkLimits(
  { name, position, longCellLine, overflowed }: ColumnBuilder,
  { fileName, rules }: Context,
): void {
  if (longCellLine !== undefined) {
    const subject = `${placeIn(fileName, longCellLine)} has a cell in column ${quote(name)} that`;
    throw overLimit(subject, LIMITS.cellCharacters, "characters", "Shorten it, or remove that column.");
  }
  if (overflowed && (position === rules.target || rules.categorical.has(position))) {
    const unit = `different texts, or ${count(LIMITS.levelCharacters, "character")} in them`;
    throw overLimit(`Column ${quote(name)}`, LIMITS.levels, unit, "Check --target and --categorical.");
  }
}

/** Hands every row to the builders, and counts the rows. */
async function fill(
  builders: ColumnBuilder[],
  grid: Grid,
  context: Context,
  { checkFits }: Source,
): Promise<number> {
  let rows = 0;
  const scan = builders.some(({ asText }) => asText) ? undefined : { mark: context.rules.decimal ?? "." };
  for await (const batch of grid.batches(scan)) {
    rows += batch.rows.length;
    checkSize(context.fileName, rows, grid.names.length);
    let cells = 0;
    for (const builder of builders) {
      builder.add(batch);
      checkLimits(builder, context);
      cells += builder.heldCells;
    }
    checkFits?.({ cells, ...grid.size });
  }
  return rows;
}

function shortened(notes: string[]): string[] {
  if (notes.length <= MOST_NOTES + 1) return notes;
  return [
    ...notes.slice(0, MOST_NOTES),
    `${count(notes.length - MOST_NOTES, "more note")} on columns are not shown.`,
  ];
}

export async function readTable(source: Source, options: ReadOptions = {}): Promise<Reading> {
  const grid = await openGrid(source, options);
  source.checkFits?.({ cells: 0, ...grid.size });
  const { names, types } = grid;
  const rules = new CellRules(grid, options);
  const context: Context = { fileName: source.name, rules, types, options, notes: [...grid.notes] };
  if (rules.decimal === ",") context.notes.push("Commas in numbers were read as decimal marks.");
  const builderFor = (position: number, asText: boolean, mayBeDates: boolean): ColumnBuilder =>
    new ColumnBuilder(
      { name: names[position], position, asText, mayBeDates, mayBeSparse: names.length > MOST_DENSE_COLUMNS },
      rules,
    );

  const builders = [...names.keys()]
    .filter((position) => names[position] !== "")
    .map((position) => {
      const isCoded = rules.categorical.has(position);
      return builderFor(
        position,
        isCoded || types?.[position].kind === "category",
        !isCoded && position !== rules.target,
      );
    });
  const rows = await fill(builders, grid, context, source);
  if (rows === 0)
    throw new InputError(`${quote(source.name)} has a header but no rows. Add the rows to learn from.`);
  context.usualOrder = commonOrder(builders.map(({ dates }) => dates));
  const columns = builders.map((builder) =>
    builder.overflowed ? undefined : finishColumn(builder, context),
  );

  // Among categories "1.10" is not "1.1". Such columns are rare, so they are read twice rather than all text kept.
  const mixed = [...builders.keys()].filter((column) => !columns[column] && !builders[column].overflowed);
  for (const column of mixed) builders[column] = builderFor(builders[column].position, true, false);
  const rereading = mixed.map((column) => builders[column]);
  if (rereading.length > 0) await fill(rereading, grid, context, source);
  for (const [column, builder] of builders.entries()) {
    if (!builder.overflowed) columns[column] ??= finishColumn(builder, context);
    else
      context.notes.unshift(
        `Column ${quote(builder.name)} has too many different texts to search, and is carried through.`,
      );
  }
  const spelling = {
    decimal: rules.decimal,
    separator: grid.separator,
    sheet: grid.sheet,
    missing: options.missing,
  };
  return {
    table: { rows, columns: columns.filter((column) => column !== undefined), spelling },
    notes: shortened(context.notes),
  };
}
