import { mean, variance } from "../numeric/arrays.ts";

/** A gain, with an interval that misses it on each side one time in twenty. */
export interface Estimate {
  gain: number;
  low: number;
  high: number;
}

export const CONFIDENCE = 0.9;

const NORMAL_QUANTILE = 1.64485;
/** The Cornish–Fisher expansion's coefficients at that quantile. */
const CORRECTIONS = [1.52377, 1.4202, 0.983];
const FIRST_T_QUANTILES = [6.3138, 2.92, 2.3534, 2.1318];

/** Student's t at 0.95. */
export function tQuantile(freedom: number): number {
  return (
    FIRST_T_QUANTILES[freedom - 1] ??
    NORMAL_QUANTILE + CORRECTIONS.reduceRight((rest, term) => (term + rest) / freedom, 0)
  );
}

/** Nadeau and Bengio (2003): folds share training rows, so their gains vary less than independent ones would. */
export function acrossFolds(gains: number[], scoredToTrained: number): Estimate {
  const folds = gains.length;
  const spread = (variance(gains) * folds) / (folds - 1);
  const reach = tQuantile(folds - 1) * Math.sqrt(spread * (1 / folds + scoredToTrained));
  const gain = mean(gains);
  return { gain, low: gain - reach, high: gain + reach };
}

/** From the gains on bootstrap resamples of one test table. */
export function acrossResamples(gain: number, resampled: number[]): Estimate {
  const sorted = Float64Array.from(resampled).sort();
  const tail = Math.floor((sorted.length * (1 - CONFIDENCE)) / 2);
  return { gain, low: sorted[tail], high: sorted[sorted.length - 1 - tail] };
}
