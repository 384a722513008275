import { argmax, ascending, gather } from "../numeric/arrays.ts";
import { distributionOf, percentile } from "../operators/order-statistics.ts";
import type { CategoryColumn, Column, NumberColumn } from "../table/table.ts";
import type { CategoryPreparation, Preparation, TextPreparation } from "./preparation.ts";
import { wordsOf } from "./preparation.ts";

/** A text's words, and the indicators that a category may always have. */
export const USUAL_INDICATORS = 32;
export const LEAST_ROWS_A_LEVEL = 2;
/** Any further level needs this share of the rows, or else this many, while its category's cells are within bounds. */
const ENOUGH = { share: 0.001, rows: 10, cells: 1 << 25 };

export type PreparationChoice = {
  /** mean, median, most_frequent, constant (0), or iterative, which starts from the mean; or native, which leaves blanks. */
  impute: string;
  /** Otherwise a category's blank is a level of its own. */
  fillsCategories: boolean;
  /** one-hot, ordinal, native; pooled: one-hot with the rare levels pooled; or common, which pools all but a few. */
  encode: string;
};

const FIXED: PreparationChoice = { impute: "mean", fillsCategories: false, encode: "pooled" };
/** For distances and rough ensembles, which gain little from a wide table. */
export const NARROW: PreparationChoice = { ...FIXED, encode: "common" };
export const NATIVE: PreparationChoice = { impute: "native", fillsCategories: false, encode: "native" };

/** The fixed preparation for a learner. */
export function choiceFor({ native }: { native?: boolean }): PreparationChoice {
  return native ? NATIVE : FIXED;
}

type Level = string | null;

function fillOf({ values }: NumberColumn, rows: Int32Array, strategy: string): number | undefined {
  let [total, present] = [0, 0];
  for (let at = 0; at < rows.length; at++) {
    if (Number.isNaN(values[rows[at]])) continue;
    total += values[rows[at]];
    present++;
  }
  if (present === 0 || strategy === "constant") return 0;
  // With no blanks to learn a direction from, a native learner is best given the mean too.
  if (strategy === "native" && present < rows.length) return undefined;
  if (["mean", "iterative", "native"].includes(strategy)) return total / present;
  const distribution = distributionOf(gather(values, rows).filter((value) => !Number.isNaN(value)));
  return strategy === "median"
    ? percentile(distribution, 50)
    : distribution.values[argmax(distribution.counts)];
}

/** scikit-learn's order once pandas has read the column: by value if all are numbers, and the blank last. */
export function levelOrder({ levels }: CategoryColumn): (a: Level, b: Level) => number {
  const numeric = levels.every((level) => Number.isFinite(Number(level)));
  return (a, b) => {
    if (a === null || b === null) return Number(a === null) - Number(b === null);
    return (numeric && Number(a) - Number(b)) || ascending(a, b);
  };
}

/** The commonest first. Names break ties: the order of a column's levels depends on rows outside the training set. */
function byCount<Name extends Level>(counts: Iterable<[Name, number]>, least: number): Name[] {
  return [...counts]
    .filter(([, count]) => count >= least)
    .sort(([a, first], [b, second]) => second - first || ascending<string>(a ?? "", b ?? ""))
    .map(([name]) => name);
}

/** By a cell's code plus 1. */
export function countCodes({ codes, levels }: CategoryColumn, rows: Int32Array): Int32Array {
  const counts = new Int32Array(levels.length + 1);
  for (let at = 0; at < rows.length; at++) counts[codes[rows[at]] + 1]++;
  return counts;
}

/** How many levels can have an indicator, and how many have enough rows to deserve one. */
export function indicatorsFor(counts: Int32Array, rows: number): { room: number; deserved: number } {
  const enough = Math.max(LEAST_ROWS_A_LEVEL, Math.min(ENOUGH.rows, ENOUGH.share * rows));
  return {
    room: Math.max(USUAL_INDICATORS - 1, Math.floor(ENOUGH.cells / rows)),
    deserved: counts.filter((count) => count >= enough).length,
  };
}

function fitCategory(
  column: CategoryColumn,
  rows: Int32Array,
  choice: PreparationChoice,
): CategoryPreparation {
  const { name, levels } = column;
  const counts = countCodes(column, rows);
  const counted = (): [Level, number][] => [null, ...levels].map((level, at) => [level, counts[at]]);
  if (choice.encode === "native")
    return {
      name,
      type: "category",
      levels: byCount(counted(), LEAST_ROWS_A_LEVEL),
      pooled: false,
      ordinal: true,
      native: true,
    };
  const most = Math.max(1, counts[1 + argmax(counts.subarray(1))] ?? 0);
  const modes = choice.fillsCategories ? levels.filter((_, code) => counts[code + 1] === most) : [];
  const fill = modes.length > 1 ? modes.sort(levelOrder(column))[0] : modes.at(0);
  if (fill !== undefined) counts[levels.indexOf(fill) + 1] += counts[0];
  if (fill !== undefined || choice.encode === "ordinal") counts[0] = 0;
  const pools = choice.encode === "pooled" || choice.encode === "common";
  const { room, deserved } = indicatorsFor(counts, rows.length);
  const kept = pools
    ? byCount(counted(), LEAST_ROWS_A_LEVEL).slice(
        0,
        Math.max(USUAL_INDICATORS - 1, choice.encode === "pooled" ? Math.min(room, deserved) : 0),
      )
    : byCount(counted(), 1);
  const pooled = kept.length < counts.filter((count) => count > 0).length;
  return {
    name,
    type: "category",
    levels: kept,
    pooled,
    ...(fill !== undefined && { fill }),
    ...(choice.encode === "ordinal" && { ordinal: true }),
  };
}

function fitText(column: CategoryColumn, rows: Int32Array): TextPreparation {
  const cells = countCodes(column, rows);
  const counts = new Map<string, number>();
  for (const [code, words] of wordsOf(column).entries())
    for (const word of words) counts.set(word, (counts.get(word) ?? 0) + cells[code + 1]);
  const words = byCount(counts, LEAST_ROWS_A_LEVEL).slice(0, USUAL_INDICATORS).sort(ascending);
  // Every feature must make a column, so one with no common word gets one that is always 0.
  return { name: column.name, type: "text", words: words.length > 0 ? words : [""] };
}

/** Fitted on the training rows alone. With no choice, it is the fixed preparation. */
export function fitPreparation(features: Column[], rows: Int32Array, choice = FIXED): Preparation[] {
  return features.map((column) => {
    if (column.type === "number")
      return { name: column.name, type: "number", fill: fillOf(column, rows, choice.impute) };
    return column.kind === "text" ? fitText(column, rows) : fitCategory(column, rows, choice);
  });
}
