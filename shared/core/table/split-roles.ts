// Groups, times and the user's own folds, where a table has more than one of them.

import { InputError } from "../errors.ts";
import { gather, sum } from "../numeric/arrays.ts";
import type { Dataset } from "./dataset.ts";
import { rowsByKey } from "./splits.ts";

/** The least and the greatest of `values` among each key's rows, in the order of the keys. */
function spansBy(
  keys: Float64Array,
  values: Float64Array,
  rows: Int32Array,
): { rows: Int32Array; least: number; most: number }[] {
  return rowsByKey(keys, rows).map((own) => {
    const sorted = gather(values, own).sort();
    return { rows: own, least: sorted[0], most: sorted[own.length - 1] };
  });
}

/** Most rows are of groups that last through over a third of the table's time, so later rows will be too. */
export function isPanel({ groups, times, labelled }: Dataset): boolean {
  if (!groups || !times) return false;
  const periods = new Map([...new Set(gather(times, labelled).sort())].map((time, place) => [time, place]));
  const lasting = spansBy(groups, times, labelled).filter(
    ({ least, most }) => 3 * (Number(periods.get(most)) - Number(periods.get(least))) > periods.size,
  );
  return 2 * sum(lasting.map(({ rows }) => rows.length)) > labelled.length;
}

/** Refuses folds that would split a group, or train on the future. */
export function checkOwnFolds({ folds, groups, times, labelled }: Dataset): void {
  if (!folds) return;
  const divided = groups && spansBy(groups, folds, labelled).find(({ least, most }) => least !== most);
  if (divided) {
    throw new InputError(
      `--fold-column puts the group of row ${divided.rows[0] + 1} in more than one fold. Keep each group in one, or leave out --fold-column or --group-column.`,
    );
  }
  const periods = times ? spansBy(folds, times, labelled).sort((a, b) => a.least - b.least) : [];
  if (periods.some(({ least }, at) => at > 0 && least <= periods[at - 1].most)) {
    throw new InputError(
      "The folds of --fold-column overlap in time, so a model would train on the future. Make each fold a period, or leave out --fold-column or --time-column.",
    );
  }
}
