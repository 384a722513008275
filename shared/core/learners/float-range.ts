const GREATEST_FLOAT = 1e15;

/** Keeps a far outlier finite as a 32-bit float, through the squares and sums that are taken of it. */
export function withinFloats(value: number): number {
  return Math.min(GREATEST_FLOAT, Math.max(value, -GREATEST_FLOAT));
}
