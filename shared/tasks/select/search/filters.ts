import type { Method } from "../../../core/methods/method.ts";
import { directMethod } from "../../../core/methods/units.ts";
import { gather } from "../../../core/numeric/arrays.ts";
import type { Filter } from "../../../core/operators/filters.ts";
import { fitPreparation } from "../../../core/preparation/fit.ts";
import { prepareMatrix } from "../../../core/preparation/preparation.ts";
import type { Dataset } from "../../../core/table/dataset.ts";
import { columnOf } from "../../../core/table/matrix.ts";
import { bestFeatures, type Selection, type SelectionSettings } from "./selection.ts";

/** As scikit-learn's SelectKBest keeps. */
const USUAL_SIZE = 10;

/** Each feature's score. A category has that of its best indicator. */
export function filterScores({ features, target, labelled }: Dataset, filter: Filter): Float64Array {
  const score = filter(gather(target.values, labelled), target.classes.length);
  return Float64Array.from(features, (feature) => {
    const matrix = prepareMatrix([feature], fitPreparation([feature], labelled), labelled);
    const scoreOf = (_: unknown, column: number): number => score(columnOf(matrix, column));
    return Math.max(...Array.from({ length: matrix.columns }, scoreOf));
  });
}

/** Keeps as many columns as --max-columns allows, or ten if it allows them all. */
export function filterMethod(filter: Filter): Method<SelectionSettings, Selection> {
  return directMethod((context) => {
    const { dataset, settings } = context;
    const size = settings.maxColumns < dataset.features.length ? settings.maxColumns : USUAL_SIZE;
    return { features: bestFeatures(context, filterScores(dataset, filter), size) };
  });
}
