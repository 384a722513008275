// Which dropped columns could stand in for a kept one: those that explain most of its variance.

import { best, gather, mean, range, thinned } from "../../core/numeric/arrays.ts";
import { anovaF, binCountFor, quantileBins } from "../../core/operators/filters.ts";
import { fitPreparation, NARROW } from "../../core/preparation/fit.ts";
import { prepareMatrix } from "../../core/preparation/preparation.ts";
import type { Dataset } from "../../core/table/dataset.ts";
import { columnOf } from "../../core/table/matrix.ts";
import type { Column } from "../../core/table/table.ts";

/** Every kept column is compared with every dropped one, so these bound the work. `named` is for each kept column. */
const MOST = { rows: 600, kept: 100, dropped: 500, named: 3 };
const LEAST_EXPLAINED = 0.7;

export interface StandIn {
  name: string;
  /** The share of the kept column's variance that its levels, or its bins, explain. */
  explains: number;
}

/** How much of some values' variance this column explains. It is Hays's ω², which unlike R² does not grow with the number of groups. */
function explainerOf(column: Column, rows: Int32Array): (values: Float64Array) => number {
  const codes =
    column.type === "category"
      ? gather(column.codes, rows).map((code) => code + 1)
      : Float64Array.from(
          quantileBins(
            gather(column.values, rows).map((value) => (Number.isNaN(value) ? Infinity : value)),
            binCountFor(rows.length),
          ),
        );
  const fOf = anovaF(codes, Math.max(...codes) + 1);
  const degrees = new Set(codes).size - 1;
  return (values) => 1 - rows.length / Math.max(rows.length, degrees * (fOf(values) - 1) + rows.length);
}

/** Both lists come best first. A kept number is explained as its ranks, and a kept category as its indicators. */
export function standInsFor({ labelled }: Dataset, kept: Column[], dropped: Column[]): StandIn[][] {
  const rows = thinned(labelled, MOST.rows);
  const others = dropped
    .slice(0, MOST.dropped)
    .map((column) => ({ name: column.name, explain: explainerOf(column, rows) }));
  return kept.slice(0, MOST.kept).map((column) => {
    const matrix = prepareMatrix([column], fitPreparation([column], rows, NARROW), rows);
    const parts = Array.from(range(matrix.columns), (at) =>
      Float64Array.from(quantileBins(columnOf(matrix, at), rows.length)),
    );
    const all = others.map(({ name, explain }) => ({ name, explains: mean(parts.map(explain)) }));
    return best(
      all.filter(({ explains }) => explains >= LEAST_EXPLAINED),
      MOST.named,
      ({ explains }) => explains,
    );
  });
}
