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

/**
 * Lists rows again from `output`, which may be `rows`: in order, with those whose f32 value is below `cut`
 * first. Returns their count. `scratch` is room for a u32 a row.
 */
export function partition(rows: usize, rowCount: i32, values: usize, cut: f32, output: usize, scratch: usize): i32 {
  const end = rows + (usize(rowCount) << 2);
  const cuts = f32x4.splat(cut);
  let left = output;
  let right = scratch;
  for (; rows + 16 <= end; rows += 16) {
    let found = v128.load32_zero(values + (load<u32>(rows) << 2));
    found = v128.load32_lane(values + (load<u32>(rows, 4) << 2), found, 1);
    found = v128.load32_lane(values + (load<u32>(rows, 8) << 2), found, 2);
    found = v128.load32_lane(values + (load<u32>(rows, 12) << 2), found, 3);
    const four = v128.load(rows);
    const lanes = i32x4.bitmask(f32x4.lt(found, cuts));
    v128.store(left, gatherLanes(four, lanes));
    v128.store(right, gatherLanes(four, lanes ^ 15));
    left += popcnt(lanes) << 2;
    right += 16 - (popcnt(lanes) << 2);
  }
  for (; rows < end; rows += 4) {
    const row = load<u32>(rows);
    const step = usize(load<f32>(values + (row << 2)) < cut) << 2;
    store<u32>(left, row);
    store<u32>(right, row);
    left += step;
    right += 4 - step;
  }
  memory.copy(left, scratch, right - scratch);
  return i32(left - output) >> 2;
}
