// Each filter scores one column against the target. Higher is better, and an undefined score is 0.
import { argsort, gather, groupByCode, mean, sum, tally } from "../numeric/arrays.ts";
import { log } from "../numeric/portable-math.ts";

/** It is given the targets once for many columns. `classCount` is 0 for a numeric target. */
export type Filter = (targets: Float64Array, classCount: number) => (values: Float64Array) => number;

/** Sums of squares about a column's mean: that which the target explains, and all of it. */
type Squares = (values: Float64Array) => { explained: number; total: number };

const MOST_BINS = 16;

function coSquares(first: Float64Array, second: Float64Array): number {
  const [firstMean, secondMean] = [mean(first), mean(second)];
  let total = 0;
  for (let row = 0; row < first.length; row++) total += (first[row] - firstMean) * (second[row] - secondMean);
  return total;
}

function classSquares(classes: Int32Array[]): Squares {
  return (values) => {
    // Measured from one of its own values, a constant column is exactly 0.
    const origin = values[0];
    let squares = 0;
    const sums = classes.map((rows) => {
      let [total, own] = [0, 0];
      for (let at = 0; at < rows.length; at++) {
        const gap = values[rows[at]] - origin;
        total += gap;
        own += gap * gap;
      }
      squares += own;
      return total;
    });
    const centre = sum(sums) / values.length;
    const gaps = classes.map(({ length }, label) => sums[label] / length - centre);
    return {
      explained: sum(gaps.map((gap, label) => classes[label].length * gap * gap)),
      total: squares - values.length * centre * centre,
    };
  };
}

function lineSquares(targets: Float64Array): Squares {
  const spread = coSquares(targets, targets);
  return (values) => {
    const product = values.every((value) => value === values[0]) ? 0 : coSquares(values, targets);
    return { explained: (product * product) / spread, total: coSquares(values, values) };
  };
}

/** The F statistic of one-way ANOVA, or of a straight line for a numeric target. */
export const anovaF: Filter = (targets, classCount) => {
  const classes =
    classCount > 0 ? groupByCode(targets, classCount).filter(({ length }) => length > 0) : undefined;
  const [squaresOf, groups] = classes ? [classSquares(classes), classes.length] : [lineSquares(targets), 2];
  return (values) => {
    const { explained, total } = squaresOf(values);
    return explained / (groups - 1) / (Math.max(0, total - explained) / (values.length - groups)) || 0;
  };
};

/** χ² of the column's sums by class. A column with negative values is first shifted to start at 0. */
export const chiSquared: Filter = (targets, classCount) => {
  const classes = groupByCode(targets, classCount);
  return (values) => {
    const origin = values.reduce((least, value) => Math.min(least, value), 0);
    const sums = classes.map((rows) => sum(gather(values, rows)) - origin * rows.length);
    const total = sum(sums);
    const terms = sums.map((observed, label) => {
      const expected = (total * classes[label].length) / values.length;
      return ((observed - expected) * (observed - expected)) / expected || 0;
    });
    return sum(terms);
  };
};

/** Bins of about equal size; equal values share one. */
export function quantileBins(values: Float64Array, count: number): Int32Array {
  const bins = new Int32Array(values.length);
  argsort(values).forEach((row, place, order) => {
    const tied = place > 0 && values[row] === values[order[place - 1]];
    bins[row] = tied ? bins[order[place - 1]] : Math.floor((place * count) / values.length);
  });
  return bins;
}

/** So many that a table of them against the target still has about five rows a cell. */
export function binCountFor(rows: number): number {
  return Math.max(2, Math.min(MOST_BINS, Math.floor(Math.sqrt(rows / 5))));
}

/** In nats, from a table of quantile bins. */
export const mutualInformation: Filter = (targets, classCount) => {
  const rows = targets.length;
  const count = binCountFor(rows);
  const labels = classCount > 0 ? Int32Array.from(targets) : quantileBins(targets, count);
  const width = classCount || count;
  const entropy = (codes: Int32Array, size: number): number =>
    -sum(Array.from(tally(codes, size), (seen) => (seen > 0 ? (seen / rows) * log(seen / rows) : 0)));
  return (values) => {
    const bins = quantileBins(values, count);
    const joint = bins.map((bin, row) => bin * width + labels[row]);
    return entropy(bins, count) + entropy(labels, width) - entropy(joint, count * width);
  };
};
