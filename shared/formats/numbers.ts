import { InputError, quote } from "../core/errors.ts";
import { scanDecimal } from "./scan.ts";
import type { DecimalMark } from "./source.ts";

const DECIMAL = /^[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i;
const GROUPED: Record<DecimalMark, RegExp> = {
  ".": /^[-+]?[1-9]\d{0,2}([,'’ \u00a0\u202f]\d{3})+(\.\d+)?$/,
  ",": /^[-+]?[1-9]\d{0,2}([.'’ \u00a0\u202f]\d{3})+(,\d+)?$/,
};
const EITHER_MARK = /^[-+]?[1-9]\d{0,2}[.,]\d{3}$/;
const FEWEST_THOUSANDS = 3;
const CODE = /^\s*[-+]?(0\d|\d{16})/;

/** A number written as programs write them, or NaN. */
export function parsePlainNumber(text: string): number {
  const scanned = scanDecimal(text, ".");
  if (!Number.isNaN(scanned)) return scanned;
  const value = DECIMAL.test(text) ? Number(text) + 0 : Number.NaN;
  return Number.isFinite(value) ? value : Number.NaN;
}

/**
 * A number as people write them, with spaces, a decimal comma or grouped thousands, spelt as programs do;
 * or `undefined`. With no mark known a point is one, but "1,234" is no number, as it could be two.
 */
export function plainSpelling(cell: string, mark: DecimalMark | undefined): string | undefined {
  let text = cell.trim().replace("\u2212", "-");
  if (!mark && text.includes(",") && EITHER_MARK.test(text)) return undefined;
  if (GROUPED[mark ?? "."].test(text)) text = text.replace(mark === "," ? /[^-\d,]/g : /[^-\d.]/g, "");
  if (mark === "," && text.includes(".")) return undefined;
  if (mark === ",") text = text.replace(",", ".");
  return Number.isNaN(parsePlainNumber(text)) ? undefined : text;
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
    if (!/[.,]/.test(cell) || EITHER_MARK.test(cell.trim())) continue;
    if (plainSpelling(cell, ".")) lead++;
    else if (cell.includes(",") && plainSpelling(cell, ",")) lead--;
  }
  if (lead === 0) return undefined;
  return lead > 0 ? "." : ",";
}

/** One of the cells, if they run like 784, 1.787 and 4.789: no program that prints fractions would write them so. */
export function findThousandsPoint(cells: string[]): string | undefined {
  const pointed = cells.filter((cell) => cell.includes(".") && EITHER_MARK.test(cell.trim()));
  const amongWholes = cells.some((cell) => /^\s*[-+]?\d{2,3}\s*$/.test(cell));
  return pointed.length >= FEWEST_THOUSANDS && amongWholes ? pointed[0] : undefined;
}

export function markInDoubt(opening: string, column: string): InputError {
  return new InputError(
    `${opening}, where the decimal mark is in doubt. Name it with --decimal "," or ".", or use --categorical ${quote(column)}.`,
  );
}
