// Dense loops over f32 vectors and column-major matrices. Every length and count is a multiple of 4.

function columnAt(matrix: usize, height: i32, listed: usize): usize {
  return matrix + ((load<u32>(listed) * usize(height)) << 2);
}

function sumFour(vector: v128): f32 {
  const halves = f32x4.add(vector, f32x4.shuffle(vector, vector, 2, 3, 0, 1));
  return f32x4.extract_lane(halves, 0) + f32x4.extract_lane(halves, 1);
}

export function addProduct(sum: v128, first: v128, second: v128): v128 {
  return f32x4.add(sum, f32x4.mul(first, second));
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
  memory.fill(output, 0, bytes);
  for (let next: usize = 0; next < usize(count) << 2; next += 16) {
    const column0 = columnAt(matrix, height, columns + next);
    const column1 = columnAt(matrix, height, columns + next + 4);
    const column2 = columnAt(matrix, height, columns + next + 8);
    const column3 = columnAt(matrix, height, columns + next + 12);
    const factor0 = v128.load32_splat(factors + next);
    const factor1 = v128.load32_splat(factors + next, 4);
    const factor2 = v128.load32_splat(factors + next, 8);
    const factor3 = v128.load32_splat(factors + next, 12);
    for (let at: usize = 0; at < bytes; at += 16) {
      let sum = addProduct(v128.load(output + at), factor0, v128.load(column0 + at));
      sum = addProduct(sum, factor1, v128.load(column1 + at));
      sum = addProduct(sum, factor2, v128.load(column2 + at));
      v128.store(output + at, addProduct(sum, factor3, v128.load(column3 + at)));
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
    const column0 = columnAt(matrix, height, columns + next);
    const column1 = columnAt(matrix, height, columns + next + 4);
    const column2 = columnAt(matrix, height, columns + next + 8);
    const column3 = columnAt(matrix, height, columns + next + 12);
    let sum0 = f32x4.splat(0);
    let sum1 = sum0;
    let sum2 = sum0;
    let sum3 = sum0;
    for (let at: usize = 0; at < bytes; at += 16) {
      const values = v128.load(vector + at);
      sum0 = addProduct(sum0, values, v128.load(column0 + at));
      sum1 = addProduct(sum1, values, v128.load(column1 + at));
      sum2 = addProduct(sum2, values, v128.load(column2 + at));
      sum3 = addProduct(sum3, values, v128.load(column3 + at));
    }
    store<f32>(output + next, sumFour(sum0));
    store<f32>(output + next, sumFour(sum1), 4);
    store<f32>(output + next, sumFour(sum2), 8);
    store<f32>(output + next, sumFour(sum3), 12);
  }
}
