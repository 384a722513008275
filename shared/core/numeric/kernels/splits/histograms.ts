// Histograms for boosting, laid out as learners/trees/histograms.ts describes. A bin is two f64: (Σh, Σg).
import { sweepConstants } from "./state";
import { greaterKey, keysOf } from "./sweeps";

/** A row is a span, two u32 addresses, of its bins' byte offsets, which come four at a time. */
export function fillHistogram(bins: usize, spans: usize, shares: usize, rows: usize, rowCount: i32): void {
  for (let next = rows; next < rows + (usize(rowCount) << 2); next += 4) {
    const row = load<u32>(next);
    const share = v128.load(shares + (row << 4));
    const end = load<u32>(spans + (row << 2), 4);
    for (let entry = load<u32>(spans + (row << 2)); entry < end; entry += 16) {
      const bin0 = bins + load<u32>(entry);
      const bin1 = bins + load<u32>(entry, 4);
      const bin2 = bins + load<u32>(entry, 8);
      const bin3 = bins + load<u32>(entry, 12);
      const sums0 = f64x2.add(v128.load(bin0), share);
      const sums1 = f64x2.add(v128.load(bin1), share);
      const sums2 = f64x2.add(v128.load(bin2), share);
      const sums3 = f64x2.add(v128.load(bin3), share);
      v128.store(bin0, sums0);
      v128.store(bin1, sums1);
      v128.store(bin2, sums2);
      v128.store(bin3, sums3);
    }
  }
}

export function subtractHistogram(bins: usize, other: usize, count: i32): void {
  for (let at: usize = 0; at < usize(count) << 4; at += 32) {
    const first = f64x2.sub(v128.load(bins + at), v128.load(other + at));
    const second = f64x2.sub(v128.load(bins + at, 16), v128.load(other + at, 16));
    v128.store(bins + at, first);
    v128.store(bins + at, second, 16);
  }
}

/**
 * The number of the split with the greatest Σ G² / (H + λ) over its sides, of those that leave each side an
 * H of `least`; or -1. For each two bins, `guide` has their splits' i32 numbers, then an i64 that is 0 where
 * a run starts, and otherwise -1.
 */
export function sweepHistogram(
  bins: usize,
  guide: usize,
  count: i32,
  hessian: f64,
  gradient: f64,
  lambda: f64,
  least: f64,
): i32 {
  if (count === 0) return -1;
  const rounding = v128.load(sweepConstants, 16);
  const rankBits = v128.load(sweepConstants, 32);
  const lambdas = f64x2.splat(lambda);
  const hessians = f64x2.splat(hessian + 2 * lambda);
  const gradients = f64x2.splat(gradient);
  const lightest = f64x2.splat(least + lambda);
  let second = v128.load(sweepConstants);
  let best = second;
  const end = bins + (usize(count) << 4);
  do {
    const before = v128.and(second, v128.load64_splat(guide, 8));
    const bin = v128.load(bins);
    const first = f64x2.add(before, bin);
    second = f64x2.add(before, f64x2.add(bin, v128.load(bins, 16)));
    const nearH = f64x2.add(f64x2.shuffle(first, second, 0, 2), lambdas);
    const nearG = f64x2.shuffle(first, second, 1, 3);
    const farH = f64x2.sub(hessians, nearH);
    const farG = f64x2.sub(gradients, nearG);
    const sides = f64x2.add(
      f64x2.mul(f64x2.mul(nearG, nearG), farH),
      f64x2.mul(f64x2.mul(farG, farG), nearH),
    );
    const keys = keysOf(f64x2.div(sides, f64x2.mul(nearH, farH)), guide, rounding, rankBits);
    best = f64x2.pmax(best, v128.and(keys, f64x2.ge(f64x2.pmin(nearH, farH), lightest)));
    bins += 32;
    guide += 16;
  } while (bins < end);
  const key = greaterKey(best);
  return key < 0 ? -1 : i32(~key & i64x2.extract_lane(rankBits, 0));
}
