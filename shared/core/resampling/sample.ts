import type { Synthetic } from "../operators/smote.ts";
import type { Policy } from "../policy/policy.ts";
import type { Settings } from "../settings.ts";
import type { Dataset } from "../table/dataset.ts";
import type { Column } from "../table/table.ts";

export interface SamplingSettings extends Settings {
  underSampleOnly: boolean;
  /** The most synthetic rows for each row, beyond those that balance the classes. */
  mostFill: number;
}

export interface Sample {
  /** Copies of each row of the table. */
  counts: Int32Array;
  synthetic?: Synthetic;
  /** The settings of the rule that was chosen, where there was one. */
  policy?: Policy;
}

/** A new row's number. Where either end is blank, it takes the nearer end's cell, as a category does. */
export function between(parent: number, neighbour: number, gap: number): number {
  const value = parent + gap * (neighbour - parent);
  return Number.isNaN(value) ? nearer(parent, neighbour, gap) : value;
}

export function nearer<Value>(parent: Value, neighbour: Value, gap: number): Value {
  return gap < 0.5 ? parent : neighbour;
}

/** The dataset with the new rows after the table's own, and among the rows to learn from. */
export function withSynthetic(dataset: Dataset, { parents, neighbours, gaps }: Synthetic): Dataset {
  const rows = dataset.target.values.length;
  function extend<List extends Float64Array | Int32Array>(list: List, mix: typeof between): List {
    const longer = new (list.constructor as new (length: number) => List)(rows + parents.length);
    longer.set(list);
    for (let at = 0; at < parents.length; at++)
      longer[rows + at] = mix(list[parents[at]], list[neighbours[at]], gaps[at]);
    return longer;
  }
  return {
    features: dataset.features.map(
      (column): Column =>
        column.type === "number"
          ? { ...column, values: extend(column.values, between) }
          : { ...column, codes: extend(column.codes, nearer) },
    ),
    target: { ...dataset.target, values: extend(dataset.target.values, between) },
    weights: dataset.weights && extend(dataset.weights, between),
    labelled: Int32Array.from([...dataset.labelled, ...parents.map((_, at) => rows + at)]),
  };
}

/** A class that lost every row gets them all back; for regression, so does an emptied table. */
export function restoreLostClasses({ target, labelled }: Dataset, amounts: Int32Array | Float64Array): void {
  const classOf = (row: number): number => (target.problem === "classification" ? target.values[row] : 0);
  const surviving = new Set(labelled.filter((row) => amounts[row] > 0).map(classOf));
  for (const row of labelled) if (!surviving.has(classOf(row))) amounts[row] = 1;
}
