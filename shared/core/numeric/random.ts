import alea from "seedrandom/lib/alea.js";
import { log, pow } from "./portable-math.ts";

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

/** A standard normal draw, by Marsaglia's polar method, which needs no trigonometry. */
export function randomNormal(random: Random): number {
  for (;;) {
    const x = 2 * random() - 1;
    const y = 2 * random() - 1;
    const square = x * x + y * y;
    if (square > 0 && square < 1) return x * Math.sqrt((-2 * log(square)) / square);
  }
}

/** A step whose tail falls as |x|^-exponent: Mantegna's (1994) ratio, without its constant factor. */
export function randomLevy(random: Random, exponent: number): number {
  return randomNormal(random) / pow(Math.abs(randomNormal(random)), 1 / exponent);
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

/** Scrambles 32 bits, by MurmurHash3's finaliser. It serves where a stream for each use would cost too much. */
export function scramble(bits: number): number {
  const first = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
  const second = Math.imul(first ^ (first >>> 13), 0xc2b2ae35);
  return second ^ (second >>> 16);
}
