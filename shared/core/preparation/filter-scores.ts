import { gather } from "../numeric/arrays.ts";
import type { Filter } from "../operators/filters.ts";
import type { Dataset } from "../table/dataset.ts";
import { columnOf } from "../table/matrix.ts";
import { fitPreparation } from "./fit.ts";
import { prepareMatrix } from "./preparation.ts";

/** Each feature's score. A category has that of its best indicator. */
export function filterScores({ features, target, labelled }: Dataset, filter: Filter): Float64Array {
  const score = filter(gather(target.values, labelled), target.classes.length);
  return Float64Array.from(features, (feature) => {
    const matrix = prepareMatrix([feature], fitPreparation([feature], labelled), labelled);
    const scoreOf = (_: unknown, column: number): number => score(columnOf(matrix, column));
    return Math.max(...Array.from({ length: matrix.columns }, scoreOf));
  });
}
