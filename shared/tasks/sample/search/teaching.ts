// Rows between two classes show a model where the ensemble draws the boundary: Buciluǎ, Caruana and
// Niculescu-Mizil, Model compression (2006).

import { range } from "../../../core/numeric/arrays.ts";
import type { Synthetic } from "../../../core/operators/smote.ts";
import type { LabelQuality } from "../../../core/policy/label-quality.ts";
import { withSynthetic } from "../../../core/resampling/sample.ts";
import type { Dataset } from "../../../core/table/dataset.ts";

export const TEACHING_NEIGHBOURS = 10;

/**
 * A new row has its parent's class, so of the two rows that it mixes, the one with the class that the ensemble
 * gives it becomes the parent. If neither has that class, the row is not usable.
 */
export function labelSynthetic(
  dataset: Dataset,
  drawn: Synthetic,
  classify: LabelQuality["classify"],
): { pool: Synthetic; usable?: Float64Array } {
  if (!classify || drawn.gaps.length === 0) return { pool: drawn };
  const { values } = dataset.target;
  const labels = classify({
    columns: withSynthetic(dataset, drawn).features,
    rows: range(drawn.gaps.length).map((at) => values.length + at),
  });
  const turns = (at: number): boolean => values[drawn.parents[at]] !== labels[at];
  const pool = {
    parents: drawn.parents.map((parent, at) => (turns(at) ? drawn.neighbours[at] : parent)),
    neighbours: drawn.neighbours.map((neighbour, at) => (turns(at) ? drawn.parents[at] : neighbour)),
    gaps: drawn.gaps.map((gap, at) => (turns(at) ? 1 - gap : gap)),
  };
  return { pool, usable: labels.map((label, at) => +(values[pool.parents[at]] === label)) };
}
