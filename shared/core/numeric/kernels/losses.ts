// Scores to probabilities and errors. Arrays are f32, an output after an output, each `height` long.
import { addProduct } from "./floats";

/** log₂e; the powers' limits; what rounds a sum to a whole number; then 2ˣ's Taylor series from x⁶ down. */
const constants = memory.data<f32>([
  f32(Math.LOG2E),
  -60,
  60,
  12582912,
  1.54035304e-4,
  1.33335581e-3,
  9.61812911e-3,
  5.55041087e-2,
  0.240226507,
  f32(Math.LN2),
  1,
]);

function constant(index: usize): v128 {
  return v128.load32_splat(constants + (index << 2));
}

function expOf(x: v128): v128 {
  const power = f32x4.pmin(f32x4.pmax(f32x4.mul(x, constant(0)), constant(1)), constant(2));
  const whole = f32x4.add(power, constant(3));
  const rest = f32x4.sub(power, f32x4.sub(whole, constant(3)));
  let series = addProduct(constant(5), constant(4), rest);
  series = addProduct(constant(6), series, rest);
  series = addProduct(constant(7), series, rest);
  series = addProduct(constant(8), series, rest);
  series = addProduct(constant(9), series, rest);
  series = addProduct(constant(10), series, rest);
  return i32x4.add(series, i32x4.shl(whole, 23));
}

/** The logistic function of one output, or the softmax of several. `output` may be `scores`. */
export function toProbabilities(output: usize, scores: usize, height: i32, outputs: i32): void {
  const stride = usize(height) << 2;
  const end = stride * outputs;
  if (outputs === 1) {
    for (let at: usize = 0; at < end; at += 16) {
      const odds = inline.always(expOf(v128.load(scores + at)));
      v128.store(output + at, f32x4.div(odds, f32x4.add(odds, constant(10))));
    }
    return;
  }
  for (let first: usize = 0; first < stride; first += 16) {
    let greatest = v128.load(scores + first);
    for (let at = first; at < end; at += stride) greatest = f32x4.pmax(greatest, v128.load(scores + at));
    let total = f32x4.splat(0);
    for (let at = first; at < end; at += stride) {
      const odds = inline.always(expOf(f32x4.sub(v128.load(scores + at), greatest)));
      v128.store(output + at, odds);
      total = f32x4.add(total, odds);
    }
    for (let at = first; at < end; at += stride) {
      v128.store(output + at, f32x4.div(v128.load(output + at), total));
    }
  }
}

/** Turns predictions into (prediction − target) · the row's weight, in place. */
export function weighErrors(values: usize, targets: usize, weights: usize, height: i32, outputs: i32): void {
  const stride = usize(height) << 2;
  for (let first: usize = 0; first < stride * outputs; first += stride) {
    for (let at: usize = 0; at < stride; at += 16) {
      const error = f32x4.sub(v128.load(values + first + at), v128.load(targets + first + at));
      v128.store(values + first + at, f32x4.mul(error, v128.load(weights + at)));
    }
  }
}
