import { predictAfter } from "../../../core/chain/fitted-learner.ts";
import { linearModelFor } from "../../../core/chain/quick-models.ts";
import { MODEL_ALONE, type Rivals, type Trial } from "../../../core/chain/task-search.ts";
import { learners } from "../../../core/learners/registry.ts";
import { type MethodContext, streamOf } from "../../../core/methods/method.ts";
import { prepareLoss } from "../../../core/methods/scoring.ts";
import { needsProbabilities, TUNED } from "../../../core/metrics/scorers.ts";
import { argmin, mean } from "../../../core/numeric/arrays.ts";
import { defaultsOf, type ParameterValues } from "../../../core/parameters.ts";
import { evaluateBatch } from "../../../core/search/evaluation.ts";
import { atMostRows } from "../../../core/table/pool.ts";
import { crossValidation } from "../../../core/table/splits.ts";

const DEPTHS = [1, 2, 3, 4, 5, 6, 8, 10, 12];
const FOLDS = 3;
/** The tree's depth is chosen on at most this many rows. */
const SEARCH_ROWS = 10_000;

/** A formula tunes its own threshold, so its rivals do too. */
function withModel(context: MethodContext, model: string, options: ParameterValues = {}): MethodContext {
  const { dataset, settings } = context;
  const tunes = dataset.target.classes.length === 2 && !needsProbabilities(settings);
  const modelOptions = { ...defaultsOf(learners[model].parameters), ...options };
  return {
    ...context,
    settings: { ...settings, model, modelOptions, threshold: tunes ? TUNED : settings.threshold },
  };
}

/** A tree, cut back to the depth that cross-validates best. */
function prunedTree(context: MethodContext): MethodContext {
  const random = streamOf(context, "pruning");
  const dataset = atMostRows(context.dataset, SEARCH_ROWS, random);
  const splits = crossValidation(dataset, FOLDS, random);
  const trees = DEPTHS.map((maxDepth) => withModel(context, "cart", { maxDepth }));
  const { losses } = evaluateBatch(
    (tree) => mean(splits.map((split) => prepareLoss(tree, split)({}))),
    trees,
  );
  return trees[argmin(losses)];
}

/** The other models that a person can read. */
export function readableRivals({ untouched, rows }: Trial): Rivals {
  const { dataset } = untouched;
  const linear = withModel(untouched, linearModelFor(dataset.target.problem));
  const { model, threshold } = linear.settings;
  return {
    "a linear model": {
      job: { ...MODEL_ALONE, model, threshold },
      predict: () => predictAfter(linear, dataset, rows),
    },
    "a pruned tree": {
      job: { task: "pipeline", tuningShare: 1, model: "cart", threshold },
      predict: () => predictAfter(prunedTree(untouched), dataset, rows),
    },
  };
}
