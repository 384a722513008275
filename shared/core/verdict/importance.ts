// How far the whole chain's held-out loss rises when one of the table's columns is shuffled.

import { rowLosses } from "../chain/importance.ts";
import type { Estimator } from "../chain/task-search.ts";
import { learners } from "../learners/registry.ts";
import type { MethodContext } from "../methods/method.ts";
import { streamOf } from "../methods/method.ts";
import { pickTruth } from "../metrics/scorers.ts";
import { best, mean, range } from "../numeric/arrays.ts";
import { shuffle } from "../numeric/random.ts";
import { takeRows } from "../table/new-rows.ts";
import type { HeldOut } from "./held-out.ts";

/** Over all the folds. Each column needs predictions from all the columns, so a wide table gets fewer rows. */
const ROWS = { most: 1000, least: 100 };
const MOST_CELLS = 2e7;

export interface FoldImportance {
  loss: number;
  /** For each column that the model reads. */
  rises: [name: string, rise: number][];
}

export interface Importance {
  name: string;
  /** As a share of the log-loss or the squared error. */
  rise: number;
}

/** Absent for a table that is too wide, and for a learner that is fitted again for each prediction. */
export function importanceOf(
  context: MethodContext,
  { reads, predict }: Estimator,
  heldOut: HeldOut,
  checks: number,
): FoldImportance | undefined {
  const affordable = Math.min(ROWS.most, MOST_CELLS / (reads.length * reads.length));
  if (affordable < ROWS.least || !learners[context.settings.model].keep) return undefined;
  const random = streamOf(context, "importance");
  const picked = shuffle(range(heldOut.rows.length), random).slice(0, Math.ceil(affordable / checks));
  const own = picked.map((at) => heldOut.rows[at]);
  const [truth, rows] = [pickTruth(heldOut.truth, picked), range(own.length)];
  const columns = heldOut.columns
    .filter(({ name }) => reads.includes(name))
    .map((column) => takeRows(column, own));
  const partners = shuffle(rows.slice(), random);
  const lossOf = (shown: typeof columns): number => mean(rowLosses(truth, predict({ columns: shown, rows })));
  const loss = lossOf(columns);
  return {
    loss,
    rises: columns.map((column, at) => [
      column.name,
      lossOf(columns.with(at, takeRows(column, partners))) - loss,
    ]),
  };
}

/** The greatest first. A fold whose model does not read a column counts as no rise. */
export function pooledImportance(folds: (FoldImportance | undefined)[]): Importance[] | undefined {
  const known = folds.filter((fold) => fold !== undefined);
  const total = known.length * mean(known.map(({ loss }) => loss));
  if (!(total > 0)) return undefined;
  const rises = new Map<string, number>();
  for (const [name, rise] of known.flatMap((fold) => fold.rises))
    rises.set(name, (rises.get(name) ?? 0) + rise / total);
  return best(
    Array.from(rises, ([name, rise]) => ({ name, rise })),
    rises.size,
    ({ rise }) => rise,
  );
}
