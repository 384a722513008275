const BY_CUT = 0;
const BY_LEVEL = 1;
const BY_BIT = 2;

/** For each set of four lanes, the swizzle that moves them to the front. */
const gatherings = memory.data(256, 16);

for (let lanes = 0; lanes < 16; lanes++) {
  for (let rest = lanes, at = gatherings + (lanes << 4); rest; rest &= rest - 1, at += 4) {
    store<u32>(at, 0x03020100 + 0x04040404 * ctz(rest));
  }
}

function gatherLanes(vector: v128, lanes: i32): v128 {
  return i8x16.swizzle(vector, v128.load(gatherings + (lanes << 4)));
}

function fourValues(rows: usize, values: usize): v128 {
  let found = v128.load32_zero(values + (load<u32>(rows) << 2));
  found = v128.load32_lane(values + (load<u32>(rows, 4) << 2), found, 1);
  found = v128.load32_lane(values + (load<u32>(rows, 8) << 2), found, 2);
  return v128.load32_lane(values + (load<u32>(rows, 12) << 2), found, 3);
}

function leastLane(vector: v128): f32 {
  const halves = f32x4.pmin(vector, f32x4.shuffle(vector, vector, 2, 3, 0, 1));
  return f32x4.extract_lane(f32x4.pmin(halves, f32x4.shuffle(halves, halves, 1, 0, 1, 0)), 0);
}

/** The least f32 past halfway between two values. */
export function cutBetween(below: f32, above: f32): f32 {
  const middle = f64(above) / 2 + f64(below) / 2;
  if (!(middle < above)) return above;
  // Adding 0 turns -0 into 0, whose bits count up to the next float.
  const nearest = f32(middle) + 0;
  return nearest > middle ? nearest : reinterpret<f32>(reinterpret<i32>(nearest) + (nearest < 0 ? -1 : 1));
}

/**
 * The cut between the rows' greatest value up to `bound` and their least value above it.
 * The three entries after the list must be rows too, and are ignored.
 */
export function cutAfter(rows: usize, rowCount: i32, values: usize, bound: f32): f32 {
  const bounds = f32x4.splat(bound);
  const none = f32x4.splat(f32.POSITIVE_INFINITY);
  const step = i32x4.splat(4);
  let remaining = i32x4.sub(i32x4.splat(rowCount), i32x4(0, 1, 2, 3));
  let aboves = none;
  let negatedBelows = none;
  for (let at = rows; at < rows + (usize(rowCount) << 2); at += 16) {
    const found = inline.always(fourValues(at, values));
    const listed = i32x4.gt_s(remaining, i32x4.splat(0));
    const isAbove = f32x4.gt(found, bounds);
    aboves = f32x4.pmin(aboves, v128.bitselect(found, none, v128.and(listed, isAbove)));
    negatedBelows = f32x4.pmin(
      negatedBelows,
      v128.bitselect(f32x4.neg(found), none, v128.andnot(listed, isAbove)),
    );
    remaining = i32x4.sub(remaining, step);
  }
  return cutBetween(-leastLane(negatedBelows), leastLane(aboves));
}

function fourLeft(found: v128, operand: v128, sides: usize, kind: i32): i32 {
  if (kind === BY_CUT) return i32x4.bitmask(f32x4.lt(found, operand));
  if (kind === BY_BIT) return i32x4.bitmask(i32x4.eq(v128.and(found, operand), operand)) ^ i32(sides);
  const codes = i32x4.trunc_sat_f32x4_s(found);
  const first =
    load<u8>(sides + i32x4.extract_lane(codes, 0)) | (load<u8>(sides + i32x4.extract_lane(codes, 1)) << 1);
  const second =
    load<u8>(sides + i32x4.extract_lane(codes, 2)) | (load<u8>(sides + i32x4.extract_lane(codes, 3)) << 1);
  return i32(first | (second << 2)) ^ 15;
}

function moveRows(
  rows: usize,
  rowCount: i32,
  values: usize,
  operand: v128,
  sides: usize,
  output: usize,
  scratch: usize,
  kind: i32,
): i32 {
  const end = rows + (usize(rowCount) << 2);

  let left = output;
  let right = scratch;
  for (; rows + 16 <= end; rows += 16) {
    const found = inline.always(fourValues(rows, values));
    const four = v128.load(rows);
    const lanes = inline.always(fourLeft(found, operand, sides, kind));
    v128.store(left, gatherLanes(four, lanes));
    v128.store(right, gatherLanes(four, lanes ^ 15));
    left += popcnt(lanes) << 2;
    right += 16 - (popcnt(lanes) << 2);
  }
  for (; rows < end; rows += 4) {
    const row = load<u32>(rows);
    const step =
      usize(inline.always(fourLeft(v128.load32_splat(values + (row << 2)), operand, sides, kind)) & 1) << 2;
    store<u32>(left, row);
    store<u32>(right, row);
    left += step;
    right += 4 - step;
  }
  memory.copy(left, scratch, right - scratch);
  return i32(left - output) >> 2;
}

/**
 * Lists rows again from `output`, which may be `rows`: in order, with those whose f32 value is below `cut`
 * first. Returns their count. `scratch` is room for a u32 a row.
 */
export function partition(
  rows: usize,
  rowCount: i32,
  values: usize,
  cut: f32,
  output: usize,
  scratch: usize,
): i32 {
  return inline.always(moveRows(rows, rowCount, values, f32x4.splat(cut), 0, output, scratch, BY_CUT));
}

/** As `partition`, in place, where a row goes first if `sides` has a byte of 0, and not 1, for its code. */
export function partitionByLevel(
  rows: usize,
  rowCount: i32,
  codes: usize,
  sides: usize,
  scratch: usize,
): i32 {
  return inline.always(moveRows(rows, rowCount, codes, f32x4.splat(0), sides, rows, scratch, BY_LEVEL));
}

/** As `partition`, where a row goes first if one bit of its u32 word is `first`. */
export function partitionByBit(
  rows: usize,
  rowCount: i32,
  words: usize,
  bit: i32,
  first: i32,
  output: usize,
  scratch: usize,
): i32 {
  const flippedLanes = first ? 0 : 15;
  return inline.always(
    moveRows(rows, rowCount, words, i32x4.splat(1 << bit), flippedLanes, output, scratch, BY_BIT),
  );
}
