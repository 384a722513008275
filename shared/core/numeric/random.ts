import alea from "seedrandom/lib/alea.js";

export interface RandomState {
  c: number;
  s0: number;
  s1: number;
  s2: number;
}

/** Draws uniformly from [0, 1). */
export interface Random {
  (): number;
  state(): RandomState;
}

/** The stream named by `path`, such as (seed, "search", fold, run). Different paths are independent. */
export function randomStream(...path: (string | number)[]): Random {
  return alea(JSON.stringify(path), { state: true });
}

export function restoreRandom(state: RandomState): Random {
  return alea("", { state });
}

export function randomIndex(random: Random, count: number): number {
  return Math.floor(random() * count);
}

export function shuffle<List extends { [index: number]: unknown; length: number }>(
  list: List,
  random: Random,
): List {
  for (let last = list.length - 1; last > 0; last--) {
    const other = randomIndex(random, last + 1);
    [list[last], list[other]] = [list[other], list[last]];
  }
  return list;
}
