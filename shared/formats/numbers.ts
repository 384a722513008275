export type DecimalMark = "." | ",";

const EXACT_DIGITS = 15;
const POWERS_OF_TEN = Array.from({ length: EXACT_DIGITS + 1 }, (_, power) => Number(`1e${power}`));
const [ZERO, MINUS, POINT] = ["0", "-", "."].map((character) => character.charCodeAt(0));

const DECIMAL = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;
const GROUPED: Record<DecimalMark, RegExp> = {
  ".": /^[-+]?[1-9]\d{0,2}([,' \u00a0\u202f]\d{3})+(\.\d+)?$/,
  ",": /^[-+]?[1-9]\d{0,2}([.' \u00a0\u202f]\d{3})+(,\d+)?$/,
};
const SHOWS_COMMA = /^[-+]?[\d. \u00a0\u202f]*\d,\d+(e[-+]?\d+)?$/i;
const SHOWS_POINT = /^[-+]?[\d, \u00a0\u202f]*\.\d+(e[-+]?\d+)?$/i;
const EITHER_MARK = /^[-+]?[1-9]\d{0,2}[.,]\d{3}$/;

/** A number written as programs write them, or NaN. */
export function parsePlainNumber(text: string): number {
  // Most cells are short decimals, for which one exact division is quicker than `Number`, and equal to it.
  const start = text.charCodeAt(0) === MINUS ? 1 : 0;
  let digits = 0;
  let point = -1;
  let at = start;
  if (text.length <= EXACT_DIGITS) {
    for (; at < text.length; at++) {
      const digit = text.charCodeAt(at) - ZERO;
      if (digit >= 0 && digit <= 9) digits = digits * 10 + digit;
      else if (digit === POINT - ZERO && point < 0 && at > start) point = at;
      else break;
    }
  }
  if (at === text.length && at > start) {
    const size = point < 0 ? digits : digits / POWERS_OF_TEN[at - point - 1];
    return start ? 0 - size : size;
  }
  const value = DECIMAL.test(text) ? Number(text) + 0 : Number.NaN;
  return Number.isFinite(value) ? value : Number.NaN;
}

/** A number as people write them, with spaces, a decimal comma or grouped thousands, or NaN. */
export function parseNumber(cell: string, mark: DecimalMark): number {
  let text = cell.trim().replace("\u2212", "-");
  if (GROUPED[mark].test(text)) text = text.replace(mark === "." ? /[^-\d.]/g : /[^-\d,]/g, "");
  if (mark === ".") return parsePlainNumber(text);
  return text.includes(".") ? Number.NaN : parsePlainNumber(text.replace(",", "."));
}

/** "1,234" is a thousand times greater under one mark than under the other. */
export function fitsEitherMark(cell: string): boolean {
  return EITHER_MARK.test(cell.trim());
}

/** The decimal mark that most of the cells show beyond doubt, if any does. */
export function findDecimalMark(rows: string[][]): DecimalMark | undefined {
  let lead = 0;
  for (const cells of rows) {
    for (const cell of cells) {
      if (fitsEitherMark(cell)) continue;
      if (
        SHOWS_POINT.test(cell.trim()) ||
        GROUPED["."].test(cell.trim()) !== GROUPED[","].test(cell.trim())
      ) {
        lead += Number.isNaN(parseNumber(cell, ".")) ? -1 : 1;
      } else if (SHOWS_COMMA.test(cell.trim())) lead--;
    }
  }
  if (lead === 0) return undefined;
  return lead > 0 ? "." : ",";
}
