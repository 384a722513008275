import { mean, sum, variance } from "../numeric/arrays.ts";

/** A gain, with an interval that misses it on each side one time in twenty. */
export interface Estimate {
  gain: number;
  low: number;
  high: number;
}

export const CONFIDENCE = 0.9;

/** Chosen by simulation: test/bench/intervals.js. */
const OVERLAP = 1.5;
/** The variance among fewer folds than this is too uncertain to take at face value. */
const ENOUGH_FOLDS = 5;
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

export type Judgement = "better" | "worse" | "same" | "unclear";

export interface FoldScore {
  score: number;
  /** The score without each block of the fold's rows. One that is undefined is not finite. */
  withoutBlocks: number[];
}

/** How far a mean over folds may be from the truth, seen in two ways. */
export interface Spread {
  /** The variance that the choice of held-out rows gives, with its degrees of freedom. */
  ofRows: number;
  freedom: number;
  /** The variance that the folds show among themselves, which has the search's own in it. */
  ofFolds: number;
}

export function spreadOf(folds: FoldScore[]): Spread {
  const count = folds.length;
  const jackknives = folds
    .map(({ withoutBlocks }) => withoutBlocks.filter(Number.isFinite))
    .filter(({ length }) => length > 1);
  return {
    ofRows:
      sum(jackknives.map((values) => (values.length - 1) * variance(values))) / (count * jackknives.length) ||
      0,
    freedom: sum(jackknives.map(({ length }) => length - 1)),
    ofFolds: count > 1 ? variance(folds.map(({ score }) => score)) / (count - 1) : 0,
  };
}

/**
 * Half of the interval's width. Bayle and others (2020) take the variance from the held-out rows alone. Folds also
 * train on each other's rows, which can double it, and a search that answers differently in each fold adds more.
 */
export function reachOf(folds: FoldScore[]): number {
  const { ofRows, freedom, ofFolds } = spreadOf(folds);
  const count = folds.length;
  const quantile = tQuantile(Math.max(1, freedom, count - 1));
  if (count === 1) return quantile * Math.sqrt(ofRows);
  const amongFolds = (count < ENOUGH_FOLDS ? tQuantile(count - 1) : quantile) * Math.sqrt(ofFolds);
  return Math.max(quantile * Math.sqrt(OVERLAP * ofRows), amongFolds);
}

/** `sign` is -1 if lower scores are better. */
export function gainsOver(ours: FoldScore[], theirs: FoldScore[], sign: number): FoldScore[] {
  return ours.map(({ score, withoutBlocks }, fold) => ({
    score: sign * (score - theirs[fold].score) + 0,
    withoutBlocks: withoutBlocks.map((own, block) => own - theirs[fold].withoutBlocks[block]),
  }));
}

/** For two models that were scored on the same folds and blocks. */
export function pairedEstimate(ours: FoldScore[], theirs: FoldScore[], sign: number): Estimate {
  const gains = gainsOver(ours, theirs, sign);
  const [gain, reach] = [mean(gains.map(({ score }) => score)), reachOf(gains)];
  return { gain, low: gain - reach, high: gain + reach };
}

export function judge({ low, high }: Estimate): Judgement {
  if (low > 0) return "better";
  if (high < 0) return "worse";
  return low === 0 && high === 0 ? "same" : "unclear";
}
