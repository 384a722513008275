import { unzipSync } from "fflate";
import readWorkbook, { type Sheet } from "read-excel-file/universal";
import { InputError, quote, quoteList, unknownName } from "../../core/errors.ts";
import { argmax } from "../../core/numeric/arrays.ts";
import { damaged, readWhole } from "../bytes.ts";
import { clockText, dayText, momentText } from "../dates.ts";
import { booleanText, type Cell, type ColumnType, type Grid, type RowBatch, rowsPerBatch } from "../grid.ts";
import { LIMITS, overLimit } from "../limits.ts";
import { openSheet } from "../sheet.ts";
import type { ReadOptions, Source } from "../source.ts";

type Stored = string | number | boolean | Date | null;

const FILLED_CELL = /<(?:\w+:)?c\s[^<>]*?\br="([A-Z]+)(\d+)"[^<>]*(?<!\/)>/g;
const DAY_MILLISECONDS = 86_400_000;
/** Excel keeps a time of day as a moment of this day. */
const DAY_ZERO = Date.UTC(1899, 11, 30);

/** The library unpacks everything, and pads each sheet out to its farthest cell. */
function checkUnpackedSize(bytes: Uint8Array, fileName: string): void {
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
  for (const xml of Object.values(unzipSync(bytes, { filter: ({ name }) => name.includes("worksheets/") }))) {
    let [rows, columns] = [0, 0];
    for (const [, letters, row] of Buffer.from(xml).toString("latin1").matchAll(FILLED_CELL)) {
      rows = Math.max(rows, Number(row));
      columns = Math.max(
        columns,
        [...letters].reduce((sum, letter) => 26 * sum + letter.charCodeAt(0) - 64, 0),
      );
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
}

function chooseSheet(sheets: Sheet[], wanted: string | undefined): { rows: Stored[][]; notes: string[] } {
  const names = sheets.map(({ sheet }) => sheet);
  const sizes = sheets.map(({ data }) =>
    data.reduce((size, row) => size + row.filter((cell) => cell !== null).length, 0),
  );
  const chosen = wanted === undefined ? argmax(sizes) : names.indexOf(wanted);
  if (chosen < 0) throw unknownName("sheet", wanted ?? "", names);
  const others = names.filter((_, sheet) => sheet !== chosen && sizes[sheet] > 0);
  const note = `Sheet ${quote(names[chosen])} was read, as the fullest. Use --sheet for ${quoteList(others)}.`;
  return {
    rows: sheets[chosen].data as Stored[][],
    notes: wanted === undefined && others.length > 0 ? [note] : [],
  };
}

/** The library rounds a fraction of a day down, which often lands a millisecond short of a whole second. */
function exactDate(date: Date): Date {
  return date.getUTCMilliseconds() === 999 ? new Date(date.getTime() + 1) : date;
}

function toCell(stored: Stored): Cell {
  if (typeof stored === "boolean") return booleanText(stored);
  if (!(stored instanceof Date)) return stored ?? "";
  const time = exactDate(stored).getTime();
  const nanoseconds = BigInt(time) * 1_000_000n;
  if (time >= DAY_ZERO && time < DAY_ZERO + DAY_MILLISECONDS) return clockText(nanoseconds);
  return time % DAY_MILLISECONDS === 0 ? dayText(nanoseconds) : momentText(nanoseconds);
}

function typeOf(body: Stored[][], column: number): ColumnType {
  const filled = body.map((row) => row[column] ?? null).filter((stored) => stored !== null);
  const others = filled.filter((stored) => typeof stored !== "number");
  const worksheet = new Map(
    others.map((stored) => [String(toCell(stored)), stored instanceof Date ? exactDate(stored) : stored]),
  );
  if (filled.length > 0 && filled.every((stored) => stored instanceof Date)) {
    const logical_type = { type: "TIMESTAMP", unit: "MILLIS", isAdjustedToUTC: false } as const;
    return { worksheet, parquet: { name: "", type: "INT64", logical_type } };
  }
  return { worksheet, kind: filled.every((stored) => typeof stored === "string") ? "text" : undefined };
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

export async function openXlsx(source: Source, options: ReadOptions): Promise<Grid> {
  const fileName = source.name;
  const bytes = await readWhole(source);
  let sheets: Sheet[];
  try {
    checkUnpackedSize(bytes, fileName);
    sheets = await readWorkbook(new Blob([bytes]), { trim: false });
  } catch (error) {
    throw damaged(fileName, "an xlsx workbook without a password", error);
  }
  if (sheets.length === 0)
    throw new InputError(`${quote(fileName)} has no worksheet. Add one with the table.`);
  const { rows, notes } = chooseSheet(sheets, options.sheet);
  const grid = await openSheet({ fileName, options, read: () => batchesOf(rows) });
  const body = rows.slice(grid.headerLine);
  return {
    ...grid,
    types: grid.names.map((_, column) => typeOf(body, column)),
    notes: [...notes, ...grid.notes],
  };
}
