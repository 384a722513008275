// Distances between f32 rows. Rows are packed in blocks, 16 queries or 4 rows to a block, which hold a
// value of each row, then the next value of each. A row's first value is spare.

const MANHATTAN = 0;
const SQUARED = 1;
/** |q|² + |x|² − 2·q·x of rows that were rounded to i16. It is twice as quick, and serves to rule rows out. */
const ROUNDED = 2;

export function packedAt(packed: usize, place: i32, columnCount: i32, lanes: i32): usize {
  const lane = place & (lanes - 1);
  return packed + (((place - lane) * (columnCount + 1) + lane) << 2);
}

/** Packs the listed cells of a row-major matrix, and returns the greatest length of those rows. */
export function packRows(
  output: usize,
  matrix: usize,
  width: i32,
  rows: usize,
  rowCount: i32,
  columns: usize,
  columnCount: i32,
  lanes: i32,
): f32 {
  let longest: f32 = 0;
  for (let place = 0; place < rowCount; place++) {
    const row = matrix + ((load<u32>(rows + (place << 2)) * width) << 2);
    const first = packedAt(output, place, columnCount, lanes);
    let squares: f32 = 0;
    for (let at = columns, cell = first; at < columns + (columnCount << 2); at += 4) {
      const value = load<f32>(row + (load<u32>(at) << 2));
      cell += lanes << 2;
      store<f32>(cell, value);
      squares += value * value;
    }
    longest = max(longest, squares);
  }
  return sqrt(longest);
}

function wholeOf(address: usize, scales: v128): v128 {
  return i32x4.trunc_sat_f32x4_s(f32x4.nearest(f32x4.mul(v128.load(address), scales)));
}

/** Packs the rows again, times `scale`. Each value is two columns as i16, and the first is half of the squared length. */
export function roundRows(
  output: usize,
  packed: usize,
  rowCount: i32,
  columnCount: i32,
  lanes: i32,
  scale: f32,
): void {
  const scales = f32x4.splat(scale);
  const line = usize(lanes) << 2;
  for (let place = 0; place < rowCount; place += 4) {
    const first = packedAt(output, place, (columnCount + 1) >> 1, lanes);
    let from = packedAt(packed, place, columnCount, lanes) + line;
    let squares = i32x4.splat(0);
    for (let left = columnCount, to = first + line; left > 0; left -= 2, from += 2 * line, to += line) {
      const low = v128.and(wholeOf(from, scales), i32x4.splat(0xffff));
      const pair = left > 1 ? v128.or(low, i32x4.shl(wholeOf(from + line, scales), 16)) : low;
      v128.store(to, pair);
      squares = i32x4.add(squares, i32x4.dot_i16x8_s(pair, pair));
    }
    v128.store(first, i32x4.shr_u(squares, 1));
  }
}

/** Of one packed query and one packed row, to the same bits as `measureSquared`. */
export function squaredDistance(query: usize, row: usize, columnCount: i32): f32 {
  let sum: f32 = 0;
  for (const end = row + (usize(columnCount) << 4); row < end; row += 16, query += 64) {
    const gap = load<f32>(query, 64) - load<f32>(row, 16);
    sum += gap * gap;
  }
  return sum;
}

function begin(queries: usize, row: usize, kind: i32): v128 {
  return kind === ROUNDED ? i32x4.add(v128.load(queries), v128.load32_splat(row)) : f32x4.splat(0);
}

function addTerm(sum: v128, queries: v128, value: v128, kind: i32): v128 {
  if (kind === ROUNDED) return i32x4.sub(sum, i32x4.dot_i16x8_s(queries, value));
  const gap = f32x4.sub(queries, value);
  return f32x4.add(sum, kind === SQUARED ? f32x4.mul(gap, gap) : f32x4.abs(gap));
}

function finish(sum: v128, kind: i32): v128 {
  return kind === ROUNDED ? i32x4.max_s(i32x4.add(sum, sum), i32x4.splat(0)) : sum;
}

/** Eight queries against four rows. */
function measureTile(output: usize, queries: usize, rows: usize, last: usize, kind: i32): void {
  let low0 = inline.always(begin(queries, rows, kind));
  let high0 = inline.always(begin(queries + 16, rows, kind));
  let low1 = inline.always(begin(queries, rows + 4, kind));
  let high1 = inline.always(begin(queries + 16, rows + 4, kind));
  let low2 = inline.always(begin(queries, rows + 8, kind));
  let high2 = inline.always(begin(queries + 16, rows + 8, kind));
  let low3 = inline.always(begin(queries, rows + 12, kind));
  let high3 = inline.always(begin(queries + 16, rows + 12, kind));
  do {
    rows += 16;
    queries += 64;
    const low = v128.load(queries);
    const high = v128.load(queries, 16);
    const value0 = v128.load32_splat(rows);
    low0 = inline.always(addTerm(low0, low, value0, kind));
    high0 = inline.always(addTerm(high0, high, value0, kind));
    const value1 = v128.load32_splat(rows, 4);
    low1 = inline.always(addTerm(low1, low, value1, kind));
    high1 = inline.always(addTerm(high1, high, value1, kind));
    const value2 = v128.load32_splat(rows, 8);
    low2 = inline.always(addTerm(low2, low, value2, kind));
    high2 = inline.always(addTerm(high2, high, value2, kind));
    const value3 = v128.load32_splat(rows, 12);
    low3 = inline.always(addTerm(low3, low, value3, kind));
    high3 = inline.always(addTerm(high3, high, value3, kind));
  } while (rows < last);
  v128.store(output, inline.always(finish(low0, kind)));
  v128.store(output, inline.always(finish(high0, kind)), 16);
  v128.store(output, inline.always(finish(low1, kind)), 64);
  v128.store(output, inline.always(finish(high1, kind)), 80);
  v128.store(output, inline.always(finish(low2, kind)), 128);
  v128.store(output, inline.always(finish(high2, kind)), 144);
  v128.store(output, inline.always(finish(low3, kind)), 192);
  v128.store(output, inline.always(finish(high3, kind)), 208);
}

/** Writes 16 distances a row. Each kind has a function of its own, so that it is settled when compiled. */
function measure(
  output: usize,
  queries: usize,
  rows: usize,
  rowCount: i32,
  columnCount: i32,
  kind: i32,
): void {
  for (let row = 0; row < rowCount; row += 4, output += 256) {
    const last = rows + (usize(columnCount) << 4);
    inline.always(measureTile(output, queries, rows, last, kind));
    inline.always(measureTile(output + 32, queries + 32, rows, last, kind));
    rows = last + 16;
  }
}

export function measureManhattan(output: usize, queries: usize, rows: usize, count: i32, columns: i32): void {
  inline.always(measure(output, queries, rows, count, columns, MANHATTAN));
}

export function measureSquared(output: usize, queries: usize, rows: usize, count: i32, columns: i32): void {
  inline.always(measure(output, queries, rows, count, columns, SQUARED));
}

/** For the output of `roundRows`. The distances are i32. */
export function measureRounded(output: usize, queries: usize, rows: usize, count: i32, columns: i32): void {
  inline.always(measure(output, queries, rows, count, (columns + 1) >> 1, ROUNDED));
}
