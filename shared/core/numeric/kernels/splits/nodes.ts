// Finds a tree node's best split.
import { fillBins, gatherRows, listRanks, spreadRows } from "./bins";
import { searchIndicators, wantIndicators } from "./indicators";
import {
  binBytes,
  bins,
  LAST_RANK,
  laneBins,
  laneColumns,
  orderPlans,
  placeOf,
  RANK_BITS,
  SPLIT_LANES,
  UNKNOWN,
  UNSPLITTABLE,
} from "./state";
import { keyOf, sweepBins, sweepSorted } from "./sweeps";

function isSorted(column: usize, rowCount: i32): bool {
  return rowCount >= load<i32>(orderPlans + (column << 4));
}

function sweepRuns(column: usize): i64 {
  const plan = orderPlans + (column << 4);
  const middle = load<u32>(plan, 8);
  const end = load<u32>(plan, 12);
  const lower = inline.always(sweepSorted(load<u32>(plan, 4), middle));
  return middle < end ? max(lower, sweepSorted(middle, end)) : lower;
}

/** Finds, by bins, the keys of the first few unknown columns from `next` on. */
function searchColumns(keys: usize, rows: usize, rowCount: i32, next: usize, end: usize): void {
  let lanes = 0;
  for (; next < end && lanes < SPLIT_LANES; next += 4) {
    const column = load<u32>(next);
    store<u32>(laneColumns + (usize(lanes) << 2), column);
    lanes +=
      i32(load<i64>(keys + (column << 3)) === UNKNOWN) &
      i32(!isSorted(column, rowCount)) &
      i32(placeOf(column) >= 0);
  }
  for (let lane = 0; lane < lanes; lane++)
    store<i64>(keys + (load<u32>(laneColumns + (lane << 2)) << 3), UNSPLITTABLE);
  for (let varying = fillBins(rows, rowCount, lanes); varying; varying &= varying - 1) {
    const lane = usize(ctz(varying));
    const sums = bins + lane * laneBins * binBytes;
    const key = sweepBins(sums, listRanks(lane * laneBins) - 4);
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
  let wanted = false;
  let bestGain = UNSPLITTABLE;
  let best = -1;
  for (let next = columns; next < end && bestGain < enough; next += 4) {
    const column = load<u32>(next);
    if (load<i64>(keys + (column << 3)) === UNKNOWN) {
      if (!gathered) gatherRows(rows, rowCount);
      gathered = true;
      if (placeOf(column) < 0) {
        if (!wanted) wantIndicators(keys, next, end);
        wanted = true;
        searchIndicators(keys, rows, rowCount, ~placeOf(column) >> 5);
      } else if (isSorted(column, rowCount)) {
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

/** The greatest rank that a column's best split sends left. */
export function lastLeftRank(keys: usize, column: i32): i32 {
  return i32(~load<i64>(keys + (usize(column) << 3)) & LAST_RANK);
}
