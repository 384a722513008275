// Exact squared distances for operators/neighbours.ts. Numbers are f64.

function addSquare(sum: v128, address: usize, query: v128): v128 {
  const gap = f64x2.sub(v128.load(address), query);
  return f64x2.add(sum, f64x2.mul(gap, gap));
}

/** From one query to each of `blocks` × 8 rows, and returns the least. A block holds its rows a column after a column. */
export function squaredGaps(output: usize, rows: usize, blocks: i32, query: usize, columns: i32): f64 {
  let least = f64x2.splat(Infinity);
  const end = query + (usize(columns) << 3);
  for (; blocks > 0; blocks--, output += 64) {
    let sum0 = f64x2.splat(0);
    let sum1 = sum0;
    let sum2 = sum0;
    let sum3 = sum0;
    for (let at = query; at < end; at += 8, rows += 64) {
      const value = v128.load64_splat(at);
      sum0 = inline.always(addSquare(sum0, rows, value));
      sum1 = inline.always(addSquare(sum1, rows + 16, value));
      sum2 = inline.always(addSquare(sum2, rows + 32, value));
      sum3 = inline.always(addSquare(sum3, rows + 48, value));
    }
    v128.store(output, sum0);
    v128.store(output, sum1, 16);
    v128.store(output, sum2, 32);
    v128.store(output, sum3, 48);
    least = f64x2.pmin(least, f64x2.pmin(f64x2.pmin(sum0, sum1), f64x2.pmin(sum2, sum3)));
  }
  return min(f64x2.extract_lane(least, 0), f64x2.extract_lane(least, 1));
}
