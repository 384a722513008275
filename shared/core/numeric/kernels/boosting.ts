// Boosting's loops, on the layout that learners/boosting/histograms.ts describes. A row's share and a bin are both
// two i32, (h, g), in fixed point. So sums are exact in any order, and one i64 addition adds both.

import { sumFour } from "./floats";

/** A tree's shares are scaled so that their sizes add up to less than 2 to this power. */
const SHARE_BITS = 30;

function unitFor(total: f32): f64 {
  const exponent = ((reinterpret<i32>(total) >> 23) - 126 - SHARE_BITS) as i64;
  return reinterpret<f64>((max<i64>(exponent, -120) + 1023) << 52);
}

/**
 * Writes each row's share of the loss's derivatives, and two f64 to `units`: what 1 of h and 1 of g stand for.
 * `curvature` times p(1 − p) is h for classes, and 0 says that h is 1.
 */
export function writeShares(
  shares: usize,
  units: usize,
  predicted: usize,
  targets: usize,
  weights: usize,
  rows: i32,
  curvature: f32,
): void {
  const end = usize(rows) << 2;
  const factor = f32x4.splat(curvature);
  const floor = f32x4.splat(curvature > 0 ? 1e-16 : 1);
  let hessians = f32x4.splat(0);
  let sizes = hessians;
  for (let at: usize = 0; at < end; at += 16) {
    const value = v128.load(predicted + at);
    const weight = v128.load(weights + at);
    const scaled = f32x4.mul(factor, value);
    const h = f32x4.mul(weight, f32x4.add(f32x4.sub(scaled, f32x4.mul(scaled, value)), floor));
    const g = f32x4.mul(weight, f32x4.sub(value, v128.load(targets + at)));
    hessians = f32x4.add(hessians, h);
    sizes = f32x4.add(sizes, f32x4.abs(g));
    v128.store(shares + 2 * at, f32x4.shuffle(h, g, 0, 4, 1, 5));
    v128.store(shares + 2 * at, f32x4.shuffle(h, g, 2, 6, 3, 7), 16);
  }
  const hessianUnit = unitFor(sumFour(hessians));
  const gradientUnit = unitFor(sumFour(sizes));
  store<f64>(units, hessianUnit);
  store<f64>(units, gradientUnit, 8);
  const scale = f32x4.shuffle(
    f32x4.splat(f32(1 / hessianUnit)),
    f32x4.splat(f32(1 / gradientUnit)),
    0,
    4,
    1,
    5,
  );
  for (let at = shares; at < shares + 2 * end; at += 16)
    v128.store(at, i32x4.trunc_sat_f32x4_s(f32x4.nearest(f32x4.mul(v128.load(at), scale))));
}

/** Writes the sum of the listed rows' shares. */
export function sumShares(sum: usize, shares: usize, rows: usize, count: i32): void {
  let total: i64 = 0;
  for (let at = rows; at < rows + (usize(count) << 2); at += 4)
    total += load<i64>(shares + (load<u32>(at) << 3));
  store<i64>(sum, total);
}

/**
 * A row is a span, two u32 addresses, of its bins' byte offsets. Those come four at a time, with the loads ahead of
 * the stores: on processors that guard against speculation, a load waits for every earlier store's address.
 */
export function fillHistogram(bins: usize, spans: usize, shares: usize, rows: usize, rowCount: i32): void {
  for (let next = rows; next < rows + (usize(rowCount) << 2); next += 4) {
    const row = load<u32>(next);
    const share = load<i64>(shares + (row << 3));
    const end = load<u32>(spans + (row << 2), 4);
    for (let entry = load<u32>(spans + (row << 2)); entry < end; entry += 16) {
      const bin0 = bins + load<u32>(entry);
      const bin1 = bins + load<u32>(entry, 4);
      const bin2 = bins + load<u32>(entry, 8);
      const bin3 = bins + load<u32>(entry, 12);
      const sums0 = load<i64>(bin0) + share;
      const sums1 = load<i64>(bin1) + share;
      const sums2 = load<i64>(bin2) + share;
      const sums3 = load<i64>(bin3) + share;
      store<i64>(bin0, sums0);
      store<i64>(bin1, sums1);
      store<i64>(bin2, sums2);
      store<i64>(bin3, sums3);
    }
  }
}

/** `count` is a multiple of 4. */
export function subtractHistogram(bins: usize, other: usize, count: i32): void {
  for (const end = bins + (usize(count) << 3); bins < end; bins += 32, other += 32) {
    const first = i32x4.sub(v128.load(bins), v128.load(other));
    const second = i32x4.sub(v128.load(bins, 16), v128.load(other, 16));
    v128.store(bins, first);
    v128.store(bins, second, 16);
  }
}

/** Without α, Σ G² / H over the sides rises with (G − μH)² / (H · the other H), where μ is the node's G / H. */
function plainWorth(near: v128, far: v128, gradient: v128, mean: v128): v128 {
  const excess = f32x4.sub(gradient, f32x4.mul(mean, near));
  return f32x4.div(f32x4.mul(excess, excess), f32x4.mul(near, far));
}

