// Dense loops over f32 vectors and column-major matrices. Lengths and counts are multiples of 4, and
// heights of 8. Columns are walked by pointers, since V8 would work out each address afresh from an index.

function columnAt(matrix: usize, height: i32, listed: usize): usize {
  return matrix + ((load<u32>(listed) * usize(height)) << 2);
}

export function sumFour(vector: v128): f32 {
  const halves = f32x4.add(vector, f32x4.shuffle(vector, vector, 2, 3, 0, 1));
  return f32x4.extract_lane(halves, 0) + f32x4.extract_lane(halves, 1);
}

export function addProduct(sum: v128, first: v128, second: v128): v128 {
  return f32x4.add(sum, f32x4.mul(first, second));
}

function dotEight(address: usize, low: v128, high: v128): v128 {
  return addProduct(f32x4.mul(v128.load(address), low), v128.load(address, 16), high);
}

export function dotFloats(first: usize, second: usize, length: i32): f32 {
  let sum = f32x4.splat(0);
  for (let at: usize = 0; at < usize(length) << 2; at += 16) {
    sum = addProduct(sum, v128.load(first + at), v128.load(second + at));
  }
  return sumFour(sum);
}

/** output = base + factor · other */
export function addScaled(output: usize, base: usize, factor: f32, other: usize, length: i32): void {
  const factors = f32x4.splat(factor);
  for (let at: usize = 0; at < usize(length) << 2; at += 16) {
    v128.store(output + at, addProduct(v128.load(base + at), factors, v128.load(other + at)));
  }
}

/** Writes the sum of the listed columns, each times its own factor. */
export function sumScaledColumns(
  output: usize,
  matrix: usize,
  height: i32,
  columns: usize,
  count: i32,
  factors: usize,
): void {
  const bytes = usize(height) << 2;
  const end = output + bytes;
  memory.fill(output, 0, bytes);
  for (let next: usize = 0; next < usize(count) << 2; next += 16) {
    let column0 = columnAt(matrix, height, columns + next);
    let column1 = columnAt(matrix, height, columns + next + 4);
    let column2 = columnAt(matrix, height, columns + next + 8);
    let column3 = columnAt(matrix, height, columns + next + 12);
    const factor0 = v128.load32_splat(factors + next);
    const factor1 = v128.load32_splat(factors + next, 4);
    const factor2 = v128.load32_splat(factors + next, 8);
    const factor3 = v128.load32_splat(factors + next, 12);
    let at = output;
    for (; at < end; at += 32, column0 += 32, column1 += 32, column2 += 32, column3 += 32) {
      let low = addProduct(v128.load(at), factor0, v128.load(column0));
      low = addProduct(addProduct(low, factor1, v128.load(column1)), factor2, v128.load(column2));
      v128.store(at, addProduct(low, factor3, v128.load(column3)));
      let high = addProduct(v128.load(at, 16), factor0, v128.load(column0, 16));
      high = addProduct(addProduct(high, factor1, v128.load(column1, 16)), factor2, v128.load(column2, 16));
      v128.store(at, addProduct(high, factor3, v128.load(column3, 16)), 16);
    }
  }
}

/** Writes the listed columns' dot products with `vector`, in the list's order. */
export function dotFloatColumns(
  output: usize,
  matrix: usize,
  height: i32,
  columns: usize,
  count: i32,
  vector: usize,
): void {
  const bytes = usize(height) << 2;
  // Backwards, to start on the columns that `sumScaledColumns` left in the cache.
  for (let next = (count << 2) - 16; next >= 0; next -= 16) {
    let column0 = columnAt(matrix, height, columns + next);
    let column1 = columnAt(matrix, height, columns + next + 4);
    let column2 = columnAt(matrix, height, columns + next + 8);
    let column3 = columnAt(matrix, height, columns + next + 12);
    let sum0 = f32x4.splat(0);
    let sum1 = sum0;
    let sum2 = sum0;
    let sum3 = sum0;
    for (
      let at = vector;
      at < vector + bytes;
      at += 32, column0 += 32, column1 += 32, column2 += 32, column3 += 32
    ) {
      const low = v128.load(at);
      const high = v128.load(at, 16);
      sum0 = f32x4.add(sum0, inline.always(dotEight(column0, low, high)));
      sum1 = f32x4.add(sum1, inline.always(dotEight(column1, low, high)));
      sum2 = f32x4.add(sum2, inline.always(dotEight(column2, low, high)));
      sum3 = f32x4.add(sum3, inline.always(dotEight(column3, low, high)));
    }
    store<f32>(output + next, sumFour(sum0));
    store<f32>(output + next, sumFour(sum1), 4);
    store<f32>(output + next, sumFour(sum2), 8);
    store<f32>(output + next, sumFour(sum3), 12);
  }
}
