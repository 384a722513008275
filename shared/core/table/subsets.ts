import type { Random } from "../numeric/random.ts";
import { classSizes, type Dataset } from "./dataset.ts";

const LEAST_ROWS_A_CLASS = 25;

/** The rows of each class; for regression, all rows as one. */
export function rowsByClass({ target, labelled }: Dataset): Int32Array[] {
  if (target.problem === "regression") return [labelled];
  const members = target.classes.map((): number[] => []);
  for (const row of labelled) members[target.values[row]].push(row);
  return members.map((rows) => Int32Array.from(rows));
}

/** About `most` of the dataset's rows, with the classes in proportion, except that none becomes tiny. */
export function atMostRows(dataset: Dataset, most: number, random: Random): Dataset {
  const share = most / dataset.labelled.length;
  if (share >= 1) return dataset;
  const { target, labelled } = dataset;
  const classes = target.problem === "classification";
  const left = classes ? classSizes(target, labelled) : Int32Array.of(labelled.length);
  const wanted = left.map((size) => Math.max(LEAST_ROWS_A_CLASS, Math.round(share * size)));
  const kept: number[] = [];
  for (let at = 0; at < labelled.length; at++) {
    const label = classes ? target.values[labelled[at]] | 0 : 0;
    if (random() * left[label]-- >= wanted[label]) continue;
    kept.push(labelled[at]);
    wanted[label]--;
  }
  return { ...dataset, labelled: Int32Array.from(kept) };
}
