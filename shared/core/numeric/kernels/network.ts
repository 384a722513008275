// A hidden layer over sparse rows. Numbers are f32. Units are taken in whole strips of 20: five vectors,
// which V8 can keep in registers. Any rest of `width` is padding.
// A row is a span, two u32 addresses, of entries; an entry is
// the u32 byte offset of an input's weights, and the input's value.
import { addProduct } from "./floats";

const STRIP: usize = 80;

function paddingOf(width: i32): usize {
  return (usize(width) << 2) % STRIP;
}

/** Writes each listed row's units: the rectified sum of its inputs' weights, each times its input. */
export function activate(
  output: usize,
  weights: usize,
  width: i32,
  spans: usize,
  rows: usize,
  count: i32,
): void {
  const zero = f32x4.splat(0);
  const padding = paddingOf(width);
  for (let next = rows; next < rows + (usize(count) << 2); next += 4, output += padding) {
    const span = spans + (load<u32>(next) << 2);
    const first = load<u32>(span);
    const end = load<u32>(span, 4);
    for (
      let strip = weights;
      strip + STRIP <= weights + (usize(width) << 2);
      strip += STRIP, output += STRIP
    ) {
      let sum0 = zero;
      let sum1 = zero;
      let sum2 = zero;
      let sum3 = zero;
      let sum4 = zero;
      let entry = first;
      do {
        const at = strip + load<u32>(entry);
        const input = v128.load32_splat(entry, 4);
        sum0 = addProduct(sum0, input, v128.load(at));
        sum1 = addProduct(sum1, input, v128.load(at, 16));
        sum2 = addProduct(sum2, input, v128.load(at, 32));
        sum3 = addProduct(sum3, input, v128.load(at, 48));
        sum4 = addProduct(sum4, input, v128.load(at, 64));
        entry += 8;
      } while (entry < end);
      v128.store(output, i32x4.max_s(sum0, zero));
      v128.store(output, i32x4.max_s(sum1, zero), 16);
      v128.store(output, i32x4.max_s(sum2, zero), 32);
      v128.store(output, i32x4.max_s(sum3, zero), 48);
      v128.store(output, i32x4.max_s(sum4, zero), 64);
    }
  }
}

/**
 * Replaces each row's units with the loss's derivatives by their sums, from the outputs' weights and
 * errors. The errors are an output after an output, `height` apart.
 */
export function sendErrorsBack(
  units: usize,
  width: i32,
  count: i32,
  weights: usize,
  errors: usize,
  height: i32,
  outputs: i32,
): void {
  const zero = f32x4.splat(0);
  const bytes = usize(width) << 2;
  const padding = paddingOf(width);
  for (let row = errors; row < errors + (usize(count) << 2); row += 4, units += padding) {
    for (let strip = weights; strip + STRIP <= weights + bytes; strip += STRIP, units += STRIP) {
      let sum0 = zero;
      let sum1 = zero;
      let sum2 = zero;
      let sum3 = zero;
      let sum4 = zero;
      for (let output = 0, at = strip; output < outputs; output++, at += bytes) {
        const error = v128.load32_splat(row + ((output * height) << 2));
        sum0 = addProduct(sum0, error, v128.load(at));
        sum1 = addProduct(sum1, error, v128.load(at, 16));
        sum2 = addProduct(sum2, error, v128.load(at, 32));
        sum3 = addProduct(sum3, error, v128.load(at, 48));
        sum4 = addProduct(sum4, error, v128.load(at, 64));
      }
      v128.store(units, v128.and(sum0, i32x4.gt_s(v128.load(units), zero)));
      v128.store(units, v128.and(sum1, i32x4.gt_s(v128.load(units, 16), zero)), 16);
      v128.store(units, v128.and(sum2, i32x4.gt_s(v128.load(units, 32), zero)), 32);
      v128.store(units, v128.and(sum3, i32x4.gt_s(v128.load(units, 48), zero)), 48);
      v128.store(units, v128.and(sum4, i32x4.gt_s(v128.load(units, 64), zero)), 64);
    }
  }
}

/** Adds each listed row's derivatives, times each of its inputs, to that input's gradient. */
export function addGradients(
  gradients: usize,
  derivatives: usize,
  width: i32,
  spans: usize,
  rows: usize,
  count: i32,
): void {
  const padding = paddingOf(width);
  for (let next = rows; next < rows + (usize(count) << 2); next += 4, derivatives += padding) {
    const span = spans + (load<u32>(next) << 2);
    const first = load<u32>(span);
    const end = load<u32>(span, 4);
    for (
      let strip = gradients;
      strip + STRIP <= gradients + (usize(width) << 2);
      strip += STRIP, derivatives += STRIP
    ) {
      const part0 = v128.load(derivatives);
      const part1 = v128.load(derivatives, 16);
      const part2 = v128.load(derivatives, 32);
      const part3 = v128.load(derivatives, 48);
      const part4 = v128.load(derivatives, 64);
      let entry = first;
      let at = strip + load<u32>(entry);
      do {
        // Read ahead of the stores, whose addresses later loads would wait for.
        const following = strip + load<u32>(entry, 8);
        const input = v128.load32_splat(entry, 4);
        v128.store(at, addProduct(v128.load(at), input, part0));
        v128.store(at, addProduct(v128.load(at, 16), input, part1), 16);
        v128.store(at, addProduct(v128.load(at, 32), input, part2), 32);
        v128.store(at, addProduct(v128.load(at, 48), input, part3), 48);
        v128.store(at, addProduct(v128.load(at, 64), input, part4), 64);
        at = following;
        entry += 8;
      } while (entry < end);
    }
  }
}

/** 1 − β₁, 1 − β₂ and ε; then what rounds off numbers before they turn subnormal, and slow. */
const adamConstants = memory.data<f32>([0.1, 0.001, 1e-8, 1e-9]);

function roundOff(values: v128, floor: v128): v128 {
  return f32x4.sub(f32x4.add(values, floor), floor);
}

/**
 * One step of Adam (Kingma and Ba, 2015, section 2), which empties the gradients. The weights are followed
 * by their gradients, means and mean squares, `stride` numbers apart.
 */
export function stepAdam(weights: usize, length: i32, stride: i32, decay: f32, rate: f32): void {
  const gap = usize(stride) << 2;
  const decays = f32x4.splat(decay);
  const rates = f32x4.splat(rate);
  const zero = f32x4.splat(0);
  const meanShare = v128.load32_splat(adamConstants);
  const squareShare = v128.load32_splat(adamConstants, 4);
  const epsilon = v128.load32_splat(adamConstants, 8);
  const floor = v128.load32_splat(adamConstants, 12);
  for (let at = weights; at < weights + (usize(length) << 2); at += 16) {
    const weight = v128.load(at);
    const gradient = roundOff(addProduct(v128.load(at + gap), decays, weight), floor);
    let mean = v128.load(at + 2 * gap);
    let square = v128.load(at + 3 * gap);
    mean = roundOff(addProduct(mean, meanShare, f32x4.sub(gradient, mean)), floor);
    square = addProduct(square, squareShare, f32x4.sub(f32x4.mul(gradient, gradient), square));
    const step = f32x4.div(f32x4.mul(rates, mean), f32x4.add(f32x4.sqrt(square), epsilon));
    v128.store(at, f32x4.sub(weight, step));
    v128.store(at + gap, zero);
    v128.store(at + 2 * gap, mean);
    v128.store(at + 3 * gap, square);
  }
}
