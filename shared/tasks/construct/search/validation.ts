// The user's own model is fitted on the search's rows, and the validation rows decide which columns stay.

import type { HeldOutFit } from "../../../core/chain/importance.ts";
import { streamOf } from "../../../core/methods/method.ts";
import { whileSearching } from "../../../core/methods/scoring.ts";
import type { Scoring } from "../../../core/metrics/scorers.ts";
import { prepareScorer } from "../../../core/metrics/scorers.ts";
import { argsortDown } from "../../../core/numeric/arrays.ts";
import type { Tree } from "../../../core/programs/tree.ts";
import { blocksOf, scoreBlocks } from "../../../core/verdict/blocks.ts";
import { heldOutFold } from "../../../core/verdict/held-out.ts";
import { gainsOver, spreadOf } from "../../../core/verdict/intervals.ts";
import { valuesOf } from "./column-values.ts";
import type { Progress, Rounds } from "./rounds.ts";
import { PACE, smoothScoring } from "./working-table.ts";

/** In the validation rows' standard errors: the least gain overall, and the greatest loss on those rows alone. */
const MARGIN = { gain: 1, loss: 0.5 };

export interface Validated {
  /** The columns that stay, the most useful first. */
  trees: Tree[];
  /** For each: how far the loss rises when it is shuffled, as a share of the untouched table's. */
  worths: number[];
  /** The share by which all that were found lowered the loss. */
  cut: number;
}

export function validateColumns(rounds: Rounds, progress: Progress): Validated {
  const { table } = rounds;
  const trees = progress.batches.flat();
  if (trees.length === 0) return { trees, worths: [], cut: 0 };
  const { context, dataset, validation } = table;
  const heldOut = heldOutFold(dataset, validation);
  const scoring = smoothScoring(dataset.target);
  const model = whileSearching(context.settings, context.settings, PACE);
  const fitWith = (made: Float64Array[], dropped: string[]): HeldOutFit =>
    table.fitWith(made, dropped, model, { train: dataset.labelled, validation });
  const whole = fitWith(valuesOf(context, trees, rounds.leavesOf(progress)), progress.replaced);
  const blocks = blocksOf(heldOut, 1, streamOf(context, "blocks"));
  const both = [whole.predictions, fitWith([], []).predictions];
  const compare = (own: Scoring) => {
    const [ours, untouched] = scoreBlocks(own, { ...heldOut, blocks }, both);
    const gains = gainsOver([ours], [untouched], -1);
    return {
      ours,
      untouched,
      cut: gains[0].score / untouched.score || 0,
      error: Math.sqrt(spreadOf(gains).ofRows) / untouched.score,
    };
  };
  const { ours, untouched, cut, error } = compare(scoring);
  // A few large errors decide a mean square, so a gain shows sooner in the absolute errors.
  const steadier = dataset.target.problem === "regression" ? compare({ metric: "mae" }) : { cut, error };
  // The search has three times as many rows as the validation, but its gain is optimistic, so the two count equally.
  const pooled = (steadier.cut + Math.max(steadier.cut, 1 - progress.loss / progress.untouchedLoss)) / 2;
  const helps =
    pooled > MARGIN.gain * steadier.error && steadier.cut > -MARGIN.loss * steadier.error && cut > -error;
  if (!helps) return { trees: [], worths: [], cut };
  const score = prepareScorer(scoring, heldOut.truth);
  const worths = trees.map(
    (_, position) =>
      (score(whole.withShuffled(position) ?? whole.predictions) - ours.score) / untouched.score,
  );
  // If the first batch replaced some categories, all of it must stay.
  const required = progress.replaced.length > 0 ? progress.batches[0].length : 0;
  const kept = argsortDown(worths).filter((position) => position < required || worths[position] > 0);
  return {
    trees: kept.map((position) => trees[position]),
    worths: kept.map((position) => worths[position]),
    cut,
  };
}
