export function exp(x: f64): f64 {
  return Math.exp(x);
}

export function log(x: f64): f64 {
  return Math.log(x);
}

export function pow(base: f64, exponent: f64): f64 {
  return base ** exponent;
}

export function sin(x: f64): f64 {
  return Math.sin(x);
}
