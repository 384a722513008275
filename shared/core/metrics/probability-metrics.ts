import { tally } from "../numeric/arrays.ts";
import { log } from "../numeric/portable-math.ts";
import { type Metric, overClasses } from "./metric.ts";

/** Scores one class against the rest, from the probabilities that each side got, in ascending order. */
type RankingScore = (members: Float64Array, others: Float64Array) => number;

function rankingMetric(score: RankingScore): Metric {
  return {
    problem: "classification",
    higherIsBetter: true,
    needsProbabilities: true,
    prepare(truth) {
      const rows = truth.values.length;
      const sizes = tally(truth.values, truth.classCount);
      const sides = new Float64Array(rows);
      return ({ probabilities }) =>
        overClasses(truth, (label) => {
          let [member, other] = [0, sizes[label]];
          for (let row = 0; row < rows; row++) {
            sides[truth.values[row] === label ? member++ : other++] = probabilities[label * rows + row];
          }
          if (sides.includes(Number.NaN)) return Number.NaN;
          return score(sides.subarray(0, member).sort(), sides.subarray(member).sort());
        });
    },
  };
}

export const rocAuc: Metric = rankingMetric((members, others) => {
  let [below, notAbove, wins] = [0, 0, 0];
  for (const probability of members) {
    while (below < others.length && others[below] < probability) below++;
    while (notAbove < others.length && others[notAbove] <= probability) notAbove++;
    wins += (below + notAbove) / 2;
  }
  return wins / (members.length * others.length);
});

/** Average precision: the mean, over the class's rows, of the precision at that row's probability. */
export const prAuc: Metric = rankingMetric((members, others) => {
  let [membersBelow, othersBelow, total] = [0, 0, 0];
  for (const probability of members) {
    while (members[membersBelow] < probability) membersBelow++;
    while (othersBelow < others.length && others[othersBelow] < probability) othersBelow++;
    const found = members.length - membersBelow;
    total += found / (found + others.length - othersBelow);
  }
  return total / members.length;
});

export const logLoss: Metric = {
  problem: "classification",
  higherIsBetter: false,
  needsProbabilities: true,
  prepare:
    ({ values }) =>
    ({ probabilities }) => {
      let total = 0;
      for (let row = 0; row < values.length; row++) {
        const probability = probabilities[values[row] * values.length + row];
        total -= log(Math.min(Math.max(probability, Number.EPSILON), 1 - Number.EPSILON));
      }
      return total / values.length;
    },
};
