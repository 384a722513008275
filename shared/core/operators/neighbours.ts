import { roundUp, sum } from "../numeric/arrays.ts";
import { borrowWorkspace } from "../numeric/workspace.ts";
import type { Matrix } from "../table/matrix.ts";
import { growKdTree, type KdNode, type Leaf } from "./kd-tree.ts";

/** Each query's nearest rows, nearest first: `count` for a query, then `count` for the next. */
export interface Neighbours {
  count: number;
  rows: Int32Array;
  squaredDistances: Float64Array;
}

/** As in kernels/gaps.ts. */
const BLOCK = 8;
/** Bounds and distances are rounded differently, and a tie must not be lost to that. */
const SLACK = 1 - 1e-12;

export class NeighbourSearch {
  readonly places: Int32Array;
  readonly squaredDistances: Float64Array;
  /** The rows in every leaf that has been visited. */
  visited = 0;
  private readonly points: Matrix;
  private readonly candidates: Int32Array;
  private readonly root: KdNode;
  private readonly space;
  /** In each column, how far the query is from the node being visited. */
  private readonly offsets: Float64Array;
  private readonly point: Float64Array;
  private query = 0;

  constructor(points: Matrix, candidates: Int32Array, count: number, workspace = borrowWorkspace) {
    const { columns, rows, values } = points;
    const { root, leaves } = growKdTree(points, candidates, count + 1);
    const sizes = leaves.map(({ places, varying }) => roundUp(places.length, BLOCK) * varying.length);
    this.space = workspace({
      /** The query in one leaf's varying columns, and its distances to that leaf's rows. */
      query: [Float64Array, columns],
      gaps: [Float64Array, roundUp(candidates.length, BLOCK)],
      leafRows: [Float64Array, sum(sizes)],
    });
    const { leafRows } = this.space;
    let address = 0;
    for (const [index, leaf] of leaves.entries()) {
      const { places, varying } = leaf;
      leaf.address = address;
      for (let at = 0; at < places.length; at++) {
        const row = candidates[places[at]];
        const first = address + (at - (at % BLOCK)) * varying.length + (at % BLOCK);
        for (let column = 0; column < varying.length; column++)
          leafRows[first + column * BLOCK] = values[varying[column] * rows + row];
      }
      address += sizes[index];
    }
    this.point = new Float64Array(columns);
    this.points = points;
    this.candidates = candidates;
    this.root = root;
    this.offsets = new Float64Array(columns);
    this.places = new Int32Array(count);
    this.squaredDistances = new Float64Array(count);
  }

  /** `from` has the query as a row. A row of the searched points is not its own neighbour. */
  find(query: number, from = this.points): void {
    const { columns, rows, values } = from;
    for (let column = 0; column < columns; column++) this.point[column] = values[column * rows + query];
    for (let at = 0; at < this.places.length; at++) this.squaredDistances[at] = Infinity;
    this.query = from === this.points ? query : -1;
    this.visit(this.root, 0);
  }

  /** No row under `node` is nearer than `bound`. */
  private visit(node: KdNode, bound: number): void {
    if ("places" in node) {
      this.scan(node);
      return;
    }
    const { offsets, squaredDistances } = this;
    const value = this.point[node.column];
    const isLow = value - node.lowEnd <= node.highStart - value;
    this.visit(isLow ? node.low : node.high, bound);
    const before = offsets[node.column];
    const offset = isLow ? node.highStart - value : value - node.lowEnd;
    const further = bound + (offset - before) * (offset + before);
    if (further * SLACK > squaredDistances[squaredDistances.length - 1]) return;
    offsets[node.column] = offset;
    this.visit(isLow ? node.high : node.low, further);
    offsets[node.column] = before;
  }

  private scan({ places: listed, address, varying, fixed, fixedValues }: Leaf): void {
    const { squaredDistances, point } = this;
    const { query, gaps, leafRows, kernels } = this.space;
    let furthest = squaredDistances[squaredDistances.length - 1];
    this.visited += listed.length;
    let shared = 0;
    for (let at = 0; at < fixed.length; at++) {
      const gap = point[fixed[at]] - fixedValues[at];
      shared += gap * gap;
    }
    if (shared > furthest) return;
    for (let at = 0; at < varying.length; at++) query[at] = point[varying[at]];
    const blocks = (listed.length + BLOCK - 1) >> 3;
    const least = kernels.squaredGaps(
      gaps.byteOffset,
      leafRows.byteOffset + 8 * address,
      blocks,
      query.byteOffset,
      varying.length,
    );

    if (shared + least > furthest) return;
    for (let at = 0; at < listed.length; at++) {
      const distance = shared + gaps[at];
      if (distance <= furthest) furthest = this.offer(listed[at], distance);
    }
  }

  /** Lists a row if it is among the nearest, and returns the last one's distance. */
  private offer(place: number, distance: number): number {
    const { places, squaredDistances } = this;
    let rank = places.length - 1;
    const isTiedOut = distance === squaredDistances[rank] && places[rank] < place;
    if (isTiedOut || this.candidates[place] === this.query) return squaredDistances[rank];
    for (; rank > 0; rank--) {
      const rival = squaredDistances[rank - 1];
      if (rival < distance || (rival === distance && places[rank - 1] < place)) break;
      squaredDistances[rank] = rival;
      places[rank] = places[rank - 1];
    }
    squaredDistances[rank] = distance;
    places[rank] = place;
    return squaredDistances[places.length - 1];
  }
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
  const among = new Uint8Array(points.rows);
  for (let at = 0; at < candidates.length; at++) among[candidates[at]] = 1;
  const count = Math.min(wanted, candidates.length - Number(queries.some((row) => among[row])));
  const rows = new Int32Array(queries.length * count);
  const squaredDistances = new Float64Array(rows.length);
  if (rows.length === 0) return { count, rows, squaredDistances };
  const search = new NeighbourSearch(points, candidates, count);
  for (let query = 0; query < queries.length; query++) {
    search.find(queries[query]);
    for (let rank = 0; rank < count; rank++) {
      rows[query * count + rank] = candidates[search.places[rank]];
      squaredDistances[query * count + rank] = search.squaredDistances[rank];
    }
  }
  return { count, rows, squaredDistances };
}
