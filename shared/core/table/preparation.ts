import { ascending, tally } from "../numeric/arrays.ts";
import { columnOf, createMatrix, type Matrix } from "./matrix.ts";
import type { CategoryColumn, Column, NumberColumn } from "./table.ts";

/** A number's blanks become `fill`, the training rows' mean. */
export interface NumberPreparation {
  name: string;
  type: "number";
  fill: number;
}

/**
 * A category becomes one indicator for each of `levels`, where `null` is the blank. Rare levels share
 * one more indicator, if `pooled`. An unseen level counts as rare, so with no pool it sets none.
 */
export interface CategoryPreparation {
  name: string;
  type: "category";
  levels: (string | null)[];
  pooled: boolean;
}

/** How one column becomes numbers for a learner. */
export type Preparation = NumberPreparation | CategoryPreparation;

export const MOST_INDICATORS = 32;
export const LEAST_ROWS_A_LEVEL = 2;

function fitNumber({ name, values }: NumberColumn, rows: Int32Array): NumberPreparation {
  let total = 0;
  let present = 0;
  for (let at = 0; at < rows.length; at++) {
    if (Number.isNaN(values[rows[at]])) continue;
    total += values[rows[at]];
    present++;
  }
  return { name, type: "number", fill: total / Math.max(1, present) };
}

function fitCategory({ name, codes, levels }: CategoryColumn, rows: Int32Array): CategoryPreparation {
  const counts = tally(
    rows.map((row) => codes[row] + 1),
    levels.length + 1,
  );
  // Names break ties: the order of `levels` depends on rows outside the training set.
  const seen = [null, ...levels]
    .map((level, position) => ({ level, count: counts[position] }))
    .filter(({ count }) => count > 0)
    .sort((a, b) => b.count - a.count || ascending(a.level ?? "", b.level ?? ""));
  const common = seen.filter(({ count }) => count >= LEAST_ROWS_A_LEVEL).slice(0, MOST_INDICATORS - 1);
  return {
    name,
    type: "category",
    levels: common.map(({ level }) => level),
    pooled: common.length < seen.length,
  };
}

export function fitPreparation(features: Column[], trainingRows: Int32Array): Preparation[] {
  return features.map((column) =>
    column.type === "number" ? fitNumber(column, trainingRows) : fitCategory(column, trainingRows),
  );
}

function widthOf(preparation: Preparation): number {
  return preparation.type === "number" ? 1 : preparation.levels.length + Number(preparation.pooled);
}

/** For each column of the prepared matrix, the feature that it came from. */
export function featureOfColumns(preparations: Preparation[]): Int32Array {
  return Int32Array.from(preparations.flatMap((each, feature) => Array(widthOf(each)).fill(feature)));
}

/** Each feature must have the type that its preparation was fitted on. */
export function prepareMatrix(features: Column[], preparations: Preparation[], rows: Int32Array): Matrix {
  const matrix = createMatrix(rows.length, featureOfColumns(preparations).length);
  let first = 0;
  for (const [feature, preparation] of preparations.entries()) {
    const column = features[feature];
    if (preparation.type === "number" && column.type === "number") {
      const output = columnOf(matrix, first);
      for (let row = 0; row < rows.length; row++) {
        const value = column.values[rows[row]];
        output[row] = Number.isNaN(value) ? preparation.fill : value;
      }
    } else if (preparation.type === "category" && column.type === "category") {
      const pool = preparation.pooled ? preparation.levels.length : -1;
      const known = new Map(preparation.levels.map((level, position) => [level, position]));
      const indicatorOf = [null, ...column.levels].map((level) => known.get(level) ?? pool);
      for (let row = 0; row < rows.length; row++) {
        const indicator = indicatorOf[column.codes[rows[row]] + 1];
        if (indicator >= 0) matrix.values[(first + indicator) * rows.length + row] = 1;
      }
    }
    first += widthOf(preparation);
  }
  return matrix;
}
