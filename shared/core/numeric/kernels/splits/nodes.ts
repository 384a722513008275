// Finds a tree node's best split.
import { fillBins, gatherRows, listRanks, spreadRows } from "./bins";
import {
  binBytes,
  bins,
  entropy,
  LAST_RANK,
  laneBins,
  laneColumns,
  orderPlans,
  RANK_BITS,
  rankStride,
  ranks,
  SPLIT_LANES,
  UNKNOWN,
  UNSPLITTABLE,
} from "./state";
import { keyOf, sweepClasses, sweepSorted, sweepVariance } from "./sweeps";

function isSorted(column: usize, rowCount: i32): bool {
  return rowCount >= load<i32>(orderPlans + (column << 4));
}

function sweepRuns(column: usize): i64 {
  const plan = orderPlans + (column << 4);
  const middle = load<u32>(plan, 8);
  return max(sweepSorted(load<u32>(plan, 4), middle), sweepSorted(middle, load<u32>(plan, 12)));
}

/** Finds, by bins, the keys of the first few unknown columns from `next` on. */
function searchColumns(keys: usize, rows: usize, rowCount: i32, next: usize, end: usize): void {
  let lanes = 0;
  for (; next < end && lanes < SPLIT_LANES; next += 4) {
    const column = load<u32>(next);
    store<u32>(laneColumns + (usize(lanes) << 2), column);
    lanes += i32(load<i64>(keys + (column << 3)) === UNKNOWN) & i32(!isSorted(column, rowCount));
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
  let spread = false;
  let gathered = false;
  let bestGain = UNSPLITTABLE;
  let best = -1;
  for (let next = columns; next < end && bestGain < enough; next += 4) {
    const column = load<u32>(next);
    if (load<i64>(keys + (column << 3)) === UNKNOWN) {
      if (!gathered) gatherRows(rows, rowCount);
      gathered = true;
      if (isSorted(column, rowCount)) {
        if (!spread) spreadRows(rows, rowCount, 1);
        spread = true;
        store<i64>(keys + (column << 3), sweepRuns(column));
      } else searchColumns(keys, rows, rowCount, next, end);
    }
    const gain = load<i64>(keys + (column << 3)) >> RANK_BITS;
    best = select(i32(column), best, gain > bestGain);
    bestGain = max(gain, bestGain);
  }
  if (spread) spreadRows(rows, rowCount, 0);
  return best;
}

/** The least f32 past halfway between the values, one f32 a row, on either side of a column's best split. */
export function splitCut(keys: usize, column: i32, rows: usize, rowCount: i32, values: usize): f32 {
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
  const below = load<f32>(values + (u32(~nearestBelow) << 2));
  const above = load<f32>(values + (u32(nearestAbove) << 2));
  const middle = f64(below) / 2 + f64(above) / 2;
  if (!(middle < above)) return above;
  // Adding 0 turns -0 into 0, whose bits count up to the next float.
  const nearest = f32(middle) + 0;
  return nearest > middle ? nearest : reinterpret<f32>(reinterpret<i32>(nearest) + (nearest < 0 ? -1 : 1));
}
