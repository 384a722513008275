// Levenberg (1944) and Marquardt (1963), after a linear fit of the outermost weights.
import { dot } from "../../../../core/numeric/arrays.ts";
import { NormalEquations } from "../../../../core/numeric/normal-equations.ts";
import { exp } from "../../../../core/numeric/portable-math.ts";
import { GREATEST_EXPONENT } from "../../../../core/programs/tree.ts";
import { EXACT } from "../goal.ts";
import { factorsIn, type Product, productsIn, type Sum, weightedIn } from "./expression.ts";
import { LawGraph } from "./graph.ts";
import type { LawRows } from "./rows.ts";

const MOST_PARAMETERS = 48;
const DAMPING = { first: 1e-3, up: 8, down: 0.15, most: 1e3 };
/** A power within this distance of a whole number, or of a half, is rounded to it at once. */
const NEAR = 0.15;
/** A half power is written as the root of twice that power, which a tree must be able to hold. */
export const GREATEST_POWER = GREATEST_EXPONENT / 2;

const products = Array.from({ length: MOST_PARAMETERS }, () => new Float64Array(MOST_PARAMETERS + 1));
const equations = new NormalEquations(MOST_PARAMETERS, MOST_PARAMETERS, (at, output) =>
  output.set(products[at]),
);

interface Effort {
  steps: number;
  /** A step that gains less than this share of the loss is the last. */
  leastGain: number;
  /** The weights to fit; by default, all. */
  free?: Product[];
}

/** Fits the law in place. Returns the unexplained share of the variance, or Infinity if a row is undefined. */
export function fitLaw(
  sum: Sum,
  rows: LawRows,
  { steps, leastGain, free = weightedIn(sum) }: Effort,
): number {
  const graph = new LawGraph(sum, rows, free);
  const { slopes } = graph;
  const errors = rows.borrow();
  function lossAt(parameters: number[]): number {
    const values = graph.valuesAt(parameters);
    for (let row = 0; row < errors.length; row++)
      errors[row] = (rows.answers[row] - values[row]) * rows.scales[row];
    return dot(errors, errors);
  }
  let parameters = graph.start;
  let loss = lossAt(parameters);
  if (!(loss < Infinity) || parameters.length > MOST_PARAMETERS) return Infinity;

  // Step 0 is the linear fit, so it has no damping.
  let damping = 0;
  for (
    let step = 0, count = graph.linear;
    step <= steps && loss > EXACT / 10;
    step++, count = parameters.length
  ) {
    graph.differentiate(parameters);
    for (let at = 0; at < count; at++) {
      for (let other = 0; other <= at; other++)
        products[at][other] = products[other][at] = dot(slopes[at], slopes[other]);
      products[at][count] = dot(slopes[at], errors);
    }
    const [before, squares] = [loss, parameters.map((_, at) => products[at][at])];
    do {
      for (let at = 0; at < count; at++) {
        products[at][at] = squares[at] * (1 + damping);
        equations.setSquares(at, products[at][at], squares[at]);
      }
      const change = equations.solve(count, count);
      const next = parameters.map((value, at) => (at < count ? value + change[at] : value));
      const reached = lossAt(next);
      if (reached < loss) [parameters, loss] = [next, reached];
      damping *= loss < before ? DAMPING.down : DAMPING.up;
    } while (step > 0 && loss === before && damping < DAMPING.most);
    if (step === 0) damping = DAMPING.first;
    else if (loss > before * (1 - leastGain)) break;
    if (loss === before) lossAt(parameters);
  }
  graph.store(parameters);
  return loss;
}

function roundPower(power: number, hasHalves: boolean): number {
  const half = Math.floor(power) + 0.5;
  const nearest = hasHalves && Math.abs(power - half) < NEAR ? half : Math.round(power);
  return Math.max(-GREATEST_POWER, Math.min(GREATEST_POWER, nearest)) + 0;
}

/** Rounds the loose powers that are nearly round, and at least `share` of them. Says whether there were any. */
export function settlePowers(sum: Sum, rows: LawRows, share: number, hasHalves: boolean): boolean {
  const gapOf = (power: number): number => Math.abs(power - roundPower(power, hasHalves));
  const gaps = factorsIn(sum).flatMap(({ isLoose, power }) => (isLoose ? gapOf(power) : []));
  const widest = Math.max(NEAR, gaps.sort((a, b) => a - b)[Math.ceil(share * gaps.length) - 1]);
  for (const product of productsIn(sum)) {
    for (const factor of product.factors) {
      if (!factor.isLoose || gapOf(factor.power) > widest) continue;
      const power = roundPower(factor.power, hasHalves);
      // The product keeps its usual size.
      product.weight *= exp((factor.power - power) * rows.logOf(factor.input as number).centre);
      Object.assign(factor, { power, isLoose: false });
    }
  }
  return gaps.length > 0;
}
