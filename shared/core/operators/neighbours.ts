import { mean, range, roundUp } from "../numeric/arrays.ts";
import { createWorkspace } from "../numeric/workspace.ts";
import { columnOf, type Matrix } from "../table/matrix.ts";

/** Each query's nearest rows, nearest first: `count` for a query, then `count` for the next. */
export interface Neighbours {
  count: number;
  rows: Int32Array;
  squaredDistances: Float64Array;
}

/**
 * Up to `wanted` nearest of `candidates` to each of `queries`, by Euclidean distance; a tie goes to the
 * earlier candidate. Both list rows of `points`. A row is never its own neighbour.
 */
export function nearestNeighbours(
  points: Matrix,
  queries: Int32Array,
  candidates: Int32Array,
  wanted: number,
): Neighbours {
  const among = new Set(candidates);
  const count = Math.min(wanted, candidates.length - Number(queries.some((row) => among.has(row))));
  const height = roundUp(candidates.length, 4);
  const width = roundUp(points.columns, 2);
  const { matrix, columns, pairs, distances, kernels } = createWorkspace({
    matrix: [Float64Array, height * width],
    columns: [Int32Array, width],
    pairs: [Float64Array, 2 * width],
    distances: [Float64Array, height],
  });
  columns.set(range(width));
  // |x − q|² is Σ (x − 2q)·x + |q|². Whole centres keep that small, and exact where the values are whole.
  const centres = Float64Array.from(range(points.columns), (column) => {
    const values = columnOf(points, column);
    const centre = Math.round(mean(values));
    for (let at = 0; at < candidates.length; at++)
      matrix[column * height + at] = values[candidates[at]] - centre;
    return centre;
  });

  const rows = new Int32Array(queries.length * count);
  const squaredDistances = new Float64Array(rows.length).fill(Infinity);
  for (let query = 0; query < queries.length && count > 0; query++) {
    let squares = 0;
    for (let column = 0; column < points.columns; column++) {
      const value = points.values[column * points.rows + queries[query]] - centres[column];
      pairs[2 * column] = 1;
      pairs[2 * column + 1] = -2 * value;
      squares += value * value;
    }
    distances.fill(squares);
    kernels.addQuadratics(
      distances.byteOffset,
      matrix.byteOffset,
      height,
      columns.byteOffset,
      width,
      pairs.byteOffset,
    );
    const first = query * count;
    for (let at = 0; at < candidates.length; at++) {
      let place = first + count - 1;
      if (distances[at] >= squaredDistances[place] || candidates[at] === queries[query]) continue;
      for (; place > first && squaredDistances[place - 1] > distances[at]; place--) {
        squaredDistances[place] = squaredDistances[place - 1];
        rows[place] = rows[place - 1];
      }
      squaredDistances[place] = distances[at];
      rows[place] = candidates[at];
    }
  }
  return { count, rows, squaredDistances: squaredDistances.map((distance) => Math.max(0, distance)) };
}
