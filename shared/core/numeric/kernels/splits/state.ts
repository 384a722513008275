// What the split kernels share. A split is one i64 key: its gain's leading bits, then its rank counted
// down. Greater is better.

export const RANK_BITS: i64 = 26;
export const LAST_RANK: i64 = (1 << 26) - 1;
export const UNKNOWN: i64 = 0;
export const UNSPLITTABLE: i64 = -1;
/** Keeps 0 / 0 away: a NaN's sign differs between processors. */
export const TINY = f64.MIN_NORMAL_VALUE;
/** Columns are binned this many at once, so that runs of one value do not wait on each other. */
export const SPLIT_LANES: i32 = 4;

export const laneColumns = memory.data(16);
/** In pairs: 0, half of the rank's bits, and all of them. V8 would rebuild literals inside a loop. */
export const sweepConstants = memory.data<i64>(
  [0, 0, LAST_RANK >> 1, LAST_RANK >> 1, LAST_RANK, LAST_RANK],
  16,
);

export let ranks: usize = 0;
export let rankStride: usize = 0;
export let shares: usize = 0;
export let shareSlots: usize = 0;
export let bins: usize = 0;
export let binBytes: usize = 0;
export let laneBins: usize = 0;
export let flags: usize = 0;
export let groupFlags: usize = 0;
export let rankList: usize = 0;
export let totals: usize = 0;
export let rowBins: usize = 0;
export let orderPlans: usize = 0;
export let spreadShares: usize = 0;
export let nodeShares: usize = 0;
export let nodeSlots: usize = 0;
export let entropy: bool = false;
export let places: usize = 0;
export let indicatorColumns: usize = 0;
export let indicatorWords: usize = 0;
export let wantedBits: usize = 0;
export let wordBytes: usize = 0;
export let wordCount: i32 = 0;

/** A column's place in a row of ranks; or, for an indicator, its bit's number with every bit flipped. */
export function placeOf(column: usize): i32 {
  return load<i32>(places + (column << 2));
}

/**
 * @param rankRows u32, a row after a row: each value's rank among its column's distinct values, but for indicators
 * @param rowShares two f64 a row, which are added to its bin at the byte offset in `rowSlots`
 * @param binWidth f64 a bin: 2 holds (Σw, Σw·y), and more hold a weight for each class
 * @param binsALane a multiple of 1,024
 * @param foundRanks room for `binsALane` + 8 u32
 * @param sums room for two bins
 * @param rowScratch room for nine u32 a row
 */
export function bindSplits(
  rankRows: usize,
  columnCount: i32,
  rowShares: usize,
  rowSlots: usize,
  binSums: usize,
  binWidth: i32,
  binsALane: i32,
  binFlags: usize,
  foundRanks: usize,
  sums: usize,
  rowScratch: usize,
  rowCount: i32,
): void {
  ranks = rankRows;
  rankStride = usize(columnCount) << 2;
  shares = rowShares;
  shareSlots = rowSlots;
  bins = binSums;
  binBytes = usize(binWidth) << 3;
  laneBins = binsALane;
  flags = binFlags;
  groupFlags = binFlags + laneBins * SPLIT_LANES;
  rankList = foundRanks;
  totals = sums;
  rowBins = rowScratch;
  nodeShares = rowBins + (usize(rowCount) << 4);
  nodeSlots = nodeShares + (usize(rowCount) << 4);
}

/**
 * @param plans four i32 a column: the fewest rows for `sweepSorted`, then the addresses that bound its two runs
 * @param zeros room for two f64 a row, and for one row more
 */
export function bindOrders(plans: usize, zeros: usize): void {
  orderPlans = plans;
  spreadShares = zeros;
}

/**
 * @param columnPlaces an i32 a column, as `placeOf` gives it
 * @param bitColumns u32: each bit's column
 * @param words u32, a word after a word: its bits in each of `height` rows
 * @param wordScratch room for a u32 a word
 */
export function bindIndicators(
  columnPlaces: usize,
  bitColumns: usize,
  words: usize,
  count: i32,
  height: i32,
  wordScratch: usize,
): void {
  places = columnPlaces;
  indicatorColumns = bitColumns;
  indicatorWords = words;
  wordCount = count;
  wordBytes = usize(height) << 2;
  wantedBits = wordScratch;
}

/** With entropy, a bin holds a weight for each class, even of two. */
export function useEntropy(wanted: i32): void {
  entropy = wanted !== 0;
}
