// Numbers that are written with a unit: amounts of money, percentages, and times such as 9:30.
import { type DecimalMark, HOURS } from "../core/table/table.ts";

const MAY_HAVE_UNIT = /[%:\p{Sc}]/u;
const CURRENCY = String.raw`[A-Z]{0,2}\p{Sc}`;
const DIGITS = String.raw`([-+]?[.,]?\d(?:[\d.,'’\s]*\d)?)`;
const UNIT_FIRST = new RegExp(String.raw`^([-+]?)(${CURRENCY})\s?${DIGITS}$`, "u");
const UNIT_LAST = new RegExp(String.raw`^${DIGITS}\s?(%|${CURRENCY})$`, "u");
const CLOCK = /^(-?)(\d{1,5}):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?(?:\s?([ap])m)?$/i;
/** No one who writes these before a number has a decimal comma. */
const WITH_DECIMAL_POINT = /^(US)?[$£¥₹]$/;
const LONGEST = 48;

export interface Quantity {
  /** The number as it was written, without the unit. */
  digits: string;
  unit?: string;
  /** The decimal mark that the unit implies. */
  mark?: DecimalMark;
}

/** `half` is the "a" or "p" of a 12-hour clock. */
export function hourOfDay(hour: number, half: string | undefined): number {
  return half ? (hour % 12) + (half.toLowerCase() === "p" ? 12 : 0) : hour;
}

function hoursOf([, sign, hours, minutes, seconds = "0", half]: string[]): string {
  const hour = hourOfDay(Number(hours), half);
  return sign + String((3600 * hour + 60 * Number(minutes) + Number(seconds)) / 3600);
}

/** Callers split the same cell several times in a row, so the last answer is kept. */
let latest = { cell: "", quantity: { digits: "" } as Quantity };

export function splitUnit(cell: string): Quantity {
  if (cell !== latest.cell) latest = { cell, quantity: quantityOf(cell) };
  return latest.quantity;
}

function quantityOf(cell: string): Quantity {
  const text = cell.trim().replace("\u2212", "-");
  if (text.length > LONGEST || !MAY_HAVE_UNIT.test(text)) return { digits: text };
  const clock = CLOCK.exec(text);
  if (clock) return { digits: hoursOf(clock), unit: HOURS, mark: "." };
  // Accountants put a loss in brackets.
  const signed = text.replace(/^\((.*)\)$/, "-$1");
  const [, sign, currency, amount] = UNIT_FIRST.exec(signed) ?? [];
  if (currency)
    return {
      digits: sign + amount,
      unit: currency,
      mark: WITH_DECIMAL_POINT.test(currency) ? "." : undefined,
    };
  const [, digits = text, unit] = UNIT_LAST.exec(signed) ?? [];
  return { digits, unit };
}
