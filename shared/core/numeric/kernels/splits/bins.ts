// Orders a node's rows without sorting them. Each row is added to the bin of its value's rank, and flags
// that bin; the flagged bins are then found 64 at a time. So a column costs a node's rows, whatever came before.
import { listFour } from "../lanes";
import {
  binBytes,
  bins,
  flags,
  groupFlags,
  laneBins,
  laneColumns,
  nodeShares,
  nodeSlots,
  placeOf,
  rankList,
  rankStride,
  ranks,
  rowBins,
  shareSlots,
  shares,
  spreadShares,
  totals,
} from "./state";

export function addTo(address: usize, share: v128): void {
  v128.store(address, f64x2.add(v128.load(address), share));
}

function takeFlags(address: usize): u64 {
  const bits = u64(i8x16.bitmask(v128.load(address)));
  v128.store(address, i64x2.splat(0));
  return bits;
}

function takeGroup(address: usize): u64 {
  return (
    takeFlags(address) |
    (takeFlags(address + 16) << 16) |
    (takeFlags(address + 32) << 32) |
    (takeFlags(address + 48) << 48)
  );
}

/** Lines up the node's shares and slots in the order of its rows, and sums them. */
export function gatherRows(rows: usize, rowCount: i32): void {
  const end = usize(rowCount) << 2;
  const from = shares;
  const to = nodeShares;
  let total = f64x2.splat(0);
  for (let at: usize = 0; at < end; at += 4) {
    const share = v128.load(from + (load<u32>(rows + at) << 4));
    v128.store(to + (at << 2), share);
    total = f64x2.add(total, share);
  }
  v128.store(totals, total);
  // With one pair a bin, every slot stays 0.
  if (binBytes === 16) return;
  for (let at: usize = 0; at < end; at += 4) {
    store<u32>(nodeSlots + at, load<u32>(shareSlots + (load<u32>(rows + at) << 2)));
  }
  for (let at: usize = 0; at < binBytes; at += 16) v128.store(totals + at, f64x2.splat(0));
  for (let at: usize = 0; at < end; at += 4) {
    addTo(totals + load<u32>(nodeSlots + at), v128.load(nodeShares + (at << 2)));
  }
}

/**
 * Puts the gathered shares at their rows' own places, among zeros; or, with a `kept` of 0, takes them away.
 * There are at least four rows, and the last four may overlap those before.
 */
export function spreadRows(rows: usize, rowCount: i32, kept: i32): void {
  const mask = i32x4.splat(-kept);
  const from = nodeShares;
  const to = spreadShares;
  const last = (rowCount - 4) << 2;
  for (let next = 0; next < last + 16; next += 16) {
    const at = usize(min(next, last));
    const place0 = to + (load<u32>(rows + at) << 4);
    const place1 = to + (load<u32>(rows + at, 4) << 4);
    const place2 = to + (load<u32>(rows + at, 8) << 4);
    const place3 = to + (load<u32>(rows + at, 12) << 4);
    v128.store(place0, v128.and(v128.load(from + (at << 2)), mask));
    v128.store(place1, v128.and(v128.load(from + (at << 2), 16), mask));
    v128.store(place2, v128.and(v128.load(from + (at << 2), 32), mask));
    v128.store(place3, v128.and(v128.load(from + (at << 2), 48), mask));
  }
}

function dropInBin(bin: u32, slot: usize, width: usize, share: v128, binFlags: usize, groups: usize): void {
  addTo(slot + bin * width, share);
  store<u8>(binFlags + bin, 0xff);
  store<u8>(groups + (bin >> 6), 0xff);
}

/** A lane that is not in use repeats the first, since its own column may be an earlier table's. */
function ranksInLane(lane: i32, lanes: i32): usize {
  return ranks + (placeOf(load<u32>(laneColumns + (select(lane, 0, lane < lanes) << 2))) << 2);
}

/**
 * In two passes, each with its loads ahead of its stores: on processors that guard against speculation,
 * a load waits until every earlier store's address is known. Returns a bit for each lane whose column
 * varies in the node; only those are filled.
 */
export function fillBins(rows: usize, rowCount: i32, lanes: i32): i32 {
  const column0 = ranksInLane(0, lanes);
  const column1 = ranksInLane(1, lanes);
  const column2 = ranksInLane(2, lanes);
  const column3 = ranksInLane(3, lanes);
  const firstBins = i32x4.mul(i32x4(0, 1, 2, 3), i32x4.splat(i32(laneBins)));
  const stride = rankStride;
  const list = rowBins;
  const end = usize(rowCount) << 2;
  let inAny = i32x4.splat(0);
  let inAll = i32x4.splat(-1);
  let at: usize = 0;
  do {
    const first = load<u32>(rows + at) * stride;
    let found = v128.load32_zero(column0 + first);
    found = v128.load32_lane(column1 + first, found, 1);
    found = v128.load32_lane(column2 + first, found, 2);
    found = v128.load32_lane(column3 + first, found, 3);
    v128.store(list + (at << 2), i32x4.add(found, firstBins));
    inAny = v128.or(inAny, found);
    inAll = v128.and(inAll, found);
    at += 4;
  } while (at < end);
  const varying = i32x4.bitmask(i32x4.ne(inAny, inAll)) & ((1 << lanes) - 1);
  if (varying === 0) return 0;
  const width = binBytes;
  const sums = bins;
  const binFlags = flags;
  const groups = groupFlags;
  at = 0;
  do {
    const share = v128.load(nodeShares + (at << 2));
    const slot = sums + load<u32>(nodeSlots + at);
    const bin0 = load<u32>(list + (at << 2));
    const bin1 = load<u32>(list + (at << 2), 4);
    const bin2 = load<u32>(list + (at << 2), 8);
    const bin3 = load<u32>(list + (at << 2), 12);
    if (varying & 1) dropInBin(bin0, slot, width, share, binFlags, groups);
    if (varying & 2) dropInBin(bin1, slot, width, share, binFlags, groups);
    if (varying & 4) dropInBin(bin2, slot, width, share, binFlags, groups);
    if (varying & 8) dropInBin(bin3, slot, width, share, binFlags, groups);
    at += 4;
  } while (at < end);
  return varying;
}

/** Lists a lane's flagged ranks in order, and clears their flags. Returns the list's end. */
export function listRanks(firstBin: usize): usize {
  let end = rankList;
  for (let block: usize = 0; block < laneBins; block += 1024) {
    for (let groups = takeFlags(groupFlags + ((firstBin + block) >> 6)); groups; groups &= groups - 1) {
      const group = block + (usize(ctz(groups)) << 6);
      let found = takeGroup(flags + firstBin + group);
      let at = end;
      end += usize(popcnt(found)) << 2;
      // Eight at a time, whether or not there are that many: the loop's end is then easier to predict.
      do {
        found = inline.always(listFour(at, group, found));
        found = inline.always(listFour(at + 16, group, found));
        at += 32;
      } while (found);
    }
  }
  return end;
}
