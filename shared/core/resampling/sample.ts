import { range, sum, tally } from "../numeric/arrays.ts";
import type { Synthetic } from "../operators/smote.ts";
import { type Dataset, rolesAfter } from "../table/dataset.ts";
import { takeRows } from "../table/new-rows.ts";
import { type Column, HOURS, type NumberColumn } from "../table/table.ts";

export interface Sample {
  /** Copies of each row of the table. */
  counts: Int32Array;
  synthetic?: Synthetic;
}

/** Interpolates a synthetic row's number. If either end is blank, it takes the nearer end's cell, as a category does. */
export function between(parent: number, neighbour: number, gap: number): number {
  const value = parent + gap * (neighbour - parent);
  return Number.isNaN(value) ? nearer(parent, neighbour, gap) : value;
}

export function nearer<Value>(parent: Value, neighbour: Value, gap: number): Value {
  return gap < 0.5 ? parent : neighbour;
}

/** A date or a time is not mixed: a new row has its parent's, as it was written. */
export function isMixed(column: Column): boolean {
  return column.type === "category" || !(column.kind === "date" || column.unit === HOURS);
}

const rounded: typeof between = (...ends) => Math.round(between(...ends)) + 0;

const fromParent = (parent: number): number => parent;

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
  const isWhole = (values: Float64Array): boolean =>
    dataset.labelled.every((row) => !(Math.abs(values[row] % 1) > 0));
  const mixOf = (column: NumberColumn): typeof between =>
    !isMixed(column) ? fromParent : isWhole(column.values) ? rounded : between;
  const { values } = dataset.target;
  const sources = range(rows + parents.length);
  sources.set(parents, rows);
  return {
    ...rolesAfter(dataset, sources, neighbours),
    features: dataset.features.map(
      (column): Column =>
        column.type === "number"
          ? { ...column, values: extend(column.values, mixOf(column)) }
          : { ...column, codes: extend(column.codes, nearer) },
    ),
    // A class is the parent's. A target of whole numbers may hold codes, so it is not interpolated.
    target: {
      ...dataset.target,
      values: extend(
        values,
        dataset.target.problem === "classification" ? fromParent : isWhole(values) ? nearer : between,
      ),
    },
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

/** For each row of the table, the new rows that follow it in the output. */
export function childrenByRow({ counts, synthetic }: Sample): number[][] {
  const children = Array.from(counts, (): number[] => []);
  synthetic?.parents.forEach((parent, child) => {
    children[parent].push(child);
  });
  return children;
}

/** The output's rows in order: each one's row of the table, and its place among the synthetic rows or -1. */
export function outputRows(sample: Sample): { origins: Int32Array; children: Int32Array } {
  const length = sum(sample.counts) + (sample.synthetic?.parents.length ?? 0);
  const [origins, children] = [new Int32Array(length), new Int32Array(length).fill(-1)];
  let end = 0;
  for (const [row, own] of childrenByRow(sample).entries()) {
    origins.fill(row, end, end + sample.counts[row] + own.length);
    children.set(own, end + sample.counts[row]);
    end += sample.counts[row] + own.length;
  }
  return { origins, children };
}

/** The sampled table, row for row. In a later search, a row's copies and children stay on its side of a split. */
export function resampled(dataset: Dataset, sample: Sample): Dataset {
  const whole = sample.synthetic ? withSynthetic(dataset, sample.synthetic) : dataset;
  const { origins, children } = outputRows(sample);
  const rows = origins.map((origin, at) => (children[at] < 0 ? origin : sample.counts.length + children[at]));
  const isLabelled = tally(dataset.labelled, sample.counts.length);
  return {
    ...rolesAfter(whole, rows),
    features: whole.features.map((column) => takeRows(column, rows)),
    spare: dataset.spare?.map((column) => takeRows(column, origins)),
    labelled: range(rows.length).filter((at) => isLabelled[origins[at]]),
  };
}
