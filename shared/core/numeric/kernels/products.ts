// Products of dense f32 matrices, for a hidden layer whose rows are seldom sparse. `width` is a multiple of 8.
import { addProduct } from "./floats";

function finish(address: usize, sum: v128, rectifies: bool): void {
  v128.store(address, rectifies ? i32x4.max_s(sum, i32x4.splat(0)) : f32x4.add(v128.load(address), sum));
}

/** Four lines of eight outputs. `left` has a value for each line, and then the next for each. */
function multiplyTile(
  output: usize,
  left: usize,
  right: usize,
  end: usize,
  bytes: usize,
  rectifies: bool,
): void {
  let low0 = f32x4.splat(0);
  let high0 = low0;
  let low1 = low0;
  let high1 = low0;
  let low2 = low0;
  let high2 = low0;
  let low3 = low0;
  let high3 = low0;
  do {
    const low = v128.load(right);
    const high = v128.load(right, 16);
    const value0 = v128.load32_splat(left);
    low0 = addProduct(low0, low, value0);
    high0 = addProduct(high0, high, value0);
    const value1 = v128.load32_splat(left, 4);
    low1 = addProduct(low1, low, value1);
    high1 = addProduct(high1, high, value1);
    const value2 = v128.load32_splat(left, 8);
    low2 = addProduct(low2, low, value2);
    high2 = addProduct(high2, high, value2);
    const value3 = v128.load32_splat(left, 12);
    low3 = addProduct(low3, low, value3);
    high3 = addProduct(high3, high, value3);
    left += 16;
    right += bytes;
  } while (right < end);
  inline.always(finish(output, low0, rectifies));
  inline.always(finish(output + 16, high0, rectifies));
  inline.always(finish(output + bytes, low1, rectifies));
  inline.always(finish(output + bytes + 16, high1, rectifies));
  inline.always(finish(output + 2 * bytes, low2, rectifies));
  inline.always(finish(output + 2 * bytes + 16, high2, rectifies));
  inline.always(finish(output + 3 * bytes, low3, rectifies));
  inline.always(finish(output + 3 * bytes + 16, high3, rectifies));
}

/** `left` is packed, and is `height` × `depth`. `right` is `depth` × `width`. */
function multiply(
  output: usize,
  left: usize,
  right: usize,
  height: i32,
  depth: i32,
  width: i32,
  rectifies: bool,
): void {
  const bytes = usize(width) << 2;
  for (let unit: usize = 0; unit < bytes; unit += 32) {
    const strip = right + unit;
    for (let line = 0; line < height; line += 4) {
      const block = left + ((line * depth) << 2);
      inline.always(
        multiplyTile(output + line * bytes + unit, block, strip, strip + depth * bytes, bytes, rectifies),
      );
    }
  }
}

/**
 * As `activate`. The batch is packed in blocks of four rows, which hold a value of each row and then the next value of
 * each. `lines` is the number of a row's values.
 */
export function activateDense(
  output: usize,
  weights: usize,
  width: i32,
  batch: usize,
  lines: i32,
  count: i32,
): void {
  inline.always(multiply(output, batch, weights, count, lines, width, true));
}

/** As `addGradients`. The batch is packed the other way: in blocks of four of a row's values. */
export function addDenseGradients(
  gradients: usize,
  derivatives: usize,
  width: i32,
  batch: usize,
  lines: i32,
  count: i32,
): void {
  inline.always(multiply(gradients, batch, derivatives, lines, count, width, false));
}

/** Packs the listed rows of a row-major matrix in both ways. `lines` is a multiple of 4. */
export function packBatch(
  byRows: usize,
  byLines: usize,
  matrix: usize,
  lines: i32,
  rows: usize,
  count: i32,
): void {
  for (let place = 0; place < count; place++) {
    const row = matrix + ((load<u32>(rows + (place << 2)) * lines) << 2);
    const first = byRows + (((place & ~3) * lines + (place & 3)) << 2);
    for (let line = 0; line < lines; line += 4) {
      const four = v128.load(row + (line << 2));
      const at = first + (line << 4);
      v128.store(byLines + ((line * count) << 2) + (place << 4), four);
      v128.store32_lane(at, four, 0);
      v128.store32_lane(at, four, 1, 16);
      v128.store32_lane(at, four, 2, 32);
      v128.store32_lane(at, four, 3, 48);
    }
  }
}
