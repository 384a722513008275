// Each filter scores one column against the target. Higher is better, and an undefined score is 0.
import { argsort, mean, sum, tally } from "../numeric/arrays.ts";
import { log } from "../numeric/portable-math.ts";

/** `classCount` is 0 for a numeric target. */
export type Filter = (values: Float64Array, targets: Float64Array, classCount: number) => number;

const MOST_BINS = 16;

function classSums(
  values: Float64Array,
  targets: Float64Array,
  classCount: number,
  origin: number,
): Float64Array {
  const sums = new Float64Array(classCount);
  for (let row = 0; row < values.length; row++) sums[targets[row] | 0] += values[row] - origin;
  return sums;
}

function coSquares(first: Float64Array, second: Float64Array): number {
  const [firstMean, secondMean] = [mean(first), mean(second)];
  let total = 0;
  for (let row = 0; row < first.length; row++) total += (first[row] - firstMean) * (second[row] - secondMean);
  return total;
}

/** Sums of squares about the mean: that which the classes explain, and all of it. */
function classSquares(values: Float64Array, targets: Float64Array, classCount: number) {
  // Measured from one of its own values, a constant column is exactly 0.
  const origin = values[0];
  const sums = new Float64Array(classCount);
  const sizes = new Int32Array(classCount);
  let squares = 0;
  for (let row = 0; row < values.length; row++) {
    const gap = values[row] - origin;
    sums[targets[row] | 0] += gap;
    sizes[targets[row] | 0]++;
    squares += gap * gap;
  }
  const centre = sum(sums) / values.length;
  let explained = 0;
  let groups = 0;
  for (let label = 0; label < classCount; label++) {
    if (sizes[label] === 0) continue;
    const gap = sums[label] / sizes[label] - centre;
    explained += sizes[label] * gap * gap;
    groups++;
  }
  return { explained, total: squares - values.length * centre * centre, groups };
}

function lineSquares(values: Float64Array, targets: Float64Array) {
  const product = values.every((value) => value === values[0]) ? 0 : coSquares(values, targets);
  return {
    explained: (product * product) / coSquares(targets, targets),
    total: coSquares(values, values),
    groups: 2,
  };
}

/** The F statistic of one-way ANOVA, or of a straight line for a numeric target. */
export const anovaF: Filter = (values, targets, classCount) => {
  const { explained, total, groups } =
    classCount > 0 ? classSquares(values, targets, classCount) : lineSquares(values, targets);
  return explained / (groups - 1) / (Math.max(0, total - explained) / (values.length - groups)) || 0;
};

/** χ² of the column's sums by class. A column with negative values is first shifted to start at 0. */
export const chiSquared: Filter = (values, targets, classCount) => {
  const sums = classSums(
    values,
    targets,
    classCount,
    values.reduce((least, value) => Math.min(least, value), 0),
  );
  const sizes = tally(targets, classCount);
  const total = sum(sums);
  const terms = sums.map((observed, label) => {
    const expected = (total * sizes[label]) / values.length;
    return ((observed - expected) * (observed - expected)) / expected || 0;
  });
  return sum(terms);
};

/** Bins of about equal size; equal values share one. */
function quantileBins(values: Float64Array, count: number): Int32Array {
  const bins = new Int32Array(values.length);
  argsort(values).forEach((row, place, order) => {
    const tied = place > 0 && values[row] === values[order[place - 1]];
    bins[row] = tied ? bins[order[place - 1]] : Math.floor((place * count) / values.length);
  });
  return bins;
}

/** In nats, from a table of quantile bins. */
export const mutualInformation: Filter = (values, targets, classCount) => {
  const rows = values.length;
  const count = Math.max(2, Math.min(MOST_BINS, Math.floor(Math.sqrt(rows / 5))));
  const bins = quantileBins(values, count);
  const labels = classCount > 0 ? Int32Array.from(targets) : quantileBins(targets, count);
  const width = classCount || count;
  const entropy = (codes: Int32Array, size: number): number =>
    -sum(Array.from(tally(codes, size), (seen) => (seen > 0 ? (seen / rows) * log(seen / rows) : 0)));
  const joint = bins.map((bin, row) => bin * width + labels[row]);
  return entropy(bins, count) + entropy(labels, width) - entropy(joint, count * width);
};
