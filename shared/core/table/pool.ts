import { range, sum } from "../numeric/arrays.ts";
import type { Random } from "../numeric/random.ts";
import { randomIndex } from "../numeric/random.ts";
import type { Dataset } from "./dataset.ts";
import { rolesAfter, rowsByClass } from "./dataset.ts";
import { takeRows } from "./new-rows.ts";
import { originsAfter } from "./origins.ts";

/** Rows of the table, a list for each class. Regression has one list. */
export type Pool = Int32Array[];

const LEAST_ROWS_A_CLASS = 25;

/** The dataset's rows by class. Rows that weigh nothing are left out. */
export function poolOf({ target, labelled, weights }: Dataset): Pool {
  return rowsByClass(target, weights ? labelled.filter((row) => weights[row] > 0) : labelled);
}

export function rowsOf(pool: Pool): Int32Array {
  const rows = new Int32Array(sum(pool.map((own) => own.length)));
  let filled = 0;
  for (const own of pool) {
    rows.set(own, filled);
    filled += own.length;
  }
  return rows.sort();
}

/** A random subset of about `most` rows, with the classes in proportion, except that none becomes tiny. */
export function atMostRows(dataset: Dataset, most: number, random: Random): Dataset {
  const share = most / dataset.labelled.length;
  if (share >= 1) return dataset;
  const draw = (rows: Int32Array): Int32Array =>
    drawRows(rows, Math.max(LEAST_ROWS_A_CLASS, Math.round(share * rows.length)), random);
  return { ...dataset, labelled: rowsOf(poolOf(dataset).map(draw)) };
}

/** Such a subset as a table of its own, so that no work on it grows with the rest. */
export function sampleTable(dataset: Dataset, most: number, random: Random): Dataset {
  const { labelled, features, spare, origins } = atMostRows(dataset, most, random);
  return {
    ...rolesAfter(dataset, labelled),
    origins: origins && originsAfter(dataset, labelled),
    features: features.map((column) => takeRows(column, labelled)),
    spare: spare?.map((column) => takeRows(column, labelled)),
    labelled: range(labelled.length),
  };
}

/** Floyd's algorithm, whose cost does not grow with the number of rows. */
export function drawRows(rows: Int32Array, count: number, random: Random): Int32Array {
  if (count >= rows.length) return rows;
  const drawn = new Set<number>();
  for (let last = rows.length - count; last < rows.length; last++) {
    const row = rows[randomIndex(random, last + 1)];
    drawn.add(drawn.has(row) ? rows[last] : row);
  }
  return Int32Array.from(drawn);
}
