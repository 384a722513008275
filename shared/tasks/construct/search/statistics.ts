// A row's own label never reaches its own columns. Training rows get a statistic from other folds' rows, and new
// rows get it from all the training rows.

import type { Random } from "../../../core/numeric/random.ts";
import type { Dataset } from "../../../core/table/dataset.ts";
import type { Split } from "../../../core/table/splits.ts";
import { crossFittingSplits } from "../../../core/table/splits.ts";
import { cellValues } from "./cells.ts";
import { groupLearning, groupReader } from "./groups.ts";
import { neighbourLearning, neighbourReader } from "./neighbours.ts";
import { ridgeLearning, ridgeReader } from "./ridge.ts";
import type { Learning, Reader, Source, Statistic } from "./sources.ts";
import { isStatistic } from "./sources.ts";

/** In time, the first of one more periods than this has no past, and gets blanks. */
export const CROSS_FITTING_FOLDS = { usual: 5, inTime: 11 };

export function learningOf(source: Statistic, dataset: Dataset): Learning<unknown> {
  if (source.kind === "neighbours") return neighbourLearning(source, dataset);
  return source.kind === "score" ? ridgeLearning(source, dataset) : groupLearning(source, dataset);
}

export function readerOf(source: Source, table: unknown): Reader {
  if (!isStatistic(source)) return (rows) => cellValues(source, rows);
  if (source.kind === "neighbours") return neighbourReader(source, table);
  return source.kind === "score" ? ridgeReader(source, table) : groupReader(source, table);
}

/** The splits of the rows to learn from, and one more that gives the `others` the statistics of them all. */
export function fittingSplits(dataset: Dataset, others: Int32Array, random: Random): Split[] {
  const folds = dataset.times ? CROSS_FITTING_FOLDS.inTime : CROSS_FITTING_FOLDS.usual;
  const rest = others.length > 0 ? [{ train: dataset.labelled, validation: others }] : [];
  return [...crossFittingSplits(dataset, folds, random), ...rest];
}

/** For each of the table's `rows`. One that no split covers is blank. */
export function crossFit(learning: Learning<unknown>, splits: Split[], rows: number): Float64Array {
  const values = new Float64Array(rows).fill(Number.NaN);
  for (const { train, validation } of splits) {
    const own = learning.valuesAt(learning.fit(train), validation);
    for (let at = 0; at < own.length; at++) values[validation[at]] = own[at];
  }
  return values;
}
