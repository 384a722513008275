import { InputError, quote } from "../core/errors.ts";
import type { DecimalMark } from "../core/table/table.ts";
import { HOURS, PERCENT } from "../core/table/table.ts";
import { scanDecimal } from "./scan.ts";
import { splitUnit } from "./units.ts";

const DECIMAL = /^[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i;
const GROUPED: Record<DecimalMark, RegExp> = {
  ".": /^[-+]?[1-9]\d{0,2}([,'’ \u00a0\u202f]\d{3})+(\.\d+)?$/,
  ",": /^[-+]?[1-9]\d{0,2}([.'’ \u00a0\u202f]\d{3})+(,\d+)?$/,
};
const EITHER_MARK = /^[-+]?[1-9]\d{0,2}[.,]\d{3}$/;
/** Fewer cells like 1.787 than this may have three decimals by chance. */
const FEWEST_THOUSANDS = 3;
const CODE = /^\s*[-+]?(0\d|\d{16})/;

/** A number written as programs write them, or NaN. */
export function parsePlainNumber(text: string): number {
  const scanned = scanDecimal(text, ".");
  if (!Number.isNaN(scanned)) return scanned;
  const value = DECIMAL.test(text) ? Number(text) + 0 : Number.NaN;
  return Number.isFinite(value) ? value : Number.NaN;
}

function plainDigits(digits: string, mark: DecimalMark | undefined): string | undefined {
  let text = digits;
  if (!mark && text.includes(",") && EITHER_MARK.test(text)) return undefined;
  if (GROUPED[mark ?? "."].test(text)) text = text.replace(mark === "," ? /[^-\d,]/g : /[^-\d.]/g, "");
  if (mark === "," && text.includes(".")) return undefined;
  if (mark === ",") text = text.replace(",", ".");
  return Number.isNaN(parsePlainNumber(text)) ? undefined : text;
}

/**
 * A number as people write them, with spaces, a decimal comma, grouped thousands or a unit, spelt as programs
 * do; or `undefined`. With no mark known a point is one, but "1,234" is no number, as it could be two.
 */
export function plainSpelling(cell: string, mark: DecimalMark | undefined): string | undefined {
  const { digits, unit, mark: implied } = splitUnit(cell);
  if (!unit) return plainDigits(digits, mark);
  // With a unit it is surely a number, so its own mark counts where it shows one.
  const plain = EITHER_MARK.test(digits)
    ? plainDigits(digits, implied ?? mark)
    : (plainDigits(digits, ".") ?? plainDigits(digits, ","));
  return plain && unit === PERCENT ? String(Number(`${plain}e-2`)) : plain;
}

/** The mark in a cell such as 1.234, which could be a decimal mark or group thousands. */
export function ambiguousMark(cell: string): DecimalMark | undefined {
  const { digits, mark } = splitUnit(cell);
  return !mark && EITHER_MARK.test(digits) ? (digits.at(-4) as DecimalMark) : undefined;
}

export function isNumberUnderSomeMark(cell: string): boolean {
  return Boolean(plainSpelling(cell, ".") ?? plainSpelling(cell, ","));
}

/** Digits that a number would not give back: a leading zero, or more than a float holds. */
export function isCode(text: string): boolean {
  return CODE.test(text);
}

/** The decimal mark that most of the cells show beyond doubt, if any does. */
export function findDecimalMark(cells: string[]): DecimalMark | undefined {
  let lead = 0;
  for (const cell of cells) {
    const { digits, unit } = splitUnit(cell);
    if (!/[.,]/.test(digits) || EITHER_MARK.test(digits) || unit === HOURS) continue;
    if (plainDigits(digits, ".")) lead++;
    else if (digits.includes(",") && plainDigits(digits, ",")) lead--;
  }
  if (lead === 0) return undefined;
  return lead > 0 ? "." : ",";
}

/** One of the cells, if they run like 784, 1.787 and 4.789: no program that prints fractions would write them so. */
export function findThousandsPoint(cells: string[]): string | undefined {
  const pointed = cells.filter((cell) => ambiguousMark(cell) === ".");
  const amongWholes = cells.some((cell) => /^[-+]?\d{2,3}$/.test(splitUnit(cell).digits));
  return pointed.length >= FEWEST_THOUSANDS && amongWholes ? pointed[0] : undefined;
}

export function markInDoubt(opening: string, column: string): InputError {
  return new InputError(
    `${opening}, where the decimal mark is in doubt. Name it with --decimal "," or ".", or use --categorical ${quote(column)}.`,
  );
}
