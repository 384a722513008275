// Dense loops over listed columns of a column-major matrix, whose `rows` is a multiple of 4.
// Numbers are f64 unless said otherwise.
import { sumLanes } from "./lanes";

function columnAt(matrix: usize, rows: i32, columns: usize, position: i32): usize {
  return matrix + ((usize(load<i32>(columns + (usize(position) << 2))) * usize(rows)) << 3);
}

function quadratic(x: v128, square: v128, linear: v128): v128 {
  return f64x2.mul(f64x2.add(f64x2.mul(square, x), linear), x);
}

function dotFour(address: usize, low: v128, high: v128): v128 {
  return f64x2.add(f64x2.mul(v128.load(address), low), f64x2.mul(v128.load(address, 16), high));
}

function addFloats(first: usize, second: usize): v128 {
  return f32x4.add(v128.load(first), v128.load(second));
}

/** Writes (Σ w·x, Σ w·x²) for each listed column, over its first `length` rows. */
export function weightedMoments(
  output: usize,
  matrix: usize,
  rows: i32,
  columns: usize,
  count: i32,
  weights: usize,
  length: i32,
): void {
  const bytes = usize(length) << 3;
  for (let position = 0; position < count; position++) {
    const column = columnAt(matrix, rows, columns, position);
    let sums0 = f64x2.splat(0);
    let sums1 = sums0;
    let squares0 = sums0;
    let squares1 = sums0;
    for (let at: usize = 0; at < bytes; at += 32) {
      const x0 = v128.load(column + at);
      const x1 = v128.load(column + at, 16);
      const weighted0 = f64x2.mul(x0, v128.load(weights + at));
      const weighted1 = f64x2.mul(x1, v128.load(weights + at, 16));
      sums0 = f64x2.add(sums0, weighted0);
      sums1 = f64x2.add(sums1, weighted1);
      squares0 = f64x2.add(squares0, f64x2.mul(weighted0, x0));
      squares1 = f64x2.add(squares1, f64x2.mul(weighted1, x1));
    }
    store<f64>(output + (usize(position) << 4), sumLanes(f64x2.add(sums0, sums1)));
    store<f64>(output + (usize(position) << 4), sumLanes(f64x2.add(squares0, squares1)), 8);
  }
}

/** Adds Σ (a·x + b)·x to each row's score, with one pair (a, b) a column. `count` is even. */
export function addQuadratics(
  scores: usize,
  matrix: usize,
  rows: i32,
  columns: usize,
  count: i32,
  pairs: usize,
): void {
  // Two columns a pass: with more, V8 runs out of registers.
  for (let position = 0; position < count; position += 2) {
    const column0 = columnAt(matrix, rows, columns, position);
    const column1 = columnAt(matrix, rows, columns, position + 1);
    const pair = pairs + (usize(position) << 4);
    const a0 = v128.load64_splat(pair);
    const b0 = v128.load64_splat(pair, 8);
    const a1 = v128.load64_splat(pair, 16);
    const b1 = v128.load64_splat(pair, 24);
    for (let at: usize = 0; at < usize(rows) << 3; at += 32) {
      const low = f64x2.add(
        quadratic(v128.load(column0 + at), a0, b0),
        quadratic(v128.load(column1 + at), a1, b1),
      );
      v128.store(scores + at, f64x2.add(v128.load(scores + at), low));
      const high = f64x2.add(
        quadratic(v128.load(column0 + at, 16), a0, b0),
        quadratic(v128.load(column1 + at, 16), a1, b1),
      );
      v128.store(scores + at, f64x2.add(v128.load(scores + at, 16), high), 16);
    }
  }
}

/** Adds the listed columns of an f32 matrix to each row's score. `count` is a multiple of 8. */
export function addColumns(scores: usize, matrix: usize, rows: i32, columns: usize, count: i32): void {
  const half = rows >> 1;
  for (let position = 0; position < count; position += 8) {
    const column0 = columnAt(matrix, half, columns, position);
    const column1 = columnAt(matrix, half, columns, position + 1);
    const column2 = columnAt(matrix, half, columns, position + 2);
    const column3 = columnAt(matrix, half, columns, position + 3);
    const column4 = columnAt(matrix, half, columns, position + 4);
    const column5 = columnAt(matrix, half, columns, position + 5);
    const column6 = columnAt(matrix, half, columns, position + 6);
    const column7 = columnAt(matrix, half, columns, position + 7);
    for (let at: usize = 0; at < usize(rows) << 2; at += 16) {
      const sum = f32x4.add(
        f32x4.add(addFloats(column0 + at, column1 + at), addFloats(column2 + at, column3 + at)),
        f32x4.add(addFloats(column4 + at, column5 + at), addFloats(column6 + at, column7 + at)),
      );
      const score = scores + (at << 1);
      const high = f64x2.promote_low_f32x4(i64x2.shuffle(sum, sum, 1, 1));
      v128.store(score, f64x2.add(v128.load(score), f64x2.promote_low_f32x4(sum)));
      v128.store(score, f64x2.add(v128.load(score, 16), high), 16);
    }
  }
}

/** Writes each listed column's dot product with `vector`, at that column's own index. */
export function dotColumns(
  output: usize,
  matrix: usize,
  rows: i32,
  columns: usize,
  count: i32,
  vector: usize,
): void {
  const bytes = usize(rows) << 3;
  for (let first = 0; first < count; first += 2) {
    const second = min(first + 1, count - 1);
    const column0 = columnAt(matrix, rows, columns, first);
    const column1 = columnAt(matrix, rows, columns, second);
    let sums0 = f64x2.splat(0);
    let sums1 = sums0;
    for (let at: usize = 0; at < bytes; at += 32) {
      const low = v128.load(vector + at);
      const high = v128.load(vector + at, 16);
      sums0 = f64x2.add(sums0, inline.always(dotFour(column0 + at, low, high)));
      sums1 = f64x2.add(sums1, inline.always(dotFour(column1 + at, low, high)));
    }
    store<f64>(columnAt(output, 1, columns, first), sumLanes(sums0));
    store<f64>(columnAt(output, 1, columns, second), sumLanes(sums1));
  }
}

export function multiply(output: usize, first: usize, second: usize, rows: i32): void {
  for (let at: usize = 0; at < usize(rows) << 3; at += 16) {
    v128.store(output + at, f64x2.mul(v128.load(first + at), v128.load(second + at)));
  }
}
