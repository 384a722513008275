// Held-out rows are resampled in blocks, by the jackknife: a score is taken again without each block in turn.

import type { Predictions } from "../learners/learner.ts";
import type { Truth } from "../metrics/metric.ts";
import type { Scoring } from "../metrics/scorers.ts";
import { pickTruth, prepareScorer } from "../metrics/scorers.ts";
import { gather, range } from "../numeric/arrays.ts";
import type { Random } from "../numeric/random.ts";
import { shuffle } from "../numeric/random.ts";
import { rowsByKey } from "../table/splits.ts";
import type { HeldOut } from "./held-out.ts";
import type { FoldScore } from "./intervals.ts";

/** Over all the folds. Neighbouring periods are alike, so blocks of time are fewer and longer. */
const BLOCKS = { ofRows: 100, ofTime: 25 };

/** Each row's block, from 0. A period or a group stays whole. */
export function blocksOf({ rows, groups, times }: HeldOut, folds: number, random: Random): Int32Array {
  const positions = range(rows.length);
  const periods = times && rowsByKey(times, positions);
  const inTime = periods !== undefined && periods.length > 1;
  const units = inTime
    ? periods
    : shuffle(groups ? rowsByKey(groups, positions) : Array.from(positions, (at) => [at]), random);
  const count = Math.min(
    units.length,
    Math.max(2, Math.round((inTime ? BLOCKS.ofTime : BLOCKS.ofRows) / folds)),
  );
  const blocks = new Int32Array(rows.length);
  for (const [place, unit] of units.entries())
    for (const at of unit) blocks[at] = Math.floor((place * count) / units.length);
  return blocks;
}

export function pickPredictions({ values, probabilities }: Predictions, rows: Int32Array): Predictions {
  const classCount = probabilities.length / values.length;
  const picked = new Float64Array(classCount * rows.length);
  for (let label = 0; label < classCount; label++)
    picked.set(gather(probabilities.subarray(label * values.length), rows), label * rows.length);
  return { values: gather(values, rows), probabilities: picked };
}

/** For each of some models: its score on one fold, and its scores without each block. */
export function scoreBlocks(
  scoring: Scoring,
  { truth, blocks }: { truth: Truth; blocks: Int32Array },
  models: Predictions[],
): FoldScore[] {
  const whole = prepareScorer(scoring, truth);
  const scores = models.map((predictions): FoldScore => ({ score: whole(predictions), withoutBlocks: [] }));
  const count = new Set(blocks).size;
  for (let block = 0; block < count && count > 1; block++) {
    const rows = range(blocks.length).filter((at) => blocks[at] !== block);
    const score = prepareScorer(scoring, pickTruth(truth, rows));
    for (const [at, predictions] of models.entries())
      scores[at].withoutBlocks.push(score(pickPredictions(predictions, rows)));
  }
  return scores;
}
