// Friedman, Bentley and Finkel, An algorithm for finding best matches in logarithmic expected time (1977).
import type { Matrix } from "../table/matrix.ts";

export interface Leaf {
  /** Positions in the list of rows that the tree was grown on, in ascending order. */
  places: Int32Array;
  /** The columns in which its rows differ. Of indicators, few do. */
  varying: number[];
  /** The other columns, and their values. */
  fixed: number[];
  fixedValues: number[];
  /** For the tree's user: where it has stored the leaf's rows. */
  address: number;
}

export interface Fork {
  column: number;
  /** The greatest value on the low side, and the least on the high side. */
  lowEnd: number;
  highStart: number;
  low: KdNode;
  high: KdNode;
}

export type KdNode = Leaf | Fork;

const LEAF_ROWS = 48;
const SAMPLED_ROWS = 16;

/** The column with the most variance among every `stride`-th row, and a cut that has rows on both sides. */
function widestColumn(
  { values, rows: height, columns }: Matrix,
  rows: Int32Array,
  places: Int32Array,
  stride: number,
): { column: number; cut: number } | undefined {
  let [widest, column, cut] = [0, -1, 0];
  for (let other = 0; other < columns; other++) {
    const first = other * height;
    const origin = values[first + rows[places[0]]];
    let total = 0;
    let squares = 0;
    let count = 0;
    for (let at = 0; at < places.length; at += stride, count++) {
      const gap = values[first + rows[places[at]]] - origin;
      total += gap;
      squares += gap * gap;
    }
    const spread = squares - (total * total) / count;
    if (spread > widest) [widest, column, cut] = [spread, other, origin + total / count];
  }
  return column < 0 ? undefined : { column, cut };
}

function createLeaf({ values, rows: height, columns }: Matrix, rows: Int32Array, places: Int32Array): Leaf {
  const leaf: Leaf = { places, varying: [], fixed: [], fixedValues: [], address: 0 };
  for (let column = 0; column < columns; column++) {
    const value = values[column * height + rows[places[0]]];
    let at = 1;
    while (at < places.length && values[column * height + rows[places[at]]] === value) at++;
    (at < places.length ? leaf.varying : leaf.fixed).push(column);
    if (at === places.length) leaf.fixedValues.push(value);
  }
  return leaf;
}

/** Of rows that are all equal, only the first `copies` are kept. */
export function growKdTree(
  points: Matrix,
  rows: Int32Array,
  copies: number,
): { root: KdNode; leaves: Leaf[] } {
  const leaves: Leaf[] = [];
  const spare = new Int32Array(rows.length);
  const leafOf = (places: Int32Array): Leaf => leaves[leaves.push(createLeaf(points, rows, places)) - 1];

  function grow(places: Int32Array): KdNode {
    if (places.length <= LEAF_ROWS) return leafOf(places);
    const split =
      widestColumn(points, rows, places, Math.floor(places.length / SAMPLED_ROWS)) ??
      widestColumn(points, rows, places, 1);
    if (!split) return leafOf(places.subarray(0, copies));
    const { column, cut } = split;
    let [lowEnd, highStart, lows, highs] = [-Infinity, Infinity, 0, 0];
    for (let at = 0; at < places.length; at++) {
      const value = points.values[column * points.rows + rows[places[at]]];
      if (value <= cut) {
        if (value > lowEnd) lowEnd = value;
        places[lows++] = places[at];
      } else {
        if (value < highStart) highStart = value;
        spare[highs++] = places[at];
      }
    }
    places.set(spare.subarray(0, highs), lows);
    // Rounding can put the mean of nearly equal values at their very end.
    if (lows === 0 || highs === 0) return leafOf(places);
    return {
      column,
      lowEnd,
      highStart,
      low: grow(places.subarray(0, lows)),
      high: grow(places.subarray(lows)),
    };
  }

  return { root: grow(rows.map((_, place) => place)), leaves };
}
