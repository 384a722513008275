import { ascending } from "./arrays.ts";
import { sortedDoubles } from "./radix-sort.ts";

const SAMPLED_VALUES = 15;
/** Nearer to 0 than so many times their spread, values would gain only a few bits from a move. */
const SPREADS_FROM_ZERO = 16;
/** From here on, a 32-bit float skips whole numbers. */
const FIRST_SKIPPING = 1 << 24;

function countAsFloats(sorted: Float64Array, origin: number): number {
  let count = 1;
  for (let at = 1; at < sorted.length; at++)
    count += +(Math.fround(sorted[at] - origin) !== Math.fround(sorted[at - 1] - origin));
  return count;
}

function fitFloats(values: Float64Array): boolean {
  for (let at = 0; at < values.length; at++) if (Math.fround(values[at]) !== values[at]) return false;
  return true;
}

/**
 * What to subtract from values such as 20240313 or epoch milliseconds, so that they stay apart as 32-bit
 * floats. It is 0 for most columns, which lose nothing as they are. There must be no blanks.
 */
export function originOf(values: Float64Array): number {
  const sample: number[] = [];
  for (let at = 0; at < values.length; at += Math.ceil(values.length / SAMPLED_VALUES))
    if (values[at] !== 0) sample.push(values[at]);
  const middleOf = (list: number[]): number => list.sort(ascending)[list.length >> 1] ?? 0;
  const origin = Math.round(middleOf(sample));
  if (Math.abs(origin) < SPREADS_FROM_ZERO) return 0;
  const spread = middleOf(sample.map((value) => Math.abs(value - origin)));
  if (Math.abs(origin) < SPREADS_FROM_ZERO * spread || fitFloats(values)) return 0;
  const sorted = sortedDoubles(values);
  const gained = countAsFloats(sorted, origin) - countAsFloats(sorted, 0);
  return gained > 0 || (gained === 0 && Math.abs(origin) >= FIRST_SKIPPING) ? origin : 0;
}

/** The values themselves, if the origin is 0. */
export function shifted(values: Float64Array, origin: number): Float64Array {
  return origin === 0 ? values : values.map((value) => value - origin);
}
