// How the target moves with a new column.

import { gather, groupByCode, mean, range, thinned } from "../../core/numeric/arrays.ts";
import { quantileBins } from "../../core/operators/filters.ts";
import type { Dataset } from "../../core/table/dataset.ts";
import type { NumberColumn } from "../../core/table/table.ts";

const BINS = 10;
const MOST_ROWS = 20_000;
const MOST_CLASSES = 4;

export interface ProfilePoint {
  /** The column's mean in one bin. */
  value: number;
  /** The target's mean there, or the share of the class `label`. */
  target: number;
  label?: string;
}

/** Over about a tenth of the rows at a time, with equal values kept together. */
export function profileOf({ values }: NumberColumn, { target, labelled }: Dataset): ProfilePoint[] {
  const rows = thinned(labelled, MOST_ROWS).filter((row) => Number.isFinite(values[row]));
  const bins = groupByCode(Float64Array.from(quantileBins(gather(values, rows), BINS)), BINS, rows);
  const { classes, positive } = target;
  const labels = classes.length === 2 ? [positive] : [...range(Math.min(MOST_CLASSES, classes.length))];
  return bins
    .filter(({ length }) => length > 0)
    .flatMap((bin) => {
      const [value, answers] = [mean(gather(values, bin)), gather(target.values, bin)];
      return classes.length === 0
        ? { value, target: mean(answers) }
        : labels.map((label) => ({
            value,
            target: mean(answers.map((own) => +(own === label))),
            label: classes[label],
          }));
    });
}
