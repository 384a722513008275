// Runs expression trees a column at a time. Arrays are f32, and every row count is a multiple of 16.
import { addProduct } from "./floats";
import { expOf, sinOf, tanhOf } from "./functions";
import { sumLanes } from "./lanes";

/** In the order of `OPERATORS` in programs/tree.ts. */
enum Operator {
  Add,
  Subtract,
  Multiply,
  Divide,
  Least,
  Greatest,
  Above,
  And,
  Or,
  Not,
  Size,
  Root,
  Logarithm,
  Choose,
  Exponential,
  Sine,
  Cosine,
  HyperbolicTangent,
  Power,
}

/** An instruction is its operator, and then an address and a kind for its output and for each of three operands. */
const INSTRUCTION_BYTES: usize = 36;
/** The kind of an operand that is 16 copies of one number. Kind 1 is a tile of scratch. */
const CONSTANT: u32 = 0;
const COLUMN: u32 = 2;

/** 1; the greatest size and its negative; the least size; the bits of √½; ln 2; the series of 2·atanh from s⁹ down. */
const constants = memory.data<f32>([
  1,
  1e30,
  -1e30,
  1e-30,
  f32(Math.SQRT1_2),
  f32(Math.LN2),
  0.22222222,
  0.28571429,
  0.4,
  0.66666667,
  2,
]);

function constant(index: usize): v128 {
  return v128.load32_splat(constants + (index << 2));
}

function logOf(size: v128): v128 {
  // The size is 2ᵉ·m with m between √½ and √2, and ln m is 2·atanh s.
  const exponent = i32x4.shr_s(i32x4.sub(size, constant(4)), 23);
  const mantissa = i32x4.sub(size, i32x4.shl(exponent, 23));
  const s = f32x4.div(f32x4.sub(mantissa, constant(0)), f32x4.add(mantissa, constant(0)));
  const square = f32x4.mul(s, s);
  let series = addProduct(constant(7), constant(6), square);
  series = addProduct(constant(8), series, square);
  series = addProduct(constant(9), series, square);
  series = addProduct(constant(10), series, square);
  return addProduct(f32x4.mul(series, s), f32x4.convert_i32x4_s(exponent), constant(5));
}

function bounded(value: v128, most: v128, least: v128): v128 {
  return f32x4.pmax(f32x4.pmin(value, most), least);
}

function isTrue(value: v128): v128 {
  return i32x4.gt_s(value, i32x4.splat(0));
}

function isNothing(value: v128): v128 {
  return f32x4.lt(f32x4.abs(value), constant(3));
}

function powerOf(base: v128, exponent: i32): v128 {
  let power = base;
  for (let left = exponent; left > 1; left--)
    power = bounded(f32x4.mul(power, base), constant(1), constant(2));
  return power;
}

/** Finite operands give a finite result, so a NaN never arises. */
function operate(
  operator: Operator,
  first: usize,
  second: usize,
  third: usize,
  one: v128,
  most: v128,
  least: v128,
): v128 {
  const a = v128.load(first);
  if (operator === Operator.Not) return v128.andnot(one, isTrue(a));
  if (operator === Operator.Size) return f32x4.abs(a);
  if (operator === Operator.Root) return f32x4.sqrt(f32x4.abs(a));
  if (operator === Operator.Logarithm) return v128.andnot(inline.always(logOf(f32x4.abs(a))), isNothing(a));
  if (operator === Operator.Exponential) return expOf(a);
  if (operator === Operator.Sine) return sinOf(a, 0);
  if (operator === Operator.Cosine) return sinOf(a, 0.5);
  if (operator === Operator.HyperbolicTangent) return tanhOf(a);
  if (operator === Operator.Power) return powerOf(a, i32(load<f32>(second)));
  const b = v128.load(second);
  if (operator === Operator.Add) return f32x4.add(a, b);
  if (operator === Operator.Subtract) return f32x4.sub(a, b);
  if (operator === Operator.Multiply) return bounded(f32x4.mul(a, b), most, least);
  if (operator === Operator.Divide)
    return v128.bitselect(one, bounded(f32x4.div(a, b), most, least), isNothing(b));
  if (operator === Operator.Least) return f32x4.pmin(a, b);
  if (operator === Operator.Greatest) return f32x4.pmax(a, b);
  if (operator === Operator.Above) return v128.and(f32x4.gt(a, b), one);
  if (operator === Operator.And) return v128.and(isTrue(f32x4.pmin(a, b)), one);
  if (operator === Operator.Or) return v128.and(isTrue(f32x4.pmax(a, b)), one);
  return v128.bitselect(b, v128.load(third), isTrue(a));
}

