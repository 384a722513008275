import { unzipSync } from "fflate";
import readWorkbook, { type Sheet } from "read-excel-file/universal";
import { InputError, quote, quoteList, unknownName } from "../../core/errors.ts";
import { argmax, sum } from "../../core/numeric/arrays.ts";
import { damaged, readWhole } from "../bytes.ts";
import { type Grid, type RowBatch, rowsPerBatch } from "../grid.ts";
import { LIMITS, overLimit } from "../limits.ts";
import { openSheet } from "../sheet.ts";
import type { ReadOptions, Source } from "../source.ts";
import type { Stored } from "./cells.ts";
import { correctTimes, fillMerged, toCell, typeOf } from "./cells.ts";
import type { WorkbookLayout } from "./layout.ts";
import { layoutOf, placeOf } from "./layout.ts";

const FILLED_CELL = /<(?:\w+:)?c\s[^<>]*?\br="([A-Z]+\d+)"[^<>]*(?<!\/)>/g;

/** The library unpacks everything, and pads each sheet out to its farthest cell. */
function unpackWithinLimits(bytes: Uint8Array, fileName: string): Record<string, Uint8Array> {
  let size = 0;
  unzipSync(bytes, {
    filter({ originalSize }) {
      size += originalSize;
      return false;
    },
  });
  if (size > LIMITS.workbookBytes) {
    throw overLimit(quote(fileName), LIMITS.workbookBytes, "unpacked bytes", "Save it as CSV.");
  }
  let cells = 0;
  const files = unzipSync(bytes, { filter: ({ name }) => /worksheets\/|workbook\.|styles\./.test(name) });
  for (const [, xml] of Object.entries(files).filter(([name]) => name.includes("worksheets/"))) {
    let [rows, columns] = [0, 0];
    for (const [, reference] of Buffer.from(xml).toString("latin1").matchAll(FILLED_CELL)) {
      const { row, column } = placeOf(reference);
      rows = Math.max(rows, row + 1);
      columns = Math.max(columns, column + 1);
    }
    cells += rows * columns;
  }
  if (cells > LIMITS.worksheetCells) {
    throw overLimit(
      quote(fileName),
      LIMITS.worksheetCells,
      "cells",
      "Clear cells far from the table, or save it as CSV.",
    );
  }
  return files;
}

/** The sheet that options name, else the one that training read, else the fullest. A hidden one must be named. */
function chooseSheet(
  all: Sheet[],
  layout: WorkbookLayout,
  { sheet: wanted, against }: ReadOptions,
): Sheet & { notes: string[] } {
  const visible = all.filter(({ sheet }) => !layout.sheets.get(sheet)?.hidden);
  const name = wanted ?? against?.schema.sheet;
  const named = all.find(({ sheet }) => sheet === name);
  if (named) return { ...named, notes: [] };
  const names = all.map(({ sheet }) => sheet);
  if (wanted !== undefined) throw unknownName("sheet", wanted, names);
  if (visible.length === 0)
    throw new InputError(`Every sheet is hidden. Name one of ${quoteList(names)} with --sheet.`);
  const sizes = visible.map(({ data }) => sum(data.map((row) => row.filter((cell) => cell !== null).length)));
  const chosen = visible[argmax(sizes)];
  const others = visible.filter((each, at) => each !== chosen && sizes[at] > 0).map(({ sheet }) => sheet);
  const note = `Sheet ${quote(chosen.sheet)} was read, as the fullest. Use --sheet for ${quoteList(others)}.`;
  return { ...chosen, notes: others.length > 0 ? [note] : [] };
}

function* batchesOf(rows: Stored[][]): Generator<RowBatch> {
  const size = rowsPerBatch(rows[0]?.length ?? 1);
  for (let start = 0; start < rows.length; start += size) {
    yield {
      rows: rows.slice(start, start + size).map((row) => row.map(toCell)),
      lineOf: (row) => start + row + 1,
    };
  }
}

/** Measured. The libraries keep objects and XML for each cell. */
const BYTES_A_CELL = 500;

export async function openXlsx(source: Source, options: ReadOptions): Promise<Grid> {
  const fileName = source.name;
  const bytes = await readWhole(source);
  let sheets: Sheet[];
  let layout: WorkbookLayout;
  try {
    layout = layoutOf(unpackWithinLimits(bytes, fileName));
    sheets = await readWorkbook(new Blob([bytes]), { trim: false });
  } catch (error) {
    throw damaged(fileName, "an xlsx workbook without a password", error);
  }
  if (sheets.length === 0)
    throw new InputError(`${quote(fileName)} has no worksheet. Add one with the table.`);
  const { sheet, data, notes } = chooseSheet(sheets, layout, options);
  const [rows, own] = [data as Stored[][], layout.sheets.get(sheet)];
  const merges = own?.merges() ?? [];
  correctTimes(rows, own, layout.date1904);
  // Until the header is found, any row may be a title, so ranges are filled only downwards.
  fillMerged(rows, merges, Infinity);
  const grid = await openSheet({ fileName, options, read: () => batchesOf(rows) });
  fillMerged(rows, merges, grid.headerLine);
  const body = rows.slice(grid.headerLine);
  return {
    ...grid,
    sheet,
    size: { heldBytes: BYTES_A_CELL * body.length * grid.names.length },
    types: grid.names.map((_, column) => typeOf(body, column)),
    notes: [...notes, ...grid.notes],
  };
}
