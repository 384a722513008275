export type DecimalMark = "." | ",";

/** Every power that a float holds exactly. */
const POWERS_OF_TEN = Float64Array.from({ length: 23 }, (_, power) => Number(`1e${power}`));
const [ZERO, MINUS, POINT, COMMA] = ["0", "-", ".", ","].map((character) => character.charCodeAt(0));
const SPLITTER = 2 ** 27 + 1;
const ROUNDING_MARGIN = 1e-9;

const DECIMAL = /^[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i;
const GROUPED: Record<DecimalMark, RegExp> = {
  ".": /^[-+]?[1-9]\d{0,2}([,'’ \u00a0\u202f]\d{3})+(\.\d+)?$/,
  ",": /^[-+]?[1-9]\d{0,2}([.'’ \u00a0\u202f]\d{3})+(,\d+)?$/,
};
const EITHER_MARK = /^[-+]?[1-9]\d{0,2}[.,]\d{3}$/;
const CODE = /^\s*[-+]?(0\d|\d{16})/;

/** (whole + fraction) / power, rounded once, or NaN when that lies too near a tie to be sure. */
function divideExactly(whole: number, fraction: number, power: number): number {
  const quotient = whole / power;
  // Dekker's product: halves of 26 bits multiply without rounding, which gives the division's remainder.
  const high = SPLITTER * quotient - (SPLITTER * quotient - quotient);
  const powerHigh = SPLITTER * power - (SPLITTER * power - power);
  const low = quotient - high;
  const powerLow = power - powerHigh;
  const product = quotient * power;
  const lost = high * powerHigh - product + high * powerLow + low * powerHigh + low * powerLow;
  const rest = (whole - product - lost + fraction) / power;
  const value = quotient + rest * (1 + ROUNDING_MARGIN);
  return value === quotient + rest * (1 - ROUNDING_MARGIN) ? value : Number.NaN;
}

/** Digits around an optional mark, as most cells are, or else NaN. Equal to `Number`, and much quicker. */
export function scanDecimal(text: string, mark: DecimalMark): number {
  const { length } = text;
  if (length === 0 || length >= POWERS_OF_TEN.length) return Number.NaN;
  const markDigit = (mark === "." ? POINT : COMMA) - ZERO;
  const start = Number(text.charCodeAt(0) === MINUS);
  let whole = 0;
  let point = -1;
  let at = start;
  for (; at < length && whole < 1e14; at++) {
    const digit = text.charCodeAt(at) - ZERO;
    if (digit >= 0 && digit <= 9) whole = whole * 10 + digit;
    else if (digit === markDigit && point < 0 && at > start) point = at;
    else return Number.NaN;
  }
  if (at === start) return Number.NaN;
  const power = POWERS_OF_TEN[point < 0 ? 0 : at - point - 1];
  if (at === length) return ((1 - 2 * start) * whole) / power + 0;

  // Digits past the fifteenth no longer fit beside the others.
  if (point < 0) return Number.NaN;
  const scale = POWERS_OF_TEN[length - at];
  let tail = 0;
  for (; at < length; at++) {
    const digit = text.charCodeAt(at) - ZERO;
    if (digit < 0 || digit > 9) return Number.NaN;
    tail = tail * 10 + digit;
  }
  const size = divideExactly(whole, tail / scale, power);
  return start ? -size : size;
}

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
