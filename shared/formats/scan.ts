import type { DecimalMark } from "../core/table/table.ts";
import type { Cell, RowBatch, Scan } from "./grid.ts";

export interface Dialect {
  delimiter: string;
  /** With "\n", a "\r" before it is dropped, so that files with mixed endings read as well. */
  newline: "\n" | "\r";
}

/** Every power that a float holds exactly. */
const POWERS_OF_TEN = Float64Array.from({ length: 23 }, (_, power) => Number(`1e${power}`));
const [ZERO, MINUS] = ["0", "-"].map((character) => character.charCodeAt(0));
/** Veltkamp's constant, which splits a float into two halves. */
const SPLITTER = 2 ** 27 + 1;
const ROUNDING_MARGIN = 1e-9;

/** Where the last scan stopped. Returning it beside the number would allocate for every cell. */
let stop = 0;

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

/** The digits from `from` on, around an optional mark, or NaN. Equal to `Number`, and much quicker. */
function scanFrom(text: string, from: number, mark: number): number {
  const end = Math.min(text.length, from + POWERS_OF_TEN.length - 1);
  const minus = Number(text.charCodeAt(from) === MINUS);
  const start = from + minus;
  let whole = 0;
  let point = -1;
  let at = start;
  for (; at < end && whole < 1e14; at++) {
    const code = text.charCodeAt(at);
    if (code >= ZERO && code <= ZERO + 9) whole = whole * 10 + (code - ZERO);
    else if (code === mark && point < 0 && at > start) point = at;
    else break;
  }
  stop = at;
  if (at === start) return Number.NaN;
  const power = POWERS_OF_TEN[point < 0 ? 0 : at - point - 1];
  const size = whole < 1e14 || point < 0 ? whole / power : scanTail(text, end, whole, power);
  return (1 - 2 * minus) * size + 0;
}

/** Digits past the fifteenth no longer fit in one float with the others. */
function scanTail(text: string, end: number, whole: number, power: number): number {
  const start = stop;
  let tail = 0;
  for (; stop < end; stop++) {
    const digit = text.charCodeAt(stop) - ZERO;
    if (digit < 0 || digit > 9) break;
    tail = tail * 10 + digit;
  }
  return divideExactly(whole, tail / POWERS_OF_TEN[stop - start], power);
}

/** A cell that is nothing but such digits, as most are, or else NaN. */
export function scanDecimal(text: string, mark: DecimalMark): number {
  const value = text === "" ? Number.NaN : scanFrom(text, 0, mark.charCodeAt(0));
  return stop === text.length ? value : Number.NaN;
}

/**
 * The whole lines of a text, with such cells as numbers. Making a string of each first, as a CSV parser must,
 * would double the time that a numeric file takes. It gives up at any quote that does not simply enclose a cell.
 */
export function scanRows(
  text: string,
  { delimiter, newline }: Dialect,
  { mark, only }: Scan,
): Pick<RowBatch, "rows" | "lines"> | undefined {
  const separator = delimiter.charCodeAt(0);
  const markCode = mark.charCodeAt(0);
  const rows: Cell[][] = [];
  let quote = text.indexOf('"');
  const lines: string[] | undefined = only && [];
  for (
    let from = 0, next = text.indexOf(newline);
    next >= 0;
    from = next + 1, next = text.indexOf(newline, from)
  ) {
    const end = next > from && text[next - 1] === "\r" ? next - 1 : next;
    const cells: Cell[] = [];
    lines?.push(text.slice(from, end));
    for (; from <= end; from = stop + 1) {
      const value = scanFrom(text, from, markCode);
      const isNumber = !Number.isNaN(value) && (stop === end || text.charCodeAt(stop) === separator);
      if (isNumber && (!only || only[cells.length] === 1)) cells.push(value);
      else if (from === quote) {
        stop = text.indexOf('"', from + 1) + 1;
        if (stop === 0 || stop > end || (stop < end && text.charCodeAt(stop) !== separator)) return undefined;
        cells.push(text.slice(from + 1, stop - 1));
        quote = text.indexOf('"', stop);
      } else {
        while (stop < end && text.charCodeAt(stop) !== separator) stop++;
        if (quote >= 0 && quote < stop) return undefined;
        cells.push(text.slice(from, stop));
      }
    }
    rows.push(cells);
  }
  return { rows, lines };
}
