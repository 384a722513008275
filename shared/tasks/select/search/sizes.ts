// How many of the best-voted columns to keep, judged on folds that no search used.

import { learners } from "../../../core/learners/registry.ts";
import { prepareLoss, withOwnModel } from "../../../core/methods/scoring.ts";
import { argmin, mean, variance } from "../../../core/numeric/arrays.ts";
import { evaluateBatch } from "../../../core/search/evaluation.ts";
import type { Split } from "../../../core/table/splits.ts";
import { bestFeatures, requiredFeatures, type SelectionContext } from "./selection.ts";

export const SIZE_FOLDS = 5;

const SIZES = [1, 2, 3, 4, 6, 8, 11, 16, 22, 32, 45, 64];
/** The votes came from these same rows, which flatters every subset. So one must win by this many standard errors. */
const MARGIN = 0.5;
const MARGIN_IF_NOISE_IS_TOLERATED = 3.5;

/** Ascending. The last is the most that the user allows, which is usually "change nothing". */
export function sizesToTry(context: SelectionContext): number[] {
  const least = Math.max(context.settings.minColumns, requiredFeatures(context).length);
  const most = Math.min(context.settings.maxColumns, context.dataset.features.length);
  return [...new Set([least, ...SIZES.filter((size) => size > least && size < most), most])];
}

/** Each size's loss on one split, with the user's own model. */
export function lossesOfSizes(
  context: SelectionContext,
  merits: Float64Array,
  sizes: number[],
  split: Split,
): Float64Array {
  const widest = bestFeatures(context, merits, Math.max(...sizes));
  const isUsed = (_: unknown, feature: number): boolean => widest[feature] === 1;
  const dataset = { ...context.dataset, features: context.dataset.features.filter(isUsed) };
  const lossOf = prepareLoss(withOwnModel({ ...context, dataset }), split);
  return evaluateBatch(
    (size) => lossOf({ features: bestFeatures(context, merits, size).filter(isUsed) }),
    sizes,
  ).losses;
}

/** `folds` has each split's losses by size. Returns the mean losses, and the position of the size to keep. */
export function chooseSize(
  { dataset, settings }: SelectionContext,
  folds: Float64Array[],
): { losses: number[]; chosen: number } {
  const losses = Array.from(folds[0], (_, at) => mean(folds.map((fold) => fold[at])));
  const [best, last] = [argmin(losses), losses.length - 1];
  const error = Math.sqrt(
    variance(folds.map((fold) => fold[last] - fold[best])) / Math.min(SIZE_FOLDS, folds.length),
  );
  const margin = learners[settings.model].toleratesNoise ? MARGIN_IF_NOISE_IS_TOLERATED : MARGIN;
  const lastChangesNothing = settings.maxColumns >= dataset.features.length;
  const withinNoise = lastChangesNothing && losses[last] - losses[best] < margin * error;
  return { losses, chosen: withinNoise ? last : best };
}
