// A skewed target is often easier to learn as its logarithm.

import { InputError, quote } from "../../../core/errors.ts";
import type { Predictions } from "../../../core/learners/learner.ts";
import { gather, mean, variance } from "../../../core/numeric/arrays.ts";
import { exp, log } from "../../../core/numeric/portable-math.ts";
import type { Dataset } from "../../../core/table/dataset.ts";

/** The model learns log(target + shift). A prediction is factor × exp(its output) − shift. */
export interface LogTarget {
  shift: number;
  /** Corrects for the mean of a logarithm being below the logarithm of the mean: Duan (1983). */
  factor: number;
  /** The cap on predictions. The exponential of a linear model's output could otherwise be huge. */
  most: number;
}

const LEAST_SKEWNESS = 1;
/** A target that has zeros is shifted by this share of its mean. */
const SHIFT_SHARE = 0.1;
/** Predictions are capped at this many times the greatest target. */
const MOST_GROWTH = 10;

/** One digit is enough, and gives no row's value away. */
const roughly = (value: number): number => Number(value.toPrecision(1));

/** Present if the target is a number that is never negative, and has a long right tail. */
export function logTargetFor({ target, labelled }: Dataset): LogTarget | undefined {
  if (target.problem !== "regression") return undefined;
  const values = gather(target.values, labelled).sort();
  if (values[0] < 0) return undefined;
  const [centre, spread] = [mean(values), Math.sqrt(variance(values))];
  const skewness = mean(values.map((value) => (value - centre) / spread).map((z) => z * z * z));
  if (!(skewness >= LEAST_SKEWNESS)) return undefined;
  return {
    shift: values[0] > 0 ? 0 : roughly(SHIFT_SHARE * centre),
    factor: 1,
    most: roughly(MOST_GROWTH * values[values.length - 1]),
  };
}

export function logged(dataset: Dataset, { shift }: LogTarget): Dataset {
  const { target, labelled } = dataset;
  const row = labelled.find((own) => target.values[own] + shift <= 0);
  if (row !== undefined)
    throw new InputError(
      `This recipe learns the logarithm of ${quote(target.name)}, which is ${target.values[row]} in row ${row + 1}. Run auto on this table instead.`,
    );
  // A held-out row needs no logarithm, but a blank would make it look unlabelled.
  const values = target.values.map((value) => (value + shift <= 0 ? 0 : log(value + shift)));
  return { ...dataset, target: { ...target, values } };
}

export function restored({ shift, factor, most }: LogTarget, predictions: Predictions): Predictions {
  return {
    ...predictions,
    values: predictions.values.map((value) => Math.min(most, factor * exp(value) - shift)),
  };
}
