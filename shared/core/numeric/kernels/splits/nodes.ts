// Finds a tree node's best split, and applies it.
import { fillBins, gatherRows, listRanks, spreadRows } from "./bins";
import {
  binBytes,
  bins,
  entropy,
  LAST_RANK,
  laneBins,
  laneColumns,
  leastSortedRows,
  orderBytes,
  orders,
  RANK_BITS,
  rankStride,
  ranks,
  SPLIT_LANES,
  UNKNOWN,
  UNSPLITTABLE,
} from "./state";
import { keyOf, sweepClasses, sweepSorted, sweepVariance } from "./sweeps";

/** Finds the keys of the first few unknown columns from `next` on. */
function searchColumns(keys: usize, rows: usize, rowCount: i32, next: usize, end: usize): void {
  let lanes = 0;
  for (; next < end && lanes < SPLIT_LANES; next += 4) {
    const column = load<u32>(next);
    store<u32>(laneColumns + (usize(lanes) << 2), column);
    lanes += i32(load<i64>(keys + (column << 3)) === UNKNOWN);
  }
  fillBins(rows, rowCount, lanes);
  for (let lane: usize = 0; lane < usize(lanes); lane++) {
    const sums = bins + lane * laneBins * binBytes;
    // No split follows the last rank.
    const last = listRanks(lane * laneBins) - 4;
    const key = binBytes === 16 && !entropy ? sweepVariance(sums, last) : sweepClasses(sums, last);
    store<i64>(keys + (load<u32>(laneColumns + (lane << 2)) << 3), key);
  }
}

/**
 * The first listed column with the greatest gain, or -1 if none can be split. `keys` holds what is known
 * of this node, a key for each column, and learns the rest. A gain of `perfect` ends the search.
 */
export function bestColumn(
  keys: usize,
  rows: usize,
  rowCount: i32,
  columns: usize,
  count: i32,
  perfect: f64,
): i32 {
  const end = columns + (usize(count) << 2);
  const enough = keyOf(perfect, 0) >> RANK_BITS;
  const sorted = rowCount >= leastSortedRows;
  let gathered = false;
  let bestGain = UNSPLITTABLE;
  let best = -1;
  for (let next = columns; next < end && bestGain < enough; next += 4) {
    const column = load<u32>(next);
    if (load<i64>(keys + (column << 3)) === UNKNOWN) {
      if (!gathered) gatherRows(rows, rowCount);
      if (!gathered && sorted) spreadRows(rows, rowCount);
      gathered = true;
      if (sorted) store<i64>(keys + (column << 3), sweepSorted(orders + column * orderBytes));
      else searchColumns(keys, rows, rowCount, next, end);
    }
    const gain = load<i64>(keys + (column << 3)) >> RANK_BITS;
    best = select(i32(column), best, gain > bestGain);
    bestGain = max(gain, bestGain);
  }
  return best;
}

/** Halfway between the values, one f32 a row, on either side of a column's best split. */
export function splitThreshold(keys: usize, column: i32, rows: usize, rowCount: i32, values: usize): f64 {
  const lastLeft = u64(LAST_RANK - (load<i64>(keys + (usize(column) << 3)) & LAST_RANK));
  const columnRanks = ranks + (usize(column) << 2);
  // Each row as (rank, row) in one word. Unsigned distances from the boundary wrap on its wrong side.
  const boundary = (lastLeft + 1) << 32;
  let nearestBelow = u64.MAX_VALUE;
  let nearestAbove = u64.MAX_VALUE;
  for (let at = rows; at < rows + (usize(rowCount) << 2); at += 4) {
    const row = load<u32>(at);
    const distance = ((u64(load<u32>(columnRanks + row * rankStride)) << 32) | row) - boundary;
    nearestAbove = min(nearestAbove, distance);
    nearestBelow = min(nearestBelow, ~distance);
  }
  const below = f64(load<f32>(values + (u32(~nearestBelow) << 2)));
  const above = f64(load<f32>(values + (u32(nearestAbove) << 2)));
  const middle = below / 2 + above / 2;
  return middle < above ? middle : below;
}

/**
 * Lists rows again from `output`, in order, those up to `threshold` first. Returns their count.
 * `marked` is room for a u32 a row.
 */
export function partition(
  rows: usize,
  rowCount: i32,
  values: usize,
  threshold: f64,
  output: usize,
  marked: usize,
): i32 {
  const end = usize(rowCount) << 2;
  let lefts: usize = 0;
  for (let at: usize = 0; at < end; at += 4) {
    const row = load<u32>(rows + at);
    const left = u32(f64(load<f32>(values + (row << 2))) <= threshold);
    store<u32>(marked + at, (row << 1) | left);
    lefts += left;
  }
  let left = output;
  let right = output + (lefts << 2);
  for (let at: usize = 0; at < end; at += 4) {
    const mark = load<u32>(marked + at);
    const step = (mark & 1) << 2;
    store<u32>(right ^ ((left ^ right) & (0 - (mark & 1))), mark >> 1);
    left += step;
    right += 4 - step;
  }
  return i32(lefts);
}
