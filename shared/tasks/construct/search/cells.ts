import { gather } from "../../../core/numeric/arrays.ts";
import { sin } from "../../../core/numeric/portable-math.ts";
import { wordsOf } from "../../../core/preparation/preparation.ts";
import type { NewRows } from "../../../core/table/new-rows.ts";
import type { CellSource, DatePart, TEXT_MEASURES } from "./sources.ts";
import { columnNamed } from "./sources.ts";

const DAY_MILLISECONDS = 86_400_000;

const PART_OF: Record<DatePart, (date: Date) => number> = {
  hour: (date) => date.getUTCHours(),
  // Monday is 0, as in pandas.
  weekday: (date) => (date.getUTCDay() + 6) % 7,
  day: (date) => date.getUTCDate(),
  "day of year": (date) =>
    1 + Math.floor((date.getTime() - Date.UTC(date.getUTCFullYear(), 0)) / DAY_MILLISECONDS),
  month: (date) => date.getUTCMonth() + 1,
  year: (date) => date.getUTCFullYear(),
};

export const PERIODS: Partial<Record<DatePart, number>> = { hour: 24, weekday: 7, "day of year": 365.25 };

const MEASURES: Record<(typeof TEXT_MEASURES)[number], (text: string) => number> = {
  length: (text) => [...text].length,
  "word count": (text) => text.match(/\S+/g)?.length ?? 0,
  "digit count": (text) => text.match(/[0-9]/g)?.length ?? 0,
};

export function partsOf(days: Float64Array, part: DatePart): Float64Array {
  const date = new Date(0);
  return days.map((value) => {
    date.setTime(Math.round(value * DAY_MILLISECONDS));
    return PART_OF[part](date);
  });
}

export function cellValues(source: CellSource, { columns, rows }: NewRows): Float64Array {
  const numbersIn = (name: string): Float64Array => gather(columnNamed(columns, name, "number").values, rows);
  switch (source.kind) {
    case "number":
      return numbersIn(source.column);
    case "part":
      return partsOf(numbersIn(source.column), source.part);
    case "wave": {
      const pace = (2 * Math.PI * source.turns) / (PERIODS[source.part] as number);
      return partsOf(numbersIn(source.column), source.part).map((part) =>
        sin(pace * part + (source.cosine ? Math.PI / 2 : 0)),
      );
    }
    case "gap": {
      const since = numbersIn(source.since);
      return numbersIn(source.column).map((days, at) => days - since[at]);
    }
  }
  const column = columnNamed(columns, source.column, "category");
  const { codes, levels } = column;
  if (source.kind === "level")
    return Float64Array.from(rows, (row) => +((levels[codes[row]] ?? null) === source.level));
  if (source.kind === "measure")
    return Float64Array.from(rows, (row) => MEASURES[source.measure](levels[codes[row]] ?? ""));
  const words = wordsOf(column);
  return Float64Array.from(rows, (row) => +Boolean(words[codes[row]]?.has(source.word)));
}
