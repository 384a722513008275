import { InputError, quote } from "../core/errors.ts";
import { argmax } from "../core/numeric/arrays.ts";
import { parsePlainNumber } from "./numbers.ts";

export interface NumberedRow {
  cells: string[];
  line: number;
}

export interface Header {
  /** A column with no name, such as pandas' index or R's row names, has "". */
  names: string[];
  /** The last line that is not data. */
  line: number;
  /** Lines with text above the header. */
  titleLines: number;
}

const PANDAS_UNNAMED = /^Unnamed: \d+$/;

export function isBlank(cell: string): boolean {
  return cell.trim() === "";
}

function usualWidth(rows: NumberedRow[]): number {
  const widths = rows.map(({ cells }) => cells.length).reverse();
  return widths[argmax(widths.map((width) => widths.filter((other) => other === width).length))];
}

/** A title is one piece of text, or a line far narrower than the table. */
function isTitle({ cells }: NumberedRow, width: number): boolean {
  return width > 1 && (cells.slice(1).every(isBlank) || cells.length <= (width - 1) / 2);
}

/** Numbers make a plausible header only when they count the columns. */
function looksLikeData(names: string[]): boolean {
  const numbers = names.filter((name) => name !== "").map(parsePlainNumber);
  return !numbers.some(Number.isNaN) && numbers.some((number, position) => number !== numbers[0] + position);
}

/** R leaves the row names' column out of the header, so every row has one cell more. */
function hasRowNames(names: string[], body: NumberedRow[]): boolean {
  return (
    body.length > 0 &&
    body.every(({ cells }) => cells.length === names.length + 1) &&
    body.some(({ cells }) => !isBlank(cells[names.length])) &&
    new Set(body.map(({ cells }) => cells[0])).size === body.length
  );
}

function checkDistinct(names: string[], where: string): void {
  const seen = new Set<string>();
  for (const name of names) {
    if (seen.has(name)) {
      throw new InputError(
        `${where} names two columns ${quote(name)}. Rename one, or use --header 0 if it is data.`,
      );
    }
    if (name !== "") seen.add(name);
  }
}

/** Finds the header among a file's first rows that are not blank, or takes it from `givenLine`. */
export function findHeader(rows: NumberedRow[], fileName: string, givenLine: number | undefined): Header {
  if (rows.length === 0)
    throw new InputError(`${quote(fileName)} is empty. It needs a header and some rows.`);
  const width = usualWidth(rows);
  if (givenLine === 0) {
    return {
      names: Array.from({ length: width }, (_, index) => `column${index + 1}`),
      line: 0,
      titleLines: 0,
    };
  }
  const position = givenLine
    ? rows.findIndex(({ line }) => line === givenLine)
    : Math.max(
        0,
        rows.findIndex((row) => !isTitle(row, width)),
      );
  if (position < 0)
    throw new InputError(`Line ${givenLine} of ${quote(fileName)} holds no header. Check --header.`);

  const { cells, line } = rows[position];
  const where = `Line ${line} of ${quote(fileName)}`;
  const names = cells.map((cell) => cell.trim().normalize().replace(PANDAS_UNNAMED, ""));
  if (!givenLine && looksLikeData(names)) {
    throw new InputError(
      `${where} holds only numbers, so it may not be a header. Use --header 0 if there is none, or --header ${line} if it is one.`,
    );
  }
  while (names.length > width && names.at(-1) === "") names.pop();
  checkDistinct(names, where);
  if (hasRowNames(names, rows.slice(position + 1))) names.unshift("");
  return { names, line, titleLines: position };
}
