import { argsort, gather, tally } from "../numeric/arrays.ts";
import { log } from "../numeric/portable-math.ts";
import type { Metric } from "./metric.ts";
import { overClasses, weightedMean } from "./metric.ts";

/** One class's rows, or the others: their probabilities in ascending order, and the weight of the first so many. */
interface Side {
  chances: Float64Array;
  weightOf(count: number): number;
}

function sideOf(chances: Float64Array, weights: Float64Array | undefined): Side {
  if (!weights) return { chances: chances.sort(), weightOf: (count) => count };
  const order = argsort(chances);
  const running = new Float64Array(order.length + 1);
  for (const [place, row] of order.entries()) running[place + 1] = running[place] + weights[row];
  return { chances: gather(chances, order), weightOf: (count) => running[count] };
}

/** Scores one class against the rest, by the mean over its rows of what `prepare`'s function gives their probability. */
function rankingMetric(prepare: (members: Side, others: Side) => (chance: number) => number): Metric {
  return {
    problem: "classification",
    higherIsBetter: true,
    needsProbabilities: true,
    prepare(truth) {
      const rows = truth.values.length;
      const sizes = tally(truth.values, truth.classCount);
      const chances = new Float64Array(rows);
      const weights = truth.weights?.slice();
      return ({ probabilities }) =>
        overClasses(truth, (label) => {
          let [member, other] = [0, sizes[label]];
          for (let row = 0; row < rows; row++) {
            const place = truth.values[row] === label ? member++ : other++;
            chances[place] = probabilities[label * rows + row];
            if (weights) weights[place] = (truth.weights as Float64Array)[row];
          }
          if (chances.includes(Number.NaN)) return Number.NaN;
          const members = sideOf(chances.subarray(0, member), weights);
          const scoreAt = prepare(members, sideOf(chances.subarray(member), weights?.subarray(member)));
          let total = 0;
          for (let at = 0; at < member; at++) {
            const weight = members.weightOf(at + 1) - members.weightOf(at);
            if (weight > 0) total += weight * scoreAt(members.chances[at]);
          }
          return total / members.weightOf(member);
        });
    },
  };
}

export const rocAuc: Metric = rankingMetric((_, { chances, weightOf }) => {
  let [below, notAbove] = [0, 0];
  return (chance) => {
    while (below < chances.length && chances[below] < chance) below++;
    while (notAbove < chances.length && chances[notAbove] <= chance) notAbove++;
    return (weightOf(below) + weightOf(notAbove)) / (2 * weightOf(chances.length));
  };
});

/** Gives the weight at or above each of a rising series of probabilities. */
function weightFrom({ chances, weightOf }: Side): (chance: number) => number {
  let below = 0;
  return (chance) => {
    while (below < chances.length && chances[below] < chance) below++;
    return weightOf(chances.length) - weightOf(below);
  };
}

/** Average precision: the mean, over the class's rows, of the precision at that row's probability. */
export const prAuc: Metric = rankingMetric((members, others) => {
  const [found, mistaken] = [weightFrom(members), weightFrom(others)];
  return (chance) => found(chance) / (found(chance) + mistaken(chance));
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
