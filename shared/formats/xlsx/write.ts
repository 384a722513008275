import writeWorkbook, { type Cell } from "write-excel-file/node";
import { type ColumnType, EMPTY_TEXT, type Output } from "../grid.ts";
import { LIMITS, overLimit } from "../limits.ts";
import { isCode, parsePlainNumber } from "../numbers.ts";

/** Excel's own limits. */
const WORKSHEET = { rows: 1_048_576, columns: 16_384, cellCharacters: 32_767 };
/** What XML would drop or alter, and text that looks like the escape for those. */
const NEEDS_ESCAPE = /(?![\t\n])[\p{Cc}\uFDD0-\uFDEF\uFFFD-\uFFFF]|_(?=x[0-9A-Fa-f]{4}_)/gu;

function checkFits(amount: number, limit: number, unit: string): void {
  if (amount > limit) throw overLimit("The xlsx output", limit, unit, "Use CSV or Parquet.");
}

/** A text cell is never a formula, whatever it starts with. */
function textCell(text: string): Cell {
  checkFits(text.length, WORKSHEET.cellCharacters, "characters in a cell");
  const escaped = (character: string): string =>
    `_x${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}_`;
  // The library looks texts up in a plain object, where "constructor" is taken. It strips the NUL afterwards.
  return { type: String, value: text in {} ? `${text}\0` : text.replace(NEEDS_ESCAPE, escaped) };
}

function dateCell(value: Date, text: string): Cell {
  if (/^-?\d+:/.test(text)) return { type: Date, value, format: "[hh]:mm:ss" };
  const format = [text.includes("-") && "yyyy-mm-dd", text.includes(":") && "hh:mm:ss"]
    .filter(Boolean)
    .join(" ");
  return { type: Date, value, format };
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
  return writeWorkbook([names.map(textCell), ...body]).toBuffer();
}