function shrunkWorth(hessian: v128, gradient: v128, alphas: v128): v128 {
  const size = f32x4.sub(f32x4.pmax(f32x4.abs(gradient), alphas), alphas);
  return f32x4.div(f32x4.mul(size, size), hessian);
}

/** What a node's sweep needs in every lane. V8 would spread arguments over the lanes inside the loop. */
const node = memory.data(28, 16);

/** Returns whether any of the four runs is heavy enough to split. */
function sweepBlock(worths: usize, peaks: usize, bins: usize, end: usize, shrinks: bool): bool {
  const hessians = v128.load32_splat(node);
  const gradients = v128.load32_splat(node, 4);
  const lambdas = v128.load32_splat(node, 8);
  const alphas = v128.load32_splat(node, 12);
  const means = v128.load32_splat(node, 16);
  const offsets = v128.load32_splat(node, 20);
  const limits = v128.load32_splat(node, 24);
  let nearH = i32x4.splat(0);
  let nearG = nearH;
  let best = nearH;
  do {
    const first = v128.load(bins);
    const second = v128.load(bins, 16);
    nearH = i32x4.add(nearH, i32x4.shuffle(first, second, 0, 2, 4, 6));
    nearG = i32x4.add(nearG, i32x4.shuffle(first, second, 1, 3, 5, 7));
    const near = f32x4.add(f32x4.convert_i32x4_s(nearH), lambdas);
    const far = f32x4.sub(hessians, near);
    const gradient = f32x4.convert_i32x4_s(nearG);
    const anyWorth = shrinks
      ? f32x4.add(
          inline.always(shrunkWorth(near, gradient, alphas)),
          inline.always(shrunkWorth(far, f32x4.sub(gradients, gradient), alphas)),
        )
      : inline.always(plainWorth(near, far, gradient, means));
    // The offset wraps an H that is too light around, so that one comparison tests both sides.
    const worth = v128.and(anyWorth, i32x4.gt_s(limits, i32x4.add(nearH, offsets)));
    v128.store(worths, worth);
    best = i32x4.max_s(best, worth);
    worths += 16;
    bins += 32;
  } while (bins < end);
  v128.store(peaks, best);
  return v128.any_true(i32x4.lt_s(i32x4.add(nearH, offsets), i32x4.splat(0)));
}

/**
 * Sweeps blocks of four runs, whose i32 lengths are listed. For each bin it writes the f32 worth of the split after
 * it, which rises with Σ (|G| − α)² / (H + λ) over the sides, or is 0 if a side's H is below `least`. That must be
 * at most half of `hessian`. `peaks` gets each run's greatest.
 * A block that is too light to split has its length negated, and is passed over from then on.
 */
export function sweepHistogram(
  worths: usize,
  peaks: usize,
  bins: usize,
  lengths: usize,
  blocks: i32,
  hessian: i32,
  gradient: i32,
  lambda: f32,
  alpha: f32,
  least: i32,
): void {
  const total = f32(hessian) + 2 * lambda;
  store<f32>(node, total);
  store<f32>(node, f32(gradient), 4);
  store<f32>(node, lambda, 8);
  store<f32>(node, alpha, 12);
  store<f32>(node, f32(gradient) / total, 16);
  store<i32>(node, i32.MIN_VALUE - least, 20);
  store<i32>(node, i32.MIN_VALUE + hessian - 2 * least + 1, 24);
  for (let block = 0; block < blocks; block++, lengths += 4, peaks += 16) {
    const length = load<i32>(lengths);
    const end = bins + (usize(abs(length)) << 5);
    let splittable = false;
    if (length < 0) v128.store(peaks, i32x4.splat(0));
    else if (alpha > 0) splittable = inline.always(sweepBlock(worths, peaks, bins, end, true));
    else splittable = inline.always(sweepBlock(worths, peaks, bins, end, false));
    if (!splittable) store<i32>(lengths, -abs(length));
    worths += (end - bins) >> 1;
    bins = end;
  }
}

export function addToRows(scores: usize, rows: usize, count: i32, step: f32): void {
  for (let at = rows; at < rows + (usize(count) << 2); at += 4) {
    const score = scores + (load<u32>(at) << 2);
    store<f32>(score, load<f32>(score) + step);
  }
}

/**
 * Of the runs whose column's byte in `allowed` is 1, the first with the greatest peak, or -1. For each run,
 * `runs` has two u32: its lane and its column.
 */
export function bestRun(peaks: usize, runs: usize, count: i32, allowed: usize): i32 {
  let best: i64 = 0;
  for (let run = 0; run < count; run++, runs += 8) {
    const peak = load<u32>(peaks + (load<u32>(runs) << 2)) * load<u8>(allowed + load<u32>(runs, 4));
    // The last bits are rounding, which must not settle a tie.
    best = max(best, (i64((peak + 0x7f) >> 7) << 32) | (count - run));
  }
  return best >> 32 === 0 ? -1 : count - i32(best);
}

/** How many bins of a run come before its peak's. The sums up to and with that bin are written to `sum`. */
export function findPeak(sum: usize, bins: usize, worths: usize, peak: f32): i32 {
  let total = load<i64>(bins);
  let step = 0;
  while (load<f32>(worths + (step << 4)) !== peak) total += load<i64>(bins + (++step << 5));
  store<i64>(sum, total);
  return step;
}
