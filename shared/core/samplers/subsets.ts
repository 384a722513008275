import type { Random } from "../numeric/random.ts";
import type { Dataset } from "../table/dataset.ts";
import { poolOf, rowsOf } from "./active-sample.ts";
import { drawRows } from "./samplers.ts";

const LEAST_ROWS_A_CLASS = 25;

/** A random subset of about `most` rows, with the classes in proportion, except that none becomes tiny. */
export function atMostRows(dataset: Dataset, most: number, random: Random): Dataset {
  const share = most / dataset.labelled.length;
  if (share >= 1) return dataset;
  const draw = (rows: Int32Array): Int32Array =>
    drawRows(rows, Math.max(LEAST_ROWS_A_CLASS, Math.round(share * rows.length)), random);
  return { ...dataset, labelled: rowsOf(poolOf(dataset).map(draw)) };
}
