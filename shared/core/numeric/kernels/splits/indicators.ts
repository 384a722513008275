// A column of two values is a bit for each row, which is set for the rarer value. A word holds 32 such columns, and
// one pass over a node's rows finds the splits of them all.
import { addTo } from "./bins";
import {
  binBytes,
  bins,
  indicatorColumns,
  indicatorWords,
  nodeShares,
  nodeSlots,
  placeOf,
  rankList,
  rowBins,
  UNKNOWN,
  UNSPLITTABLE,
  wantedBits,
  wordBytes,
  wordCount,
} from "./state";
import { sweepBins } from "./sweeps";

/** Flags, in `wantedBits`, each listed indicator whose key is unknown. */
export function wantIndicators(keys: usize, next: usize, end: usize): void {
  for (let word = 0; word < wordCount; word++) store<u32>(wantedBits + (word << 2), 0);
  for (; next < end; next += 4) {
    const column = load<u32>(next);
    const bit = ~placeOf(column);
    if (bit < 0 || load<i64>(keys + (column << 3)) !== UNKNOWN) continue;
    const word = wantedBits + ((bit >> 5) << 2);
    store<u32>(word, load<u32>(word) | (1 << bit));
  }
}

/** Sums the rows of each bit in the first of its two bins. Returns the bits that vary; only those are summed. */
function fillIndicatorBins(words: usize, wanted: u32, rows: usize, rowCount: i32): u32 {
  let inAny: u32 = 0;
  let inAll = wanted;
  let end = rowBins;
  // Few rows have a bit, so those are listed first, with no branch to mispredict.
  for (let at: usize = 0; at < usize(rowCount) << 2; at += 4) {
    const found = load<u32>(words + (load<u32>(rows + at) << 2)) & wanted;
    inAny |= found;
    inAll &= found;
    store<u32>(end, found);
    store<u32>(end, at, 4);
    end += usize(found !== 0) << 3;
  }
  const varying = inAny ^ inAll;
  const pairBytes = 2 * binBytes;
  for (let entry = rowBins; entry < end && varying; entry += 8) {
    const at = load<u32>(entry, 4);
    const share = v128.load(nodeShares + (at << 2));
    const slot = bins + load<u32>(nodeSlots + at);
    for (let found = load<u32>(entry) & varying; found; found &= found - 1)
      addTo(slot + ctz(found) * pairBytes, share);
  }
  return varying;
}

/** Finds the keys of one word's wanted indicators. The node's rows must have been gathered. */
export function searchIndicators(keys: usize, rows: usize, rowCount: i32, word: i32): void {
  let wanted = load<u32>(wantedBits + (word << 2));
  const varying = fillIndicatorBins(indicatorWords + word * wordBytes, wanted, rows, rowCount);
  for (; wanted; wanted &= wanted - 1) {
    const bit = ctz(wanted);
    let key = UNSPLITTABLE;
    if ((varying >> bit) & 1) {
      // A split gains the same whichever side is summed, so the rarer value stands for rank 0.
      store<u32>(rankList, 0);
      store<u32>(rankList, 1, 4);
      key = sweepBins(bins + 2 * bit * binBytes, rankList + 4);
    }
    store<i64>(keys + (load<u32>(indicatorColumns + (word << 7) + (bit << 2)) << 3), key);
  }
}
