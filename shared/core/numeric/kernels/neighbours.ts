// Finds the nearest rows to 16 queries at once, a query to a lane. Values are f32.
// Distances are never negative, so they are compared as integers.

const FURTHEST: i32 = i32.MAX_VALUE - 1;

/** Copies the listed cells of a row-major matrix, a row after a row, with `lanes` rows interleaved. */
export function packRows(
  output: usize,
  matrix: usize,
  width: i32,
  rows: usize,
  rowCount: i32,
  columns: usize,
  columnCount: i32,
  lanes: i32,
): void {
  for (let place = 0; place < rowCount; place++) {
    const row = matrix + ((load<u32>(rows + (place << 2)) * width) << 2);
    const lane = place & (lanes - 1);
    let cell = output + (((place - lane) * columnCount + lane) << 2);
    for (let at = columns; at < columns + (columnCount << 2); at += 4) {
      store<u32>(cell, load<u32>(row + (load<u32>(at) << 2)));
      cell += lanes << 2;
    }
  }
}

function addGap(sum: v128, queries: v128, value: v128, squared: bool): v128 {
  const gap = f32x4.sub(queries, value);
  return f32x4.add(sum, squared ? f32x4.mul(gap, gap) : f32x4.abs(gap));
}

/** Eight queries against four rows. */
function measureTile(output: usize, queries: usize, rows: usize, end: usize, squared: bool): void {
  let low0 = f32x4.splat(0);
  let low1 = low0;
  let low2 = low0;
  let low3 = low0;
  let high0 = low0;
  let high1 = low0;
  let high2 = low0;
  let high3 = low0;
  for (; rows < end; rows += 16, queries += 64) {
    const low = v128.load(queries);
    const high = v128.load(queries, 16);
    const value0 = v128.load32_splat(rows);
    low0 = inline.always(addGap(low0, low, value0, squared));
    high0 = inline.always(addGap(high0, high, value0, squared));
    const value1 = v128.load32_splat(rows, 4);
    low1 = inline.always(addGap(low1, low, value1, squared));
    high1 = inline.always(addGap(high1, high, value1, squared));
    const value2 = v128.load32_splat(rows, 8);
    low2 = inline.always(addGap(low2, low, value2, squared));
    high2 = inline.always(addGap(high2, high, value2, squared));
    const value3 = v128.load32_splat(rows, 12);
    low3 = inline.always(addGap(low3, low, value3, squared));
    high3 = inline.always(addGap(high3, high, value3, squared));
  }
  v128.store(output, low0);
  v128.store(output, high0, 16);
  v128.store(output, low1, 64);
  v128.store(output, high1, 80);
  v128.store(output, low2, 128);
  v128.store(output, high2, 144);
  v128.store(output, low3, 192);
  v128.store(output, high3, 208);
}

/** Writes 16 distances a row, from queries packed 16 to a block and rows packed 4 to a block. */
export function measureDistances(
  output: usize,
  queries: usize,
  rows: usize,
  rowCount: i32,
  columnCount: i32,
  squared: i32,
): void {
  const blockBytes = usize(columnCount) << 4;
  for (let row = 0; row < rowCount; row += 4, rows += blockBytes, output += 256) {
    for (let half: usize = 0; half < 64; half += 32) {
      if (squared) inline.always(measureTile(output + half, queries + half, rows, rows + blockBytes, true));
      else inline.always(measureTile(output + half, queries + half, rows, rows + blockBytes, false));
    }
  }
}

/** The k-th least of the minima of groups of rows: at least k rows are that near, and seldom many more. */
function boundDistances(sorted: usize, distances: usize, rowCount: i32, k: i32): v128 {
  const groupBytes = usize(max(1, rowCount / (6 * k))) << 6;
  const end = distances + (usize(rowCount) << 6);
  const sortedEnd = sorted + (usize(k) << 4);
  for (let at = sorted; at < sortedEnd; at += 16) v128.store(at, i32x4.splat(FURTHEST));
  for (let group = distances; group + groupBytes <= end; group += groupBytes) {
    let least = v128.load(group);
    for (let at = group + 64; at < group + groupBytes; at += 64) least = i32x4.min_s(least, v128.load(at));
    for (let at = sorted; at < sortedEnd; at += 16) {
      const held = v128.load(at);
      v128.store(at, i32x4.min_s(held, least));
      least = i32x4.max_s(held, least);
    }
  }
  return v128.load(sortedEnd - 16);
}

function nearerLanes(distances: usize, bounds: usize): v128 {
  return i16x8.narrow_i32x4_s(
    i32x4.lt_s(v128.load(distances), v128.load(bounds)),
    i32x4.lt_s(v128.load(distances, 16), v128.load(bounds, 16)),
  );
}

const laneBounds = memory.data(64, 16);

/**
 * Writes each query's k nearest, nearest first, as (u32 row, f32 distance). Of equally near rows, the
 * earlier come first. `k` is at most `rowCount`.
 */
export function findNearest(output: usize, distances: usize, rowCount: i32, k: i32): void {
  for (let lanes: usize = 0; lanes < 64; lanes += 16) {
    const bound = boundDistances(output, distances + lanes, rowCount, k);
    v128.store(laneBounds + lanes, i32x4.add(bound, i32x4.splat(1)));
  }
  const listBytes = usize(k) << 3;
  for (let at = output; at < output + (listBytes << 4); at += 16) v128.store(at, i32x4.splat(i32.MAX_VALUE));
  for (let row = 0; row < rowCount; row++, distances += 64) {
    const low = nearerLanes(distances, laneBounds);
    let lanes = i8x16.bitmask(i8x16.narrow_i16x8_s(low, nearerLanes(distances + 32, laneBounds + 32)));
    for (; lanes; lanes &= lanes - 1) {
      const lane = usize(ctz(lanes));
      let entry = (i64(load<i32>(distances + (lane << 2))) << 32) | row;
      const list = output + lane * listBytes;
      let last = entry;
      for (let at = list; at < list + listBytes; at += 8) {
        const held = load<i64>(at);
        last = min(held, entry);
        store<i64>(at, last);
        entry = max(held, entry);
      }
      store<i32>(laneBounds + (lane << 2), min(i32(last >> 32), load<i32>(laneBounds + (lane << 2))));
    }
  }
}
