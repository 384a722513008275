// Dates and timestamps in their usual spellings. A time with no zone is taken as UTC, so that hosts agree.

import type { DateOrder } from "../core/table/table.ts";
import { detached } from "./grid.ts";
import { hourOfDay } from "./units.ts";

export const DAY_MILLISECONDS = 86_400_000;
const LONGEST_DATE = 64;
const MOST_KNOWN_DAYS = 50_000;

/** Milliseconds since 1970 under each order, or NaN. The two differ only in the likes of 01/02/2024. */
export type Readings = Record<DateOrder, number>;

const MONTHS = "january february march april may june july august september october november december".split(
  " ",
);
const WEEKDAY = /^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? +/;
const CLOCK = String.raw`(?:t|_|,? +(?:at )?)(\d\d?):(\d\d)(?::(\d\d(?:[.,]\d+)?))? ?([ap])?(?:\.?m\.?)?`;
const ZONE = String.raw` ?(?:z|utc|gmt)?(?:([-+])(\d\d):?(\d\d)?)?`;
const WITH_TIME = new RegExp(`^(.+?)${CLOCK}${ZONE}$`);
const COMPACT = new RegExp(
  String.raw`^((?:19|20)\d{6})(?:(?:[t_ ]|(?=\d{6}$))(\d\d)(\d\d)(\d\d(?:\.\d+)?)?()${ZONE})?$`,
);
const YEAR_FIRST = /^(\d{4})(?:([-/.])(\d\d?)\2(\d\d?)|-(\d\d))$/;
/** With points or dashes, a short year needs two digits for the others too: 1.2.10 is a version. */
const YEAR_LAST = /^(\d\d?)([-/.])(\d\d?)\2(\d{4}|(?<=^(?:\d\d.\d\d.|.*\/))\d\d)$/;
const DAY_THEN_NAME =
  /^(?:(?<day>\d\d?)(?:st|nd|rd|th|\.)?[- /]?)?(?<month>[a-z]{3,9})\.?,?[- /]?(?<year>\d{4}|(?<=^\d.*)\d\d)$/;
const NAME_THEN_DAY =
  /^(?<month>[a-z]{3,9})\.?[- /](?<day>\d\d?)(?:st|nd|rd|th)?(?:, ?|[- /])(?<year>\d{4}|\d\d)$/;

/** A year of two digits is from 1969 to 2068, as in POSIX. */
function midnightOf(year: string, month: number, day: number): number {
  const full = Number(year) + (year.length > 2 ? 0 : Number(year) < 69 ? 2000 : 1900);
  const date = new Date(0);
  const time = date.setUTCFullYear(full, month - 1, day);
  return date.getUTCMonth() === month - 1 && day > 0 ? time : Number.NaN;
}

/** A column has far fewer days than rows. */
const knownDays = new Map<string, Readings>();

const inEitherOrder = (time: number): Readings => ({ "day-first": time, "month-first": time });

function readDay(text: string): Readings {
  if (COMPACT.test(text))
    return inEitherOrder(midnightOf(text.slice(0, 4), Number(text.slice(4, 6)), Number(text.slice(6))));
  const iso = YEAR_FIRST.exec(text);
  if (iso) return inEitherOrder(midnightOf(iso[1], Number(iso[3] ?? iso[5]), Number(iso[4] ?? 1)));
  const [, first, , second, yearAtEnd] = YEAR_LAST.exec(text) ?? [];
  if (yearAtEnd) {
    return {
      "day-first": midnightOf(yearAtEnd, Number(second), Number(first)),
      "month-first": midnightOf(yearAtEnd, Number(first), Number(second)),
    };
  }
  const named = text.replace(WEEKDAY, "");
  const { day = "1", month, year } = (DAY_THEN_NAME.exec(named) ?? NAME_THEN_DAY.exec(named))?.groups ?? {};
  if (!month) return inEitherOrder(Number.NaN);
  return inEitherOrder(midnightOf(year, MONTHS.findIndex((name) => name.startsWith(month)) + 1, Number(day)));
}

function timeOfDay([
  hours = "0",
  minutes = "0",
  seconds = "0",
  half,
  sign,
  zoneHours = "0",
  zoneMinutes = "0",
]: string[]): number {
  const [hour, minute, second] = [Number(hours), Number(minutes), Number(seconds.replace(",", "."))];
  if (hour > (half ? 12 : 24) || minute > 59 || second >= 61) return Number.NaN;
  const ofDay = hourOfDay(hour, half);
  const offset = (sign === "-" ? -1 : 1) * (60 * Number(zoneHours) + Number(zoneMinutes));
  return 60_000 * (60 * ofDay + minute - offset) + Math.round(1000 * second);
}

/** `undefined` unless the text is a date under some order. */
export function readInstant(cell: string): Readings | undefined {
  if (cell.length > LONGEST_DATE) return undefined;
  const text = cell.trim().toLowerCase().replace(/\s+/g, " ");

  const [, day = text, ...time] = COMPACT.exec(text) ?? WITH_TIME.exec(text) ?? [];
  const midnight = knownDays.get(day) ?? readDay(day);
  if (knownDays.size === MOST_KNOWN_DAYS) knownDays.clear();
  if (!knownDays.has(day)) knownDays.set(detached(day), midnight);
  const clock = time.length > 0 ? timeOfDay(time) : 0;
  const readings = {
    "day-first": midnight["day-first"] + clock,
    "month-first": midnight["month-first"] + clock,
  };
  return Number.isNaN(readings["day-first"]) && Number.isNaN(readings["month-first"]) ? undefined : readings;
}

/** The order that a date such as 31/01/2024 shows beyond doubt. */
export function orderShown(readings: Readings): DateOrder | undefined {
  if (Number.isNaN(readings["month-first"])) return "day-first";
  return Number.isNaN(readings["day-first"]) ? "month-first" : undefined;
}

export function isSwappable(readings: Readings): boolean {
  return !orderShown(readings) && readings["day-first"] !== readings["month-first"];
}

export const ORDER_REMEDY = "Name the order with --date-order day-first or --date-order month-first";

/** Days since 1970 in ISO 8601, with no more of the time than there is. */
export function instantText(days: number): string {
  return new Date(Math.round(days * DAY_MILLISECONDS)).toISOString().replace(/(T00:00:00)?\.000Z$|Z$/, "");
}
