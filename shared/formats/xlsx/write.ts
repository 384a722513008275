import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import writeWorkbook, { type Cell } from "write-excel-file/node";
import { type ColumnType, EMPTY_TEXT, type Output } from "../grid.ts";
import { DAY_MILLISECONDS } from "../instants.ts";
import { LIMITS, overLimit } from "../limits.ts";
import { isCode, parsePlainNumber } from "../numbers.ts";
import { DAY_ZERO } from "./cells.ts";

const SHARED_STRINGS = "xl/sharedStrings.xml";
/** Excel's own limits. */
const WORKSHEET = { rows: 1_048_576, columns: 16_384, cellCharacters: 32_767 };

/**
 * The library drops characters that XML cannot hold. So each is written as U+E000 and its code, which `withEscapes`
 * turns into Excel's own escape, `_xHHHH_`, in the finished file.
 */
const NEEDS_MARK = /(?![\t\n])[\p{Cc}\uE000\uFDD0-\uFDEF\uFFFD-\uFFFF]/gu;
const marked = (character: string): string =>
  `\uE000${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}`;

function withEscapes(workbook: Uint8Array): Uint8Array {
  const files = unzipSync(workbook);
  files[SHARED_STRINGS] = strToU8(strFromU8(files[SHARED_STRINGS]).replace(/\uE000(.{4})/g, "_x$1_"));
  return zipSync(files);
}

function checkFits(amount: number, limit: number, unit: string): void {
  if (amount > limit) throw overLimit("The xlsx output", limit, unit, "Use CSV or Parquet.");
}

/** A text cell is never a formula, whatever it starts with. */
function textCell(text: string): Cell {
  checkFits(text.length, WORKSHEET.cellCharacters, "characters in a cell");
  return { type: String, value: text.replace(NEEDS_MARK, marked) };
}

/** As a number, since the library would move a time of day or a short duration by a day. */
function dateCell(date: Date, text: string): Cell {
  const value = (date.getTime() - DAY_ZERO) / DAY_MILLISECONDS;
  if (/^-?\d+:/.test(text)) return { type: Number, value, format: "[hh]:mm:ss" };
  const format = [text.includes("-") && "yyyy-mm-dd", text.includes(":") && "hh:mm:ss"]
    .filter(Boolean)
    .join(" ");
  return { type: Number, value, format };
}

function isNumber(text: string): boolean {
  return !Number.isNaN(parsePlainNumber(text)) && !isCode(text);
}

function cellMaker(type: ColumnType | undefined, rows: string[][], column: number): (text: string) => Cell {
  const worksheet = type?.worksheet;
  const holdsNumbers = type?.kind
    ? type.kind === "number"
    : rows.every((cells) => cells[column] === "" || isNumber(cells[column]));
  return (text) => {
    if (text === "" || text === EMPTY_TEXT || (text === "NaN" && type?.kind === "number")) return null;
    const stored = worksheet?.get(text);
    if (stored instanceof Date) return dateCell(stored, text);
    if (typeof stored === "boolean") return stored;
    const isNumeric = worksheet
      ? stored === undefined && Number.isFinite(parsePlainNumber(text)) && !/^-?0\d/.test(text)
      : holdsNumbers && isNumber(text);
    return isNumeric ? Number(text) : textCell(text);
  };
}

export async function writeXlsx({ names, types, batches }: Output): Promise<Uint8Array> {
  checkFits(names.length, WORKSHEET.columns, "columns");
  const rows: string[][] = [];
  for await (const batch of batches) {
    for (const cells of batch) rows.push(cells);
    checkFits(rows.length + 1, WORKSHEET.rows, "rows");
    checkFits(rows.length * names.length, LIMITS.worksheetCells, "cells");
  }
  const makers = types.map((type, column) => cellMaker(type, rows, column));
  const body = rows.map((cells) => cells.map((text, column) => makers[column](text)));
  const workbook = await writeWorkbook([names.map(textCell), ...body]).toBuffer();
  const hasMarks = [names, ...rows].some((cells) => cells.some((text) => text.search(NEEDS_MARK) >= 0));
  return hasMarks ? withEscapes(workbook) : workbook;
}
