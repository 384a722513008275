import type { Dataset } from "../table/dataset.ts";
import { poolOf } from "../table/pool.ts";

export interface Weighting {
  /** One for each row of the table. They multiply the user's own weights. */
  weights: Float64Array;
}

export function equalWeights({ target }: Dataset): Weighting {
  return { weights: new Float64Array(target.values.length).fill(1) };
}

/** Every class gets the same total weight. */
export function balancedWeights(dataset: Dataset): Weighting {
  const { weights } = equalWeights(dataset);
  const classes = poolOf(dataset);
  for (const rows of classes)
    for (const row of rows) weights[row] = dataset.labelled.length / (classes.length * rows.length);
  return { weights };
}

/** Multiplies the user's own weights by these. A row with no target may have a blank weight, which counts as 1. */
export function weighted(dataset: Dataset, { weights }: Weighting): Dataset {
  const own = (row: number): number =>
    dataset.weights && dataset.weights[row] >= 0 ? dataset.weights[row] : 1;
  return { ...dataset, weights: weights.map((weight, row) => weight * own(row)) };
}
