import { InputError, quote } from "../core/errors.ts";
import { argmax } from "../core/numeric/arrays.ts";
import { loosely } from "../core/table/table.ts";
import { placeIn } from "./file-names.ts";
import { isBlank } from "./grid.ts";
import { plainSpelling } from "./numbers.ts";
import type { Expectation, ReadOptions } from "./source.ts";

export interface NumberedRow {
  cells: string[];
  line: number;
}

export interface Header {
  names: string[];
  /** The last line that is not data. */
  line: number;
}

/** So many rising numbers are years or wavelengths, and hardly a row of data. */
const LONG_RISE = 6;
const ROWS_COMPARED = 20;

function usualWidth(rows: NumberedRow[]): number {
  const widths = rows.map(({ cells }) => cells.length).reverse();
  return widths[argmax(widths.map((width) => widths.filter((other) => other === width).length))];
}

function filledCells({ cells }: NumberedRow): number {
  return cells.reduce((filled, cell) => filled + Number(!isBlank(cell)), 0);
}

/** A title, an export's details or a row of group names fills at most half of the table's width. */
function findHeaderRow(rows: NumberedRow[]): number {
  const width = Math.min(usualWidth(rows), Math.max(...rows.slice(0, ROWS_COMPARED).map(filledCells)));
  const besideIndex = ({ cells }: NumberedRow): boolean =>
    width === 2 && cells.length === 2 && isBlank(cells[0]);
  return rows.findIndex((row) => 2 * filledCells(row) > width || besideIndex(row));
}

function numberIn(cell: string | undefined): number {
  return Number(plainSpelling(cell ?? "", ".") ?? plainSpelling(cell ?? "", ","));
}

function isSeries(numbers: number[]): boolean {
  const steps = numbers.slice(1).map((number, position) => number - numbers[position]);
  if (numbers.length >= LONG_RISE) return steps.every((step) => step > 0) || steps.every((step) => step < 0);
  return steps.every((step) => step === 1) && (steps.length > 0 || numbers[0] === 0);
}

/**
 * A word above numbers shows a header, and so does a series such as 2023, 2024. Other numbers show data, and so do
 * words that come again lower in their columns.
 */
function looksLikeData(names: string[], body: NumberedRow[]): boolean {
  const numbers: number[] = [];
  let repeated = 0;
  for (const [column, name] of names.entries()) {
    if (/^\s*(|na|nan|\?)\s*$/i.test(name)) continue;
    const number = numberIn(name);
    if (!Number.isNaN(number)) numbers.push(number);
    else if (body.some(({ cells }) => cells[column] === name)) repeated++;
    else if (body.slice(0, ROWS_COMPARED).some(({ cells }) => !Number.isNaN(numberIn(cells[column]))))
      return false;
  }
  return numbers.length > 0 ? !isSeries(numbers) : 2 * repeated > names.length;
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

/** After training, the header is the first row with most of the needed names. It is 0 if training had no header. */
function expectedLine(rows: NumberedRow[], { needed }: Expectation): number | undefined {
  const wanted = new Set(needed.map(loosely));
  const found = rows.find(
    ({ cells }) => 2 * cells.filter((cell) => wanted.has(loosely(cell))).length > wanted.size,
  );
  const hadNone = needed.length > 0 && needed.every((name) => /^column\d+$/.test(name));
  return found?.line ?? (hadNone ? 0 : undefined);
}

/** Finds the header among a file's first rows that are not blank, unless `--header` or training settles it. */
export function findHeader(
  rows: NumberedRow[],
  fileName: string,
  { header, against }: Pick<ReadOptions, "header" | "against">,
): Header {
  if (rows.length === 0)
    throw new InputError(`${quote(fileName)} is empty. It needs a header and some rows.`);
  const width = usualWidth(rows);
  const givenLine = header ?? (against && expectedLine(rows, against));
  if (givenLine === 0)
    return { names: Array.from({ length: width }, (_, index) => `column${index + 1}`), line: 0 };
  const position = givenLine ? rows.findIndex(({ line }) => line === givenLine) : findHeaderRow(rows);
  if (position < 0)
    throw new InputError(`${placeIn(fileName, givenLine ?? 1)} holds no header. Check --header.`);

  const { cells, line } = rows[position];
  const names = [...cells];
  const body = rows.slice(position + 1);
  while (names.length > width && isBlank(names[names.length - 1])) names.pop();
  // Under a lone name, a second cell is likelier the rest of a number with a decimal comma.
  if (hasRowNames(names, body) && !(against && names.length === 1)) names.unshift("");
  if (!givenLine && looksLikeData(names, body)) {
    throw new InputError(
      `${placeIn(fileName, line)} looks like data, not a header. Use --header 0 if there is none, ` +
        `--header ${line} if it is one, or --header with the line that is.`,
    );
  }
  return { names, line };
}
