// Orders a node's rows without sorting them. Each row is added to the bin of its value's rank, and flags
// that bin; the flagged bins are then found 64 at a time. So a column costs a node's rows, whatever came before.
import {
  binBytes,
  bins,
  flags,
  groupFlags,
  laneBins,
  laneColumns,
  nodeShares,
  nodeSlots,
  orderBytes,
  rankList,
  rankStride,
  ranks,
  rowBins,
  shareSlots,
  shares,
  totals,
} from "./state";

function addTo(address: usize, share: v128): void {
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
  for (let at: usize = 0; at < end; at += 4) {
    const row = load<u32>(rows + at);
    v128.store(nodeShares + (at << 2), v128.load(shares + (row << 4)));
    store<u32>(nodeSlots + at, bins + load<u32>(shareSlots + (row << 2)));
  }
  for (let at: usize = 0; at < binBytes; at += 16) v128.store(totals + at, f64x2.splat(0));
  for (let at: usize = 0; at < end; at += 4) {
    addTo(totals + load<u32>(nodeSlots + at) - bins, v128.load(nodeShares + (at << 2)));
  }
}

/** Puts the node's shares at their rows' own places, with zeros between. */
export function spreadRows(rows: usize, rowCount: i32): void {
  memory.fill(nodeShares, 0, orderBytes << 1);
  for (let at = rows; at < rows + (usize(rowCount) << 2); at += 4) {
    v128.store(nodeShares + (load<u32>(at) << 4), v128.load(shares + (load<u32>(at) << 4)));
  }
}

function dropInBin(bin: u32, slot: usize, width: usize, share: v128, binFlags: usize, groups: usize): void {
  addTo(slot + bin * width, share);
  store<u8>(binFlags + bin, 0xff);
  store<u8>(groups + (bin >> 6), 0xff);
}

/**
 * In two passes, each with its loads ahead of its stores: on processors that guard against speculation,
 * a load waits until every earlier store's address is known.
 */
export function fillBins(rows: usize, rowCount: i32, lanes: i32): void {
  const column0 = ranks + (load<u32>(laneColumns) << 2);
  const column1 = ranks + (load<u32>(laneColumns, 4) << 2);
  const column2 = ranks + (load<u32>(laneColumns, 8) << 2);
  const column3 = ranks + (load<u32>(laneColumns, 12) << 2);
  const firstBins = i32x4.mul(i32x4(0, 1, 2, 3), i32x4.splat(i32(laneBins)));
  const stride = rankStride;
  const list = rowBins;
  const end = usize(rowCount) << 2;
  for (let at: usize = 0; at < end; at += 4) {
    const first = load<u32>(rows + at) * stride;
    let found = v128.load32_zero(column0 + first);
    found = v128.load32_lane(column1 + first, found, 1);
    found = v128.load32_lane(column2 + first, found, 2);
    found = v128.load32_lane(column3 + first, found, 3);
    v128.store(list + (at << 2), i32x4.add(found, firstBins));
  }
  const width = binBytes;
  const binFlags = flags;
  const groups = groupFlags;
  for (let at: usize = 0; at < end; at += 4) {
    const share = v128.load(nodeShares + (at << 2));
    const slot = load<u32>(nodeSlots + at);
    const bin0 = load<u32>(list + (at << 2));
    const bin1 = load<u32>(list + (at << 2), 4);
    const bin2 = load<u32>(list + (at << 2), 8);
    const bin3 = load<u32>(list + (at << 2), 12);
    dropInBin(bin0, slot, width, share, binFlags, groups);
    if (lanes > 1) dropInBin(bin1, slot, width, share, binFlags, groups);
    if (lanes > 2) dropInBin(bin2, slot, width, share, binFlags, groups);
    if (lanes > 3) dropInBin(bin3, slot, width, share, binFlags, groups);
  }
}

/** Writes the places of the four lowest bits, and returns the other bits. */
function listFour(at: usize, group: usize, first: u64): u64 {
  const second = first & (first - 1);
  const third = second & (second - 1);
  const fourth = third & (third - 1);
  store<u32>(at, group + usize(ctz(first)));
  store<u32>(at, group + usize(ctz(second)), 4);
  store<u32>(at, group + usize(ctz(third)), 8);
  store<u32>(at, group + usize(ctz(fourth)), 12);
  return fourth & (fourth - 1);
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
