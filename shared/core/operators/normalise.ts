// Each scaler fits one column, as its namesake in scikit-learn does.
import { exp, log } from "../numeric/portable-math.ts";
import { type Distribution, momentsOf, percentile } from "./order-statistics.ts";
import { yeoJohnson } from "./outputs.ts";

export interface Scaling {
  centre: number;
  spread: number;
}

const LEAST_RANGE = 10 * Number.EPSILON;
/** The logarithms of the greatest and least powers whose variance neither overflows nor vanishes. */
const [LOG_GREATEST, LOG_LEAST] = [336.87, -336.18];
const GOLDEN = (Math.sqrt(5) - 1) / 2;
const LAMBDA_TOLERANCE = 1e-6;

/** A column that varies by no more than rounding is only centred. */
export function standardScaling(column: Distribution, values: ArrayLike<number> = column.values): Scaling {
  const { mean, variance } = momentsOf(column, values);
  const spread = Math.sqrt(variance);
  return { centre: mean, spread: spread > column.rows * Math.abs(mean) * Number.EPSILON ? spread : 1 };
}

function rangeOrOne(range: number): number {
  return range < LEAST_RANGE ? 1 : range;
}

export function minMaxScaling({ values }: Distribution): Scaling {
  return { centre: values[0], spread: rangeOrOne(values[values.length - 1] - values[0]) };
}

/** `tail` is the percentage that is left out at each end. */
export function robustScaling(column: Distribution, tail: number): Scaling {
  return {
    centre: percentile(column, 50),
    spread: rangeOrOne(percentile(column, 100 - tail) - percentile(column, tail)),
  };
}

/** Golden-section search, for a function with one valley. */
function minimise(lossOf: (x: number) => number, [low, high]: number[]): number {
  let inner = low + GOLDEN * (high - low);
  let least = lossOf(inner);
  // `inner` is always the nearer to `high`, so the two ends swap whenever the probe loses.
  while (Math.abs(high - low) > LAMBDA_TOLERANCE) {
    const probe = low + GOLDEN * (inner - low);
    const loss = lossOf(probe);
    if (loss < least) [high, inner, least] = [inner, probe, loss];
    else [low, high] = [high, probe];
  }
  return inner;
}

function lambdaBounds(least: number, greatest: number): number[] {
  const reach = log(1 + 20 * Math.max(-least, greatest));
  const [low, high] = [LOG_LEAST / reach, LOG_GREATEST / reach];
  if (greatest < 0) return [2 - high, 2 - low];
  return least < 0 ? [Math.max(2 - high, low), Math.min(2 - low, high)] : [low, high];
}

/** The Yeo-Johnson power under which the column is likeliest to be normal. */
function likeliestLambda(column: Distribution): number {
  const { values } = column;
  const [least, greatest] = [values[0], values[values.length - 1]];
  const logarithms = values.map((value) => log(1 + Math.abs(value)));
  const slope = momentsOf(
    column,
    logarithms.map((logarithm, at) => Math.sign(values[at]) * logarithm),
  ).mean;
  // Where all values have one sign, the transform's constant changes no variance, and would only cost digits.
  const constant = least < 0 && greatest >= 0 ? 1 : 0;
  const powers = new Float64Array(values.length);
  return minimise(
    (lambda) => {
      for (let at = 0; at < powers.length; at++) {
        const power = values[at] >= 0 ? lambda : 2 - lambda;
        powers[at] = (exp(power * logarithms[at]) - constant) / (values[at] >= 0 ? power : -power);
      }
      const { variance } = momentsOf(column, powers);
      return variance > 0 ? 0.5 * log(variance) - (lambda - 1) * slope : Infinity;
    },
    lambdaBounds(least, greatest),
  );
}

export function powerScaling(column: Distribution): Scaling & { lambda: number } {
  const { values } = column;
  // On tiny values every power is a straight line, and there would be no valley to find.
  const varies = values.length > 1 && Math.max(-values[0], values[values.length - 1]) > 1e-6;
  const lambda = varies ? likeliestLambda(column) : 1;
  return {
    lambda,
    ...standardScaling(
      column,
      values.map((value) => yeoJohnson(value, lambda)),
    ),
  };
}
