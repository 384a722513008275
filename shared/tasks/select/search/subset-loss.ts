import { rowLosses } from "../../../core/chain/importance.ts";
import { lazily } from "../../../core/lazily.ts";
import { learners } from "../../../core/learners/registry.ts";
import { prepareJudge, prepareSearchModel } from "../../../core/methods/scoring.ts";
import { truthOf } from "../../../core/metrics/scorers.ts";
import { mean } from "../../../core/numeric/arrays.ts";
import type { Split } from "../../../core/table/splits.ts";
import type { SelectionContext, SelectionSettings } from "./selection.ts";

/**
 * The loss that subsets are compared by, which is far less noisy than most metrics. It is absent where the user's own
 * must serve: for a model whose probabilities are poor, and with an objective or a score to stop at.
 */
export function smoothMetricOf({
  problem,
  metric,
  model,
  searchModel,
  objective,
  stopAt,
}: SelectionSettings): string | undefined {
  if (objective !== undefined || stopAt !== undefined) return undefined;
  if (problem === "regression") return metric === "mse" ? metric : "rmse";
  return learners[searchModel?.model ?? model].calibrated ? "log-loss" : undefined;
}

export interface SubsetFit {
  loss: number;
  /** By the user's metric or objective. It must be read before the next fit. */
  ownLoss(): number;
}

/** Fits subsets on one split. A mask covers all the features, but may keep only those in the `pool`. */
export function subsetFitter(
  context: SelectionContext,
  pool: number[],
  split: Split,
): (mask: Uint8Array) => SubsetFit {
  const { dataset, settings } = context;
  const smooth = smoothMetricOf(settings);
  const pooled = {
    ...context,
    seed: `${context.seed} ${split.validation.subarray(0, 4)}`,
    dataset: { ...dataset, features: pool.map((feature) => dataset.features[feature]) },
  };
  const fit = prepareSearchModel(pooled, split, smooth === "log-loss");
  const judge = prepareJudge(context, split);
  const truth = truthOf(dataset, split.validation);
  return (features) => {
    const predictions = fit({ features: Uint8Array.from(pool, (feature) => features[feature]) });
    const ownLoss = lazily(() => judge(predictions, { features }));
    if (!smooth) return { loss: ownLoss(), ownLoss };
    const loss = mean(rowLosses(truth, predictions));
    return { loss: smooth === "rmse" ? Math.sqrt(loss) : loss, ownLoss };
  };
}
