// Ben Hamida and Benjelloun, Extending DEAP with active sampling for evolutionary supervised learning (2021).

import { argsort, sum } from "../numeric/arrays.ts";
import { type Random, randomIndex, shuffle } from "../numeric/random.ts";
import { drawRows, type Pool } from "../table/pool.ts";

export interface DrawContext {
  random: Random;
  /** DSS draws the rows of greatest weight. */
  weightOf(row: number): number;
}

/** Draws `size` different rows, where the pool has as many. */
export type Sampler = (pool: Pool, size: number, context: DrawContext) => Pool;

/** A metric needs every class, even after a sample is split again. So a sample may exceed its size to keep these. */
const LEAST_ROWS_A_CLASS = 4;

/** What a small class cannot fill goes to the others. */
function equalShares(pool: Pool, size: number): number[] {
  const shares = pool.map(() => 0);
  let left = size;
  for (const [served, label] of argsort(pool.map((rows) => rows.length)).entries()) {
    const share = Math.max(LEAST_ROWS_A_CLASS, Math.floor(left / (pool.length - served)));
    shares[label] = Math.min(pool[label].length, share);
    left -= shares[label];
  }
  return shares;
}

/** How a uniform draw from all the classes together falls among them. */
function chanceShares(pool: Pool, size: number, random: Random): number[] {
  const shares = pool.map((rows) => Math.min(rows.length, LEAST_ROWS_A_CLASS));
  const drawn = pool.map(() => 0);
  const total = sum(pool.map((rows) => rows.length));
  for (let count = 0, filled = sum(shares); filled < Math.min(size, total); count++) {
    let position = randomIndex(random, total - count);
    let label = 0;
    for (; position >= pool[label].length - drawn[label]; label++)
      position -= pool[label].length - drawn[label];
    if (++drawn[label] <= shares[label]) continue;
    shares[label]++;
    filled++;
  }
  return shares;
}

function heaviestRows(rows: Int32Array, count: number, { random, weightOf }: DrawContext): Int32Array {
  if (count >= rows.length) return rows;
  // Rows that were never drawn weigh the same, so ties are broken by chance.
  const shuffled = shuffle(rows.slice(), random);
  const weights = new Float64Array(shuffled).map(weightOf);
  const least = weights.toSorted()[rows.length - count];
  const heavier = shuffled.filter((_, at) => weights[at] > least);
  const tied = shuffled.filter((_, at) => weights[at] === least);
  return Int32Array.from([...heavier, ...tied.subarray(0, count - heavier.length)]);
}

export const samplers = {
  /** Static balanced sampling: equally from each class. */
  sbs: (pool, size, { random }) =>
    equalShares(pool, size).map((share, label) => drawRows(pool[label], share, random)),
  /** Random subset selection. */
  rss: (pool, size, { random }) =>
    chanceShares(pool, size, random).map((share, label) => drawRows(pool[label], share, random)),
  /** Dynamic subset selection, in the paper's variant: the heaviest rows of each class. */
  dss: (pool, size, context) =>
    equalShares(pool, size).map((share, label) => heaviestRows(pool[label], share, context)),
} satisfies Record<string, Sampler>;

export type SamplerName = keyof typeof samplers;
