import { dot, mean, sum } from "../numeric/arrays.ts";
import { pow } from "../numeric/portable-math.ts";
import { type Metric, overClasses, type Truth } from "./metric.ts";

/** The rows of each class, or their weight: actual, predicted, and correctly predicted. */
interface Counts {
  actual: Float64Array;
  predicted: Float64Array;
  right: Float64Array;
}

/** Labels of 0 and 1 can be summed, which leaves no branch to mispredict. */
function countTwoClasses(
  answers: Float64Array,
  values: Float64Array,
  { actual, predicted, right }: Counts,
): void {
  let ones = 0;
  let bothOne = 0;
  for (let row = 0; row < answers.length; row++) {
    ones += values[row];
    bothOne += values[row] * answers[row];
  }
  if (Number.isNaN(ones)) throw new Error("it predicted no class for some row");
  predicted[0] = answers.length - ones;
  predicted[1] = ones;
  right[0] = actual[0] - (ones - bothOne);
  right[1] = bothOne;
}

/** Most rows are right, so it is quicker to start from a perfect score and count the misses. */
function countMisses(
  answers: Float64Array,
  values: Float64Array,
  { actual, predicted, right }: Counts,
): void {
  for (let label = 0; label < actual.length; label++) predicted[label] = right[label] = actual[label];
  for (let row = 0; row < answers.length; row++) {
    if (values[row] === answers[row]) continue;
    right[answers[row] | 0]--;
    predicted[answers[row] | 0]--;
    predicted[values[row] | 0]++;
  }
}

function countWeights(
  { values: answers, weights }: Truth,
  values: Float64Array,
  { predicted, right }: Counts,
): void {
  predicted.fill(0);
  right.fill(0);
  for (let row = 0; row < answers.length; row++) {
    const weight = (weights as Float64Array)[row];
    predicted[values[row] | 0] += weight;
    if (values[row] === answers[row]) right[values[row] | 0] += weight;
  }
}

function labelMetric(score: (counts: Counts, truth: Truth) => number, higherIsBetter = true): Metric {
  return {
    problem: "classification",
    higherIsBetter,
    needsProbabilities: false,
    prepare(truth) {
      const answers = truth.values;
      const actual = new Float64Array(truth.classCount);
      for (let row = 0; row < answers.length; row++) actual[answers[row]] += truth.weights?.[row] ?? 1;
      const counts = { actual, predicted: actual.slice(), right: actual.slice() };
      const count = truth.classCount === 2 ? countTwoClasses : countMisses;
      return ({ values }) => {
        if (truth.weights) countWeights(truth, values, counts);
        else count(answers, values, counts);
        return score(counts, truth);
      };
    },
  };
}

function recalls({ actual, right }: Counts): number[] {
  return Array.from(actual, (count, label) => right[label] / count);
}

export const accuracy: Metric = labelMetric(({ actual, right }) => sum(right) / sum(actual));

export const balancedAccuracy: Metric = labelMetric((counts) => mean(recalls(counts)));

export const f1: Metric = labelMetric(({ actual, predicted, right }, truth) =>
  overClasses(truth, (label) => (2 * right[label]) / (actual[label] + predicted[label])),
);

export const geometricMean: Metric = labelMetric((counts, { classCount }) =>
  recalls(counts).reduce((product, recall) => product * pow(recall, 1 / classCount), 1),
);

/** Matthews' correlation, in Gorodkin's form for any number of classes. */
export const matthews: Metric = labelMetric(({ actual, predicted, right }) => {
  const rows = sum(actual);
  const spread = (rows * rows - dot(predicted, predicted)) * (rows * rows - dot(actual, actual));
  return spread <= 0 ? 0 : (sum(right) * rows - dot(actual, predicted)) / Math.sqrt(spread);
});

/** The mean price of a row's decision, between two classes. */
export const meanCost: Metric = labelMetric(
  ({ actual, predicted, right }, { positive, cost = { fn: 1, fp: 1 } }) =>
    (cost.fn * (actual[positive] - right[positive]) + cost.fp * (predicted[positive] - right[positive])) /
    sum(actual),
  false,
);
