// Each column's association with the target on its own, tested against shuffled targets: Westfall and Young (1993).

import { gather, range } from "../../../core/numeric/arrays.ts";
import type { Random } from "../../../core/numeric/random.ts";
import { shuffle } from "../../../core/numeric/random.ts";
import { anovaF } from "../../../core/operators/filters.ts";
import { filterScoresFor } from "../../../core/preparation/filter-scores.ts";
import { factsOfRows } from "../../../core/preparation/training-set.ts";
import type { Dataset } from "../../../core/table/dataset.ts";
import { atMostRows } from "../../../core/table/pool.ts";
import { rowsByKey } from "../../../core/table/splits.ts";

const SHUFFLES = 49;
/** The chance that a useless column beats the best of all columns in every shuffle. */
export const ASSOCIATION_ERROR_RATE = 1 / (SHUFFLES + 1);
const MOST_ROWS = 3000;

/** Shuffling is fair only among independent rows, so a group and the copies of a row count once. */
function independentRows(dataset: Dataset): Int32Array {
  const { labelled } = dataset;
  const { groups } = factsOfRows(dataset);
  return groups
    ? Int32Array.from(rowsByKey(groups, range(labelled.length)), ([first]) => labelled[first])
    : labelled;
}

/** For each feature: whether its F statistic is beyond what any feature reaches by chance. */
export function associated(dataset: Dataset, random: Random): boolean[] {
  const { target, times } = dataset;
  const sample = atMostRows({ ...dataset, labelled: independentRows(dataset) }, MOST_ROWS, random);
  const rows = times ? sample.labelled.toSorted((a, b) => times[a] - times[b]) : sample.labelled;
  const targets = gather(target.values, rows);
  // With a time column the targets are rotated, not shuffled, so that they keep their autocorrelation.
  const nullTargets = (draw: number): Float64Array => {
    const shift = Math.floor(((draw + 1) * rows.length) / (SHUFFLES + 1));
    return times
      ? targets.map((_, at) => targets[(at + shift) % rows.length])
      : gather(target.values, shuffle(rows.slice(), random));
  };
  const [own, ...nulls] = filterScoresFor({ ...dataset, labelled: rows }, anovaF, [
    targets,
    ...Array.from(range(SHUFFLES), nullTargets),
  ]);
  const bar = Math.max(...nulls.map((scores) => scores.reduce((most, score) => Math.max(most, score))));
  return Array.from(own, (score) => score > bar);
}
