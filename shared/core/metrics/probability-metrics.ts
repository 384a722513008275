import { argsort, gather, tally } from "../numeric/arrays.ts";
import { log } from "../numeric/portable-math.ts";
import { type Metric, overClasses, weightedMean } from "./metric.ts";

/** The rows of one class, or all the other rows. */
interface Side {
  /** In ascending order. */
  probabilities: Float64Array;
  /** The total weight of the first `count` rows. */
  weightOf(count: number): number;
}

function sideOf(probabilities: Float64Array, weights: Float64Array | undefined): Side {
  if (!weights) return { probabilities: probabilities.sort(), weightOf: (count) => count };
  const order = argsort(probabilities);
  const running = new Float64Array(order.length + 1);
  for (const [place, row] of order.entries()) running[place + 1] = running[place] + weights[row];
  return { probabilities: gather(probabilities, order), weightOf: (count) => running[count] };
}

/**
 * Scores one class against the rest, as a weighted mean over the class's rows. `prepare` returns the function that
 * scores one row from its probability. It is called in ascending order.
 */
function rankingMetric(prepare: (members: Side, others: Side) => (probability: number) => number): Metric {
  return {
    problem: "classification",
    higherIsBetter: true,
    needsProbabilities: true,
    prepare(truth) {
      const rows = truth.values.length;
      const sizes = tally(truth.values, truth.classCount);
      const arranged = new Float64Array(rows);
      const weights = truth.weights?.slice();
      return ({ probabilities }) =>
        overClasses(truth, (label) => {
          let [member, other] = [0, sizes[label]];
          for (let row = 0; row < rows; row++) {
            const place = truth.values[row] === label ? member++ : other++;
            arranged[place] = probabilities[label * rows + row];
            if (weights) weights[place] = (truth.weights as Float64Array)[row];
          }
          if (arranged.includes(Number.NaN)) return Number.NaN;
          const members = sideOf(arranged.subarray(0, member), weights);
          const scoreAt = prepare(members, sideOf(arranged.subarray(member), weights?.subarray(member)));
          let total = 0;
          for (let at = 0; at < member; at++) {
            const weight = members.weightOf(at + 1) - members.weightOf(at);
            if (weight > 0) total += weight * scoreAt(members.probabilities[at]);
          }
          return total / members.weightOf(member);
        });
    },
  };
}

export const rocAuc: Metric = rankingMetric((_, { probabilities, weightOf }) => {
  let [below, notAbove] = [0, 0];
  return (probability) => {
    while (below < probabilities.length && probabilities[below] < probability) below++;
    while (notAbove < probabilities.length && probabilities[notAbove] <= probability) notAbove++;
    return (weightOf(below) + weightOf(notAbove)) / (2 * weightOf(probabilities.length));
  };
});

/** Gives the weight at or above each of a rising series of probabilities. */
function weightFrom({ probabilities, weightOf }: Side): (probability: number) => number {
  let below = 0;
  return (probability) => {
    while (below < probabilities.length && probabilities[below] < probability) below++;
    return weightOf(probabilities.length) - weightOf(below);
  };
}

/** Average precision: the mean, over the class's rows, of the precision at that row's probability. */
export const prAuc: Metric = rankingMetric((members, others) => {
  const [found, mistaken] = [weightFrom(members), weightFrom(others)];
  return (probability) => found(probability) / (found(probability) + mistaken(probability));
});

export const logLoss: Metric = {
  problem: "classification",
  higherIsBetter: false,
  needsProbabilities: true,
  prepare({ values, weights }) {
    const losses = new Float64Array(values.length);
    return ({ probabilities }) => {
      for (let row = 0; row < values.length; row++) {
        const probability = probabilities[values[row] * values.length + row];
        losses[row] = -log(Math.min(Math.max(probability, Number.EPSILON), 1 - Number.EPSILON));
      }
      return weightedMean(losses, weights);
    };
  },
};
