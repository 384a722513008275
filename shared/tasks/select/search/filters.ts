import type { Method } from "../../../core/methods/method.ts";
import { streamOf } from "../../../core/methods/method.ts";
import { prepareLoss, withOwnModel } from "../../../core/methods/scoring.ts";
import { directMethod } from "../../../core/methods/units.ts";
import { argmin, mean } from "../../../core/numeric/arrays.ts";
import type { Filter } from "../../../core/operators/filters.ts";
import { anovaF } from "../../../core/operators/filters.ts";
import { filterScores } from "../../../core/preparation/filter-scores.ts";
import { evaluateBatch } from "../../../core/search/evaluation.ts";
import { atMostRows } from "../../../core/table/pool.ts";
import { crossValidation } from "../../../core/table/splits.ts";
import type { SelectionContext } from "./selection.ts";
import { bestFeatures, columnLimit, type Selection, type SelectionSettings } from "./selection.ts";
import { sizesUpTo } from "./sizes.ts";

/** As scikit-learn's SelectKBest keeps. */
const USUAL_SIZE = 10;

/** Keeps as many columns as --max-columns allows, or ten if it allows them all. */
export function filterMethod(filter: Filter): Method<SelectionSettings, Selection> {
  return directMethod((context) => {
    const { dataset, settings } = context;
    const size = columnLimit(settings) < dataset.features.length ? settings.maxColumns : USUAL_SIZE;
    return { features: bestFeatures(context, filterScores(dataset, filter), size) };
  });
}

const SIZING = { folds: 3, rows: 10_000 };

/** The best columns by ANOVA F, as many as cross-validate best. Each fold ranks the columns afresh. */
export function sizedFilter(context: SelectionContext): Selection {
  const random = streamOf(context, "sizing");
  const sampled = atMostRows(context.dataset, SIZING.rows, random);
  const sizes = sizesUpTo(context, Math.min(columnLimit(context.settings), sampled.features.length), 0.5);
  const folds = crossValidation(sampled, SIZING.folds, random).map((split) => {
    const merits = filterScores({ ...sampled, labelled: split.train }, anovaF);
    const lossOf = prepareLoss(withOwnModel(context), split);
    return evaluateBatch((size) => lossOf({ features: bestFeatures(context, merits, size) }), sizes).losses;
  });
  const size = sizes[argmin(sizes.map((_, at) => mean(folds.map((losses) => losses[at]))))];
  return { features: bestFeatures(context, filterScores(context.dataset, anovaF), size) };
}
