// The measures of Giovanelli, Bilalli and Abello (2021). Every score here is better when it is higher.
import { sum } from "../core/numeric/arrays.ts";

/** The pairs that neither the framework's nor the heuristic rules put in order. */
export const OPEN_PAIRS = ["NF", "DF", "FR", "DR"];

const SIGNIFICANCE = 0.05;
/** Equal scores can differ by the order in which their folds were added. */
const DRAW = 1e-12;

/** The best pipeline that one order of a pair gave. */
export interface OrderResult {
  score: number;
  /** It uses both steps. */
  full: boolean;
}

export type PairOutcome = "forward" | "backward" | "no evidence" | "invalid";

export interface LearntOrder {
  pair: string;
  outcomes: Record<PairOutcome, number>;
  /** The chance of at least as many wins as the leading order has, were neither better. */
  p: number;
  rule?: string;
}

export const reversed = ([first, second]: string): string => second + first;

function isDraw(first: number, second: number): boolean {
  return Math.abs(first - second) <= DRAW * Math.max(1, Math.abs(first));
}

/** Table 2. Both orders can reach any partial pipeline, so if one wins, the other's search fell short. */
export function judgePair(forward: OrderResult, backward: OrderResult): PairOutcome {
  if (isDraw(forward.score, backward.score)) return "no evidence";
  if (forward.score > backward.score) return forward.full ? "forward" : "invalid";
  return backward.full ? "backward" : "invalid";
}

/** P(X ≥ `wins`) in `trials` tosses of a fair coin. */
export function binomialTail(wins: number, trials: number): number {
  let chances = [1];
  for (let toss = 0; toss < trials; toss++)
    chances = [...chances, 0].map((chance, heads, before) => (chance + (before[heads - 1] ?? 0)) / 2);
  return sum(chances.slice(wins));
}

export function learnOrder(pair: string, judged: PairOutcome[]): LearntOrder {
  const outcomes = { forward: 0, backward: 0, "no evidence": 0, invalid: 0 };
  for (const outcome of judged) outcomes[outcome]++;
  const { forward, backward } = outcomes;
  const p = binomialTail(Math.max(forward, backward), forward + backward);
  const leader = forward > backward ? pair : reversed(pair);
  return { pair, outcomes, p, rule: p <= SIGNIFICANCE ? leader : undefined };
}

/** The share of the exhaustive search's gain that the effective one found; undefined where there is no gain. */
export function normalisedDistance(scores: {
  baseline: number;
  effective: number;
  exhaustive: number;
}): number | undefined {
  const { baseline, effective, exhaustive } = scores;
  return exhaustive > baseline && !isDraw(exhaustive, baseline)
    ? (effective - baseline) / (exhaustive - baseline)
    : undefined;
}

/** Each case is one win, which the prototypes that draw for it share. Greatest share first. */
export function sharesOfWins(
  cases: { prototype: string; score: number }[][],
): { prototype: string; share: number }[] {
  const shares = new Map(cases.flat().map(({ prototype }) => [prototype, 0]));
  for (const results of cases) {
    const best = Math.max(...results.map(({ score }) => score));
    const winners = results.filter(({ score }) => isDraw(score, best));
    for (const { prototype } of winners)
      shares.set(prototype, (shares.get(prototype) ?? 0) + 1 / winners.length / cases.length);
  }
  return [...shares].map(([prototype, share]) => ({ prototype, share })).sort((a, b) => b.share - a.share);
}

/**
 * Preprocessing's impact; tuning's is the rest of 1. The paper first divides both gains by the larger, which
 * cancels. It is undefined where neither gained.
 */
export function preprocessingImpact(scores: {
  baseline: number;
  preprocessed: number;
  tuned: number;
}): number | undefined {
  const [preprocessing, tuning] = [scores.preprocessed, scores.tuned].map((score) =>
    Math.max(0, score - scores.baseline),
  );
  return preprocessing + tuning > 0 ? preprocessing / (preprocessing + tuning) : undefined;
}
