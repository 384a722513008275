import { gather, mean } from "../../../core/numeric/arrays.ts";
import type { Dataset } from "../../../core/table/dataset.ts";
import type { Formula } from "./formula.ts";

/** Squared errors below this share of the answers' variance are the rounding of 32-bit floats. */
export const EXACT = 1e-11;

/** What one formula should give on some rows. */
export interface Goal {
  /** If true, the answers are 1 for the formula's class and 0 for the others. */
  classifying: boolean;
  answers: Float64Array;
  /** The user's row weights, scaled to a mean of 1. */
  weights: Float64Array;
}

export function goalOf({ target, weights }: Dataset, { label }: Formula, rows: Int32Array): Goal {
  const answers = gather(target.values, rows);
  const classifying = label !== undefined;
  if (classifying) for (let at = 0; at < rows.length; at++) answers[at] = Number(answers[at] === label);
  if (!weights) return { classifying, answers, weights: new Float64Array(rows.length).fill(1) };
  const own = gather(weights, rows);
  const usual = mean(own) || 1;
  return { classifying, answers, weights: own.map((weight) => weight / usual) };
}

/** A row is missed if it gets the wrong class, or a number whose error is greater than the rows' mean one. */
export function countMisses(
  { classifying, answers }: Goal,
  scores: ArrayLike<number>,
  misses: Int32Array,
): void {
  if (classifying) {
    for (let at = 0; at < misses.length; at++) misses[at] += +(scores[at] > 0) ^ answers[at];
    return;
  }
  let total = 0;
  for (let at = 0; at < misses.length; at++) total += Math.abs(scores[at] - answers[at]);
  for (let at = 0; at < misses.length; at++)
    misses[at] += +(Math.abs(scores[at] - answers[at]) > total / misses.length);
}
