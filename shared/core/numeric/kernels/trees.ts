// A node is four words: its column's byte offset in a row, its cut as f32, its left child's address, which the
// right child follows, and its first entry's address. A leaf's cut is NaN and its child is itself, so a row
// that reaches it stays. An entry is its score's number, 1 if another of that leaf follows, and an f64 amount.
// The child's address has two flags in its lowest bits: 1 if a blank goes right, and 2 if the node splits levels.
// Then the last word is the address of a bit for each code that goes right, and the cut is the number of bits.

function goesRight(node: usize, flags: u32, value: f32): u32 {
  const cut = load<f32>(node, 4);
  if ((flags & 2) === 0) return u32(value >= cut) | (u32(!(value <= f32.POSITIVE_INFINITY)) & flags);
  const level = u32(value);
  return value < cut ? (load<u8>(load<u32>(node, 12) + (level >> 3)) >> (level & 7)) & 1 : 0;
}

/**
 * Adds each tree's leaves to the rows' totals, which lie a score after a score. Rows are f32, one after another.
 * All of them go down a level at a time, so that no load waits for another. `reached` has a word for each.
 */
export function addLeaves(
  totals: usize,
  roots: usize,
  trees: i32,
  rows: usize,
  width: i32,
  count: i32,
  reached: usize,
): void {
  const stride = usize(width) << 2;
  const end = reached + (usize(count) << 2);
  for (let tree = 0; tree < trees; tree++) {
    const root = load<u32>(roots + (tree << 3));
    for (let at = reached; at < end; at += 4) store<u32>(at, root);
    for (let depth = load<i32>(roots + (tree << 3), 4), moved: u32 = 1; depth > 0 && moved !== 0; depth--) {
      moved = 0;
      for (let at = reached, row = rows; at < end; at += 4, row += stride) {
        const node = load<u32>(at);
        const left = load<u32>(node, 8);
        const next =
          (left & ~3) + (inline.always(goesRight(node, left, load<f32>(row + load<u32>(node)))) << 4);
        moved |= next ^ node;
        store<u32>(at, next);
      }
    }
    for (let at = reached, total = totals; at < end; at += 4, total += 8) {
      let entry = load<u32>(load<u32>(at), 12);
      do {
        const own = total + ((load<u32>(entry) * count) << 3);
        store<f64>(own, load<f64>(own) + load<f64>(entry, 8));
        entry += 16;
      } while (load<u32>(entry - 12) !== 0);
    }
  }
}
