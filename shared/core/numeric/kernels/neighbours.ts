// Finds the nearest rows to 16 queries at once, a query to a lane, from what distances.ts measured.
// Distances are never negative, so even those that are f32 are compared as integers.
import { packedAt, squaredDistance } from "./distances";
import { listFour } from "./lanes";

const FURTHEST: i32 = 0x7e000000;

const laneBounds = memory.data(64, 16);

/** Keeps the lesser of each lane at an address, and returns the greater. */
function keepLesser(address: usize, values: v128): v128 {
  const held = v128.load(address);
  v128.store(address, i32x4.min_s(held, values));
  return i32x4.max_s(held, values);
}

/**
 * Sorts the k least of the minima of groups of rows, and returns the last one's address. At least k rows are
 * that near, and seldom many more.
 */
function boundDistances(sorted: usize, distances: usize, rowCount: i32, k: i32): usize {
  const groupBytes = usize(max(1, rowCount / (8 * k))) << 6;
  const end = distances + (usize(rowCount) << 6);
  const sortedEnd = sorted + (usize(k) << 6);
  const furthest = i32x4.splat(FURTHEST);
  for (let at = sorted; at < sortedEnd; at += 16) v128.store(at, furthest);
  for (let next = distances; next + groupBytes <= end;) {
    let least0 = furthest;
    let least1 = furthest;
    let least2 = furthest;
    let least3 = furthest;
    for (const groupEnd = next + groupBytes; next < groupEnd; next += 64) {
      least0 = i32x4.min_s(least0, v128.load(next));
      least1 = i32x4.min_s(least1, v128.load(next, 16));
      least2 = i32x4.min_s(least2, v128.load(next, 32));
      least3 = i32x4.min_s(least3, v128.load(next, 48));
    }
    for (let at = sorted; at < sortedEnd; at += 64) {
      least0 = keepLesser(at, least0);
      least1 = keepLesser(at + 16, least1);
      least2 = keepLesser(at + 32, least2);
      least3 = keepLesser(at + 48, least3);
    }
  }
  return sortedEnd - 64;
}

function nearerLanes(distances: usize, bounds: usize): i32 {
  const low = i16x8.narrow_i32x4_s(
    i32x4.lt_s(v128.load(distances), v128.load(bounds)),
    i32x4.lt_s(v128.load(distances, 16), v128.load(bounds, 16)),
  );
  const high = i16x8.narrow_i32x4_s(
    i32x4.lt_s(v128.load(distances, 32), v128.load(bounds, 32)),
    i32x4.lt_s(v128.load(distances, 48), v128.load(bounds, 48)),
  );
  return i8x16.bitmask(i8x16.narrow_i16x8_s(low, high));
}

/** A bit for each of 32 rows and 16 lanes, and the places of those that are set. */
const STRETCH = 32;
const nearerBits = memory.data(STRETCH * 2, 16);
const nearerPlaces = memory.data((STRETCH * 16 + 8) * 4, 16);

/** Lists, as 16 · row + lane, the distances that are within their bounds. Returns the list's end. */
function listNearer(distances: usize, rowCount: i32): usize {
  for (let at: usize = 0; at < usize(STRETCH * 2); at += 16) v128.store(nearerBits + at, i32x4.splat(0));
  for (let row = 0; row < rowCount; row++, distances += 64) {
    store<u16>(nearerBits + (row << 1), u16(inline.always(nearerLanes(distances, laneBounds))));
  }
  let end = nearerPlaces;
  for (let word: usize = 0; word < usize(STRETCH * 2); word += 8) {
    let bits = load<u64>(nearerBits + word);
    let at = end;
    end += usize(popcnt(bits)) << 2;
    do {
      bits = inline.always(listFour(at, word << 3, bits));
      at += 16;
    } while (bits);
  }
  return end;
}

/** The least rounded squared distance that is surely greater than `distance`. */
function boundBeyond(distance: f32): i32 {
  return i32(min(distance * distance, f32(FURTHEST))) + 1;
}

/**
 * Writes each query's k nearest, nearest first, as (u32 row, f32 distance). Of equally near rows, the
 * earlier come first. `k` is at most `rowCount`. With a `scale`, the distances are of rows that were rounded
 * at that scale, and each row that they leave in the running is measured. It returns how many were.
 */
export function findNearest(
  output: usize,
  distances: usize,
  queries: usize,
  rows: usize,
  rowCount: i32,
  columnCount: i32,
  k: i32,
  scale: f32,
): i32 {
  const bounds = boundDistances(output, distances, rowCount, k);
  // Rounding moves each column's gap by up to 1. The rest allows for halved lengths, and for the sums of f32.
  const error = sqrt(f32(columnCount)) + 3 + f32(columnCount) / 128;
  for (let at: usize = 0; at < 64; at += 4) {
    const bound = load<i32>(bounds + at);
    store<i32>(laneBounds + at, scale > 0 ? boundBeyond(sqrt(f32(bound)) + 2 * error) : bound + 1);
  }
  let measured = 0;
  const listBytes = usize(k) << 3;
  for (let at = output; at < output + (listBytes << 4); at += 16) v128.store(at, i32x4.splat(i32.MAX_VALUE));
  for (let first = 0; first < rowCount; first += STRETCH, distances += STRETCH << 6) {
    const end = listNearer(distances, min(STRETCH, rowCount - first));
    measured += i32(end - nearerPlaces) >> 2;
    for (let next = nearerPlaces; next < end; next += 4) {
      const place = load<u32>(next);
      const lane = usize(place & 15);
      const row = first + (place >> 4);
      const distance =
        scale > 0
          ? squaredDistance(queries + (lane << 2), packedAt(rows, row, columnCount, 4), columnCount)
          : load<f32>(distances + (place << 2));
      let entry = (i64(reinterpret<i32>(distance)) << 32) | row;
      const list = output + lane * listBytes;
      let last = entry;
      for (let at = list; at < list + listBytes; at += 8) {
        const held = load<i64>(at);
        last = min(held, entry);
        store<i64>(at, last);
        entry = max(held, entry);
      }
      let bound = i32(last >> 32);
      if (scale > 0 && bound < FURTHEST) bound = boundBeyond(scale * sqrt(reinterpret<f32>(bound)) + error);
      store<i32>(laneBounds + (lane << 2), min(bound, load<i32>(laneBounds + (lane << 2))));
    }
  }
  return measured;
}
