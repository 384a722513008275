// The user's own model, fitted on the search's rows, decides on the rows that the search never saw.

import type { HeldOutFit } from "../../../core/chain/importance.ts";
import { fitForImportance } from "../../../core/chain/importance.ts";
import { streamOf } from "../../../core/methods/method.ts";
import { whileSearching } from "../../../core/methods/scoring.ts";
import type { Scoring } from "../../../core/metrics/scorers.ts";
import { prepareScorer } from "../../../core/metrics/scorers.ts";
import { argsortDown } from "../../../core/numeric/arrays.ts";
import { preparationFor } from "../../../core/preparation/training-set.ts";
import type { Tree } from "../../../core/programs/tree.ts";
import { blocksOf, scoreBlocks } from "../../../core/verdict/blocks.ts";
import { heldOutFold } from "../../../core/verdict/held-out.ts";
import { gainsOver, spreadOf } from "../../../core/verdict/intervals.ts";
import type { Progress, Rounds } from "./rounds.ts";

import type { WorkingTable } from "./working-table.ts";
import { PACE, smoothScoring } from "./working-table.ts";

/** In the judging rows' standard errors: how far a gain must stand out, and how far they may contradict it. */
const MARGIN = { gain: 1, loss: 0.5 };

export interface Judged {
  /** The columns that stay, the most useful first. */
  trees: Tree[];
  /** For each: how far the loss rises when it is shuffled, as a share of the untouched table's. */
  worths: number[];
  /** The share by which all that were found lowered the loss. */
  cut: number;
}

function fitWith(table: WorkingTable, made: Float64Array[], dropped: string[]): HeldOutFit {
  const { settings, seed } = table.context;
  const dataset = table.with(made, dropped);
  const { predictions, withShuffled } = fitForImportance(dataset, table.judging, {
    ...whileSearching(settings, settings, PACE),
    seed,
    preparation: preparationFor(dataset, settings.model),
    random: streamOf(table.context, "shuffling"),
  });
  return {
    predictions,
    withShuffled: (position) => withShuffled(dataset.features.length - made.length + position),
  };
}

export function judgeColumns(rounds: Rounds, progress: Progress): Judged {
  const { table } = rounds;
  const trees = progress.batches.flat();
  if (trees.length === 0) return { trees, worths: [], cut: 0 };
  const heldOut = heldOutFold(table.dataset, table.judging);
  const scoring = smoothScoring(table.dataset.target);
  const whole = fitWith(table, rounds.valuesOf(trees, progress), progress.replaced);
  const blocks = blocksOf(heldOut, 1, streamOf(table.context, "blocks"));
  const both = [whole.predictions, fitWith(table, [], []).predictions];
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
  // A few large errors decide a mean square, so a gain shows sooner in the errors' sizes.
  const steadier =
    table.dataset.target.problem === "regression" ? compare({ metric: "mae" }) : { cut, error };
  // The judging rows are few. The search's own are three times as many but flatter the columns, so they count the same.
  const pooled = (steadier.cut + Math.max(steadier.cut, 1 - progress.loss / progress.untouchedLoss)) / 2;
  if (
    !(pooled > MARGIN.gain * steadier.error && steadier.cut > -MARGIN.loss * steadier.error && cut > -error)
  )
    return { trees: [], worths: [], cut };
  const score = prepareScorer(scoring, heldOut.truth);
  const worths = trees.map(
    (_, position) =>
      (score(whole.withShuffled(position) ?? whole.predictions) - ours.score) / untouched.score,
  );
  // The first batch stands in for the categories that gave way.
  const standIns = progress.replaced.length > 0 ? progress.batches[0].length : 0;
  const kept = argsortDown(worths).filter((position) => position < standIns || worths[position] > 0);
  return {
    trees: kept.map((position) => trees[position]),
    worths: kept.map((position) => worths[position]),
    cut,
  };
}
