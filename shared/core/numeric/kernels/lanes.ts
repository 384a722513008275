export function sumLanes(vector: v128): f64 {
  return f64x2.extract_lane(vector, 0) + f64x2.extract_lane(vector, 1);
}

/** The bits of √½; 2⁵², whose low bits count units; ln 2; 1; then the series of 2·atanh from s¹³ down. */
const logConstants = memory.data<f64>([
  Math.SQRT1_2,
  4503599627370496,
  Math.LN2,
  1,
  0.15384615384615385,
  0.18181818181818182,
  0.2222222222222222,
  0.2857142857142857,
  0.4,
  0.6666666666666666,
  2,
]);

function logConstant(index: usize): v128 {
  return v128.load64_splat(logConstants + (index << 3));
}

/** x·ln x of two f64 that are not negative, to 12 digits. */
export function timesLog(x: v128): v128 {
  const one = logConstant(3);
  const units = logConstant(1);
  // x is 2ᵉ·m with m between √½ and √2, and ln m is 2·atanh s.
  const biased = i64x2.shr_u(i64x2.add(i64x2.sub(x, logConstant(0)), one), 52);
  const exponent = f64x2.sub(v128.or(biased, units), v128.or(i64x2.shr_u(one, 52), units));
  const mantissa = i64x2.add(i64x2.sub(x, i64x2.shl(biased, 52)), one);
  const s = f64x2.div(f64x2.sub(mantissa, one), f64x2.add(mantissa, one));
  const square = f64x2.mul(s, s);
  let series = f64x2.add(f64x2.mul(logConstant(4), square), logConstant(5));
  series = f64x2.add(f64x2.mul(series, square), logConstant(6));
  series = f64x2.add(f64x2.mul(series, square), logConstant(7));
  series = f64x2.add(f64x2.mul(series, square), logConstant(8));
  series = f64x2.add(f64x2.mul(series, square), logConstant(9));
  series = f64x2.add(f64x2.mul(series, square), logConstant(10));
  return f64x2.mul(x, f64x2.add(f64x2.mul(exponent, logConstant(2)), f64x2.mul(series, s)));
}

/** Writes the places of the four lowest bits, and returns the other bits. */
export function listFour(at: usize, group: usize, first: u64): u64 {
  const second = first & (first - 1);
  const third = second & (second - 1);
  const fourth = third & (third - 1);
  store<u32>(at, group + usize(ctz(first)));
  store<u32>(at, group + usize(ctz(second)), 4);
  store<u32>(at, group + usize(ctz(third)), 8);
  store<u32>(at, group + usize(ctz(fourth)), 12);
  return fourth & (fourth - 1);
}