function addressOf(operand: usize, offset: usize): usize {
  return load<u32>(operand) + (load<u32>(operand, 4) === COLUMN ? offset : 0);
}

function stepOf(operand: usize): usize {
  return load<u32>(operand, 4) === CONSTANT ? 0 : 64;
}

/** Inlined with each operator in turn, so that each gets a loop of its own with no branch in it. */
function sweep(operator: Operator, instruction: usize, offset: usize, bytes: usize): void {
  let output = addressOf(instruction + 4, offset);
  let a = addressOf(instruction + 12, offset);
  let b = addressOf(instruction + 20, offset);
  let c = addressOf(instruction + 28, offset);
  const stepA = stepOf(instruction + 12);
  const stepB = stepOf(instruction + 20);
  const stepC = stepOf(instruction + 28);
  const end = output + bytes;
  // Inside the loop, each would be loaded again after every store.
  const one = constant(0);
  const most = constant(1);
  const least = constant(2);
  do {
    v128.store(output, inline.always(operate(operator, a, b, c, one, most, least)));
    v128.store(output, inline.always(operate(operator, a + 16, b + 16, c + 16, one, most, least)), 16);
    v128.store(output, inline.always(operate(operator, a + 32, b + 32, c + 32, one, most, least)), 32);
    v128.store(output, inline.always(operate(operator, a + 48, b + 48, c + 48, one, most, least)), 48);
    output += 64;
    a += stepA;
    b += stepB;
    c += stepC;
  } while (output < end);
}

function execute(at: usize, offset: usize, bytes: usize): void {
  const operator = load<Operator>(at);
  if (operator === Operator.Add) inline.always(sweep(Operator.Add, at, offset, bytes));
  else if (operator === Operator.Subtract) inline.always(sweep(Operator.Subtract, at, offset, bytes));
  else if (operator === Operator.Multiply) inline.always(sweep(Operator.Multiply, at, offset, bytes));
  else if (operator === Operator.Divide) inline.always(sweep(Operator.Divide, at, offset, bytes));
  else if (operator === Operator.Least) inline.always(sweep(Operator.Least, at, offset, bytes));
  else if (operator === Operator.Greatest) inline.always(sweep(Operator.Greatest, at, offset, bytes));
  else if (operator === Operator.Above) inline.always(sweep(Operator.Above, at, offset, bytes));
  else if (operator === Operator.And) inline.always(sweep(Operator.And, at, offset, bytes));
  else if (operator === Operator.Or) inline.always(sweep(Operator.Or, at, offset, bytes));
  else if (operator === Operator.Not) inline.always(sweep(Operator.Not, at, offset, bytes));
  else if (operator === Operator.Size) inline.always(sweep(Operator.Size, at, offset, bytes));
  else if (operator === Operator.Root) inline.always(sweep(Operator.Root, at, offset, bytes));
  else if (operator === Operator.Logarithm) inline.always(sweep(Operator.Logarithm, at, offset, bytes));
  else if (operator === Operator.Choose) inline.always(sweep(Operator.Choose, at, offset, bytes));
  // These are slow enough that a branch for each vector does not show.
  else sweep(operator, at, offset, bytes);
}

/** Runs every instruction on one tile of rows before the next tile, so that the scratch stays in the cache. */
export function runProgram(program: usize, instructions: i32, rows: i32, tileRows: i32): void {
  const end = program + usize(instructions) * INSTRUCTION_BYTES;
  for (let row = 0; row < rows; row += tileRows) {
    const bytes = usize(min(tileRows, rows - row)) << 2;
    for (let next = program; next < end; next += INSTRUCTION_BYTES) execute(next, usize(row) << 2, bytes);
  }
}

/** Rows that are summed in f32 before the sum moves to f64. */
const BLOCK_BYTES: usize = 4096;

