// A node is three words: its column's byte offset in a row, its cut as f32, and its left child's byte offset.
// The right child follows the left. A leaf's cut is NaN and its child is itself, so a row that reaches it stays.

function descend(nodes: usize, node: u32, row: usize): u32 {
  const at = nodes + node;
  return load<u32>(at, 8) + 12 * u32(load<f32>(row + load<u32>(at)) >= load<f32>(at, 4));
}

/**
 * Writes the number of the leaf that each row reaches. Rows are f32, one after another. Four go down together,
 * so that their loads overlap; there must be room for a multiple of four.
 */
export function findLeaves(
  leaves: usize,
  nodes: usize,
  root: u32,
  rows: usize,
  width: i32,
  count: i32,
): void {
  const stride = usize(width) << 2;
  for (const end = leaves + (usize(count) << 2); leaves < end; leaves += 16, rows += stride << 2) {
    let first = 12 * root;
    let second = first;
    let third = first;
    let fourth = first;
    let before: u32;
    do {
      // A child comes after its parent, so the sum stands still only when all four do.
      before = first + second + third + fourth;
      first = inline.always(descend(nodes, first, rows));
      second = inline.always(descend(nodes, second, rows + stride));
      third = inline.always(descend(nodes, third, rows + 2 * stride));
      fourth = inline.always(descend(nodes, fourth, rows + 3 * stride));
    } while (before !== first + second + third + fourth);
    store<u32>(leaves, first / 12);
    store<u32>(leaves, second / 12, 4);
    store<u32>(leaves, third / 12, 8);
    store<u32>(leaves, fourth / 12, 12);
  }
}
