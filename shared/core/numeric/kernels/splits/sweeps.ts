// Each sweep passes along one column of a node, and returns the key of its best split.
import { sumLanes, timesLog } from "../lanes";
import {
  binBytes,
  entropy,
  LAST_RANK,
  rankList,
  spreadShares,
  sweepConstants,
  TINY,
  totals,
  UNSPLITTABLE,
} from "./state";

export function keyOf(gain: f64, rank: usize): i64 {
  return ((reinterpret<i64>(gain) + (LAST_RANK >> 1)) & ~LAST_RANK) | (LAST_RANK - i64(rank));
}

function takeBin(address: usize, zero: v128): v128 {
  const sums = v128.load(address);
  v128.store(address, zero);
  return sums;
}

function balanceOf(left: v128, weight: v128): v128 {
  return f64x2.mul(left, f64x2.sub(weight, left));
}

/** Two splits' gains, from each left side's (Σw, Σw·y). Two classes' Gini gain is this variance reduction too. */
function gainsOf(first: v128, second: v128, weight: v128, mean: v128): v128 {
  const left = f64x2.shuffle(first, second, 0, 2);
  const excess = f64x2.sub(f64x2.shuffle(first, second, 1, 3), f64x2.mul(left, mean));
  return f64x2.div(f64x2.mul(excess, excess), balanceOf(left, weight));
}

/** `keyOf` for two gains and the two ranks at an address. */
export function keysOf(gains: v128, pair: usize, rounding: v128, rankBits: v128): v128 {
  return v128.xor(v128.or(i64x2.add(gains, rounding), rankBits), v128.load32x2_s(pair));
}

export function greaterKey(keys: v128): i64 {
  const key = max(i64x2.extract_lane(keys, 0), i64x2.extract_lane(keys, 1));
  return key > 0 ? key : UNSPLITTABLE;
}

function sweepVariance(sums: usize, last: usize): i64 {
  const zero = v128.load(sweepConstants);
  const rounding = v128.load(sweepConstants, 16);
  const rankBits = v128.load(sweepConstants, 32);
  const weight = v128.load64_splat(totals);
  const mean = f64x2.div(v128.load64_splat(totals, 8), weight);
  const lastBin = sums + (load<u32>(last) << 4);
  // Splits are scored two at a time. An odd one is repeated, which adds only its emptied bin.
  store<u32>(last, load<u32>(last - 4));
  let second = zero;
  let best = zero;
  let at = rankList;
  do {
    const first = f64x2.add(second, takeBin(sums + (load<u32>(at) << 4), zero));
    second = f64x2.add(first, takeBin(sums + (load<u32>(at, 4) << 4), zero));
    const gains = inline.always(gainsOf(first, second, weight, mean));
    best = f64x2.pmax(best, v128.and(keysOf(gains, at, rounding, rankBits), f64x2.ge(gains, zero)));
    at += 8;
  } while (at < last);
  v128.store(lastBin, zero);
  return greaterKey(best);
}

/**
 * For a large node, bins cost more than reading a run of the table's rows in a column's sorted order, with
 * no share for those outside the node. A run has (row, row, rank, rank) for each two rows. The rank is the
 * last that a split after the row sends left, or -1 if the next row ties.
 */
export function sweepSorted(start: usize, end: usize): i64 {
  if (start === end) return UNSPLITTABLE;
  const zero = v128.load(sweepConstants);
  const rounding = v128.load(sweepConstants, 16);
  const rankBits = v128.load(sweepConstants, 32);
  const weight = v128.load64_splat(totals);
  const mean = f64x2.div(v128.load64_splat(totals, 8), weight);
  // A side with less of the weight than this may hold nothing but rounding.
  const leastBalance = f64x2.mul(f64x2.mul(weight, weight), f64x2.splat(1e-10));
  const rowShares = spreadShares;
  let second = zero;
  let best = zero;
  let at = start;
  // V8 would move the work above into a loop that might not run.
  do {
    const share = v128.load(rowShares + load<u32>(at));
    const first = f64x2.add(second, share);
    second = f64x2.add(second, f64x2.add(share, v128.load(rowShares + load<u32>(at, 4))));
    const gains = inline.always(gainsOf(first, second, weight, mean));
    const valid = f64x2.gt(balanceOf(f64x2.shuffle(first, second, 0, 2), weight), leastBalance);
    best = f64x2.pmax(best, v128.and(keysOf(gains, at + 8, rounding, rankBits), valid));
    at += 16;
  } while (at < end);
  return greaterKey(best);
}

/** Moves one bin to the left side, and returns the sides' purity: Σ left² / left + Σ right² / right. */
function moveClasses(bin: usize): f64 {
  const lefts = totals + binBytes;
  let leftWeight = f64x2.splat(0);
  let rightWeight = leftWeight;
  let leftSquares = leftWeight;
  let rightSquares = leftWeight;
  for (let at: usize = 0; at < binBytes; at += 16) {
    const left = f64x2.add(v128.load(lefts + at), v128.load(bin + at));
    const right = f64x2.sub(v128.load(totals + at), left);
    v128.store(lefts + at, left);
    v128.store(bin + at, f64x2.splat(0));
    leftWeight = f64x2.add(leftWeight, left);
    rightWeight = f64x2.add(rightWeight, right);
    leftSquares = f64x2.add(leftSquares, f64x2.mul(left, left));
    rightSquares = f64x2.add(rightSquares, f64x2.mul(right, right));
  }
  return (
    sumLanes(leftSquares) / sumLanes(leftWeight) + sumLanes(rightSquares) / (sumLanes(rightWeight) + TINY)
  );
}

/**
 * Moves one bin to the left side, and returns the node's weight divided by 1 + the sides' mean entropy:
 * like purity, that is positive, and is the node's weight for two pure sides.
 */
function moveEntropy(bin: usize): f64 {
  const lefts = totals + binBytes;
  let sides = f64x2.splat(0);
  let terms = sides;
  for (let at: usize = 0; at < binBytes; at += 16) {
    const left = f64x2.add(v128.load(lefts + at), v128.load(bin + at));
    const right = f64x2.abs(f64x2.sub(v128.load(totals + at), left));
    v128.store(lefts + at, left);
    v128.store(bin + at, f64x2.splat(0));
    sides = f64x2.add(sides, f64x2.add(f64x2.shuffle(left, right, 0, 2), f64x2.shuffle(left, right, 1, 3)));
    terms = f64x2.add(terms, f64x2.add(inline.always(timesLog(left)), inline.always(timesLog(right))));
  }
  const weight = sumLanes(sides);
  return weight / (1 + sumLanes(f64x2.sub(inline.always(timesLog(sides)), terms)) / weight);
}

function moveBin(bin: usize): f64 {
  return entropy ? moveEntropy(bin) : moveClasses(bin);
}

function sweepClasses(sums: usize, last: usize): i64 {
  for (let at: usize = 0; at < binBytes; at += 16) v128.store(totals + binBytes + at, f64x2.splat(0));
  let best = UNSPLITTABLE;
  for (let at = rankList; at < last; at += 4) {
    best = max(best, keyOf(moveBin(sums + load<u32>(at) * binBytes), load<u32>(at)));
  }
  moveClasses(sums + load<u32>(last) * binBytes);
  return best;
}

/** Empties the bins whose ranks are listed, up to the one at `last`, which no split follows. */
export function sweepBins(sums: usize, last: usize): i64 {
  return binBytes === 16 && !entropy ? sweepVariance(sums, last) : sweepClasses(sums, last);
}