function widenedSum(vector: v128): f64 {
  const high = f32x4.shuffle(vector, vector, 2, 3, 0, 1);
  return sumLanes(f64x2.add(f64x2.promote_low_f32x4(vector), f64x2.promote_low_f32x4(high)));
}

/** The sum of the weights of the rows whose value is above 0. */
export function sumWhereTrue(values: usize, weights: usize, rows: i32): f64 {
  const bytes = usize(rows) << 2;
  let total: f64 = 0;
  for (let at: usize = 0; at < bytes;) {
    let even = f32x4.splat(0);
    let odd = even;
    for (const end = min(at + BLOCK_BYTES, bytes); at < end; at += 32) {
      even = f32x4.add(even, v128.and(v128.load(weights + at), isTrue(v128.load(values + at))));
      odd = f32x4.add(odd, v128.and(v128.load(weights + at, 16), isTrue(v128.load(values + at, 16))));
    }
    total += widenedSum(f32x4.add(even, odd));
  }
  return total;
}

/** With v = values − centre, writes weights · v to `output`, and to `sums` the f64 sums of that, of weights · v² and of others · v. */
export function sumMoments(
  output: usize,
  sums: usize,
  values: usize,
  centre: f32,
  weights: usize,
  others: usize,
  rows: i32,
): void {
  const bytes = usize(rows) << 2;
  const centres = f32x4.splat(centre);
  memory.fill(sums, 0, 24);
  for (let at: usize = 0; at < bytes;) {
    let firsts = f32x4.splat(0);
    let seconds = firsts;
    let products = firsts;
    for (const end = min(at + BLOCK_BYTES, bytes); at < end; at += 16) {
      const value = f32x4.sub(v128.load(values + at), centres);
      const weighted = f32x4.mul(value, v128.load(weights + at));
      v128.store(output + at, weighted);
      firsts = f32x4.add(firsts, weighted);
      seconds = addProduct(seconds, weighted, value);
      products = addProduct(products, value, v128.load(others + at));
    }
    store<f64>(sums, load<f64>(sums) + widenedSum(firsts));
    store<f64>(sums, load<f64>(sums, 8) + widenedSum(seconds), 8);
    store<f64>(sums, load<f64>(sums, 16) + widenedSum(products), 16);
  }
}

/**
 * Squashes each value about `middle` into one of 64 bins, whose i32 number goes to `bins`. `sums` gets, for each bin
 * and then each of four lanes, two f32: the sum of the rows' errors, and of their squares.
 */
export function binErrors(
  sums: usize,
  bins: usize,
  values: usize,
  errors: usize,
  rows: i32,
  middle: f32,
  spread: f32,
): void {
  const middles = f32x4.splat(middle);
  const spreads = f32x4.splat(spread);
  const reach = f32x4.splat(31.99);
  const half = f32x4.splat(32);
  memory.fill(sums, 0, 64 * 32);
  let at: usize = 0;
  do {
    const gap = f32x4.sub(v128.load(values + at), middles);
    const place = addProduct(half, reach, f32x4.div(gap, f32x4.add(f32x4.abs(gap), spreads)));
    v128.store(bins + at, i32x4.trunc_sat_f32x4_s(place));
    at += 16;
  } while (at < usize(rows) << 2);
  for (at = 0; at < usize(rows) << 2; at += 16) {
    const error = v128.load(errors + at);
    const square = f32x4.mul(error, error);
    const bin0 = sums + (load<u32>(bins + at) << 5);
    const bin1 = sums + (load<u32>(bins + at, 4) << 5);
    const bin2 = sums + (load<u32>(bins + at, 8) << 5);
    const bin3 = sums + (load<u32>(bins + at, 12) << 5);
    const first = f32x4.add(
      v128.load64_lane(bin1, v128.load64_zero(bin0), 1, 8),
      f32x4.shuffle(error, square, 0, 4, 1, 5),
    );
    const second = f32x4.add(
      v128.load64_lane(bin3, v128.load64_zero(bin2, 16), 1, 24),
      f32x4.shuffle(error, square, 2, 6, 3, 7),
    );
    v128.store64_lane(bin0, first, 0);
    v128.store64_lane(bin1, first, 1, 8);
    v128.store64_lane(bin2, second, 0, 16);
    v128.store64_lane(bin3, second, 1, 24);
  }
}
