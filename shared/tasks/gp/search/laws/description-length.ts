// How long a law is to write down, which is what laws that fit alike are ranked by. Round constants are cheap.
import { argmin, sum as total } from "../../../../core/numeric/arrays.ts";
import { log } from "../../../../core/numeric/portable-math.ts";
import { factorsIn, productsIn, type Sum, weightedIn } from "./expression.ts";

const RATIOS = [1, 2, 3, 4, 5, 6, 10, 1 / 2, 1 / 3, 1 / 4, 1 / 5, 1 / 10, 2 / 3, 3 / 2, 4 / 3];
const ROUND_CONSTANTS = [
  ...RATIOS,
  ...[1, 2, 1 / 2].flatMap((ratio) => [ratio * Math.PI, 1 / (ratio * Math.PI)]),
];

export const isRound = (value: number): boolean => ROUND_CONSTANTS.includes(Math.abs(value));

export function nearestRound(value: number): number {
  const gaps = ROUND_CONSTANTS.map((round) => Math.abs(Math.abs(value) / round - 1));
  return Math.sign(value) * ROUND_CONSTANTS[argmin(gaps)];
}

/** In nats: about the logarithm of the number of choices that each part was one of. */
const LENGTHS = { product: 1, call: 2.5, group: 1, one: 0.5, round: 2.5, real: 2.5, sign: 0.7, half: 1.5 };

/** A real weight needs more digits the more rows there are. */
export function descriptionLength(sum: Sum, { inputs, rows }: { inputs: number; rows: number }): number {
  const ofWeights = weightedIn(sum).map(({ weight }) =>
    Math.abs(weight) === 1 ? LENGTHS.one : isRound(weight) ? LENGTHS.round : LENGTHS.real + log(rows) / 2,
  );
  const ofFactors = factorsIn(sum).map(({ call, power }) => {
    const base = call ? LENGTHS[call === "group" ? call : "call"] : log(1 + inputs);
    return (
      base +
      LENGTHS.sign * +(power < 0) +
      LENGTHS.half * +!Number.isInteger(power) +
      2 * log(Math.ceil(Math.abs(power)))
    );
  });
  return LENGTHS.product * productsIn(sum).length + total(ofWeights) + total(ofFactors);
}
