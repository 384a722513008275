// A row's own label never reaches its own columns. Training rows get a statistic from other folds' rows, and new
// rows get it from all the training rows.

import { lazily } from "../../../core/lazily.ts";
import type { MethodContext } from "../../../core/methods/method.ts";
import { streamOf } from "../../../core/methods/method.ts";
import type { Dataset } from "../../../core/table/dataset.ts";
import type { Split } from "../../../core/table/splits.ts";
import { crossFittingSplits } from "../../../core/table/splits.ts";
import { cellValues } from "./cells.ts";
import { groupLearning, groupReader } from "./groups.ts";
import { neighbourLearning, neighbourReader } from "./neighbours.ts";
import { ridgeLearning, ridgeReader } from "./ridge.ts";
import type { Learning, Reader, Source, Statistic } from "./sources.ts";
import { isStatistic } from "./sources.ts";

/**
 * With smaller folds, a tree could infer a row's label from how leaving it out moves the statistic. A statistic of the
 * features uses no label, so it has more folds. Time is cut into `inTime` + 1 periods, and the first gets blanks.
 */
export const CROSS_FITTING_FOLDS = { ofTarget: 5, ofFeatures: 20, inTime: 11 };

export function learningOf(source: Statistic, dataset: Dataset): Learning<unknown> {
  if (source.kind === "neighbours") return neighbourLearning(source, dataset);
  return source.kind === "score" ? ridgeLearning(source, dataset) : groupLearning(source, dataset);
}

export function readerOf(source: Source, table: unknown): Reader {
  if (!isStatistic(source)) return (rows) => cellValues(source, rows);
  if (source.kind === "neighbours") return neighbourReader(source, table);
  return source.kind === "score" ? ridgeReader(source, table) : groupReader(source, table);
}

/** For a statistic: the splits of the rows to learn from, and one more that gives the `others` the statistics of them all. */
export function fittingSplits(context: MethodContext, others: Int32Array): (source: Statistic) => Split[] {
  const { dataset } = context;
  const rest = others.length > 0 ? [{ train: dataset.labelled, validation: others }] : [];
  const into = (folds: number) =>
    lazily(() => [
      ...crossFittingSplits(
        dataset,
        dataset.times ? CROSS_FITTING_FOLDS.inTime : folds,
        streamOf(context, "cross-fitting"),
      ),
      ...rest,
    ]);
  const [ofTarget, ofFeatures] = [into(CROSS_FITTING_FOLDS.ofTarget), into(CROSS_FITTING_FOLDS.ofFeatures)];
  return (source) =>
    source.kind === "share" || (source.kind === "mean" && source.column !== undefined)
      ? ofFeatures()
      : ofTarget();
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
