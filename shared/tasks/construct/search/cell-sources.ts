// The sources that a table offers before anything is learnt.

import { argsortDown, ascending, gather, range } from "../../../core/numeric/arrays.ts";
import { anovaF } from "../../../core/operators/filters.ts";
import { filterScores } from "../../../core/preparation/filter-scores.ts";
import { countCodes, fitPreparation } from "../../../core/preparation/fit.ts";
import { inputColumns } from "../../../core/table/dataset.ts";
import type { CategoryColumn, Column } from "../../../core/table/table.ts";
import { namesOf } from "../../../core/table/table.ts";
import { allows, suitsTrees } from "./settings.ts";
import type { CellSource, DatePart } from "./sources.ts";
import { DATE_PARTS, TEXT_MEASURES } from "./sources.ts";
import type { Leaf, WorkingTable } from "./working-table.ts";

const MOST_NUMBERS = 200;
const MOST_LEVELS = 60;
/** A level needs this share of the rows to be crossed with other columns. */
const LEAST_LEVEL_SHARE = 0.03;
const MOST_DATES_PAIRED = 6;
/** The harmonics that are tried for each cycle. */
const MOST_TURNS = { hour: 4, weekday: 2, "day of year": 2 };

function dateSources(dates: string[], waves: boolean): CellSource[] {
  const ofEach = dates.flatMap((column): CellSource[] => [
    ...DATE_PARTS.map((part) => ({ kind: "part" as const, column, part })),
    ...Object.entries(waves ? MOST_TURNS : {}).flatMap(([part, most]) =>
      Array.from(range(2 * most), (at) => ({
        kind: "wave" as const,
        column,
        part: part as DatePart,
        turns: 1 + (at >> 1),
        cosine: at % 2 === 1,
      })),
    ),
  ]);
  const paired = dates.slice(0, MOST_DATES_PAIRED);
  return [
    ...ofEach,
    ...paired.flatMap((column, at) =>
      paired.slice(0, at).map((since) => ({ kind: "gap" as const, column, since })),
    ),
  ];
}

function textSources(column: Column, rows: Int32Array): CellSource[] {
  const [prepared] = fitPreparation([column], rows);
  const words = prepared.type === "text" ? prepared.words.filter(Boolean) : [];
  return [
    ...TEXT_MEASURES.map((measure) => ({ kind: "measure" as const, column: column.name, measure })),
    ...words.map((word) => ({ kind: "word" as const, column: column.name, word })),
  ];
}

function levelSources(column: CategoryColumn, rows: Int32Array): CellSource[] {
  const counts = countCodes(column, rows);
  const common = [null, ...column.levels].filter((_, at) => counts[at] >= LEAST_LEVEL_SHARE * rows.length);
  // By name, since the order of a column's levels depends on rows outside the search.
  return common
    .sort((a, b) => ascending(a ?? "", b ?? ""))
    .map((level) => ({ kind: "level", column: column.name, level }));
}

/** Constant sources are left out. Of a very wide table's numbers, only the best by ANOVA F are taken. */
export function cellLeaves(table: WorkingTable): Leaf[] {
  const { dataset, settings } = table.context;
  const { features, labelled } = dataset;
  const [all, smooth] = [inputColumns(dataset), !suitsTrees(settings)];
  let numbers = features.filter(({ type, kind }) => type === "number" && kind !== "date");
  if (numbers.length > MOST_NUMBERS) {
    const best = argsortDown(filterScores({ ...dataset, features: numbers }, anovaF)).slice(0, MOST_NUMBERS);
    numbers = numbers.filter((_, at) => best.includes(at));
  }
  const categories = features.filter(
    (column): column is CategoryColumn => column.type === "category" && column.kind !== "text",
  );
  const sources: CellSource[] = [
    ...numbers.map(({ name }) => ({ kind: "number" as const, column: name })),
    ...(allows(settings, "dates")
      ? dateSources(namesOf(all.filter(({ kind }) => kind === "date")), smooth && allows(settings, "curves"))
      : []),
    ...(allows(settings, "text")
      ? all.filter(({ kind }) => kind === "text").flatMap((column) => textSources(column, labelled))
      : []),
    ...(smooth ? categories.flatMap((column) => levelSources(column, labelled)).slice(0, MOST_LEVELS) : []),
  ];
  return sources
    .map((source) => table.leafOf(source))
    .filter(({ values }) => {
      const own = gather(values, labelled).filter((value) => !Number.isNaN(value));
      return own.some((value) => value !== own[0]);
    });
}
