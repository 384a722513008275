import { roundUp } from "../../numeric/arrays.ts";
import { createWorkspace } from "../../numeric/workspace.ts";
import type { Matrix } from "../../table/matrix.ts";

/** Trees as plain data. Each leaf adds to some of a row's scores. Nodes are numbered across all the trees. */
export interface KeptTrees {
  /** Subtracted from each column, before it is rounded to 32 bits and compared. */
  origins: Float64Array;
  roots: Int32Array;
  columns: Int32Array;
  /** Values below a node's cut go to its left child, which the right one follows. A leaf's `left` is 0. */
  cuts: Float32Array;
  lefts: Int32Array;
  /** A leaf's entries run from its start up to its end. Each adds an amount to one score. */
  starts: Int32Array;
  ends: Int32Array;
  scores: Int32Array;
  amounts: Float64Array;
}

/** Few enough that the rows stay in the cache while every tree sees them. */
const BLOCK_CELLS = 1 << 13;
const NODE_WORDS = 3;

export class TreeWriter {
  private readonly origins: Float64Array;
  private readonly roots: number[] = [];
  private readonly columns: number[] = [];
  private readonly cuts: number[] = [];
  private readonly lefts: number[] = [];
  private readonly starts: number[] = [];
  private readonly ends: number[] = [];
  private readonly scores: number[] = [];
  private readonly amounts: number[] = [];

  constructor(origins: Float64Array) {
    this.origins = origins;
  }

  addRoot(): number {
    this.roots.push(this.columns.length);
    return this.addNode();
  }

  /** Returns the left child. */
  split(node: number, { column, cut }: { column: number; cut: number }): number {
    this.columns[node] = column;
    this.cuts[node] = cut;
    this.lefts[node] = this.addNode();
    this.addNode();
    return this.lefts[node];
  }

  /** One leaf's entries must be added together. */
  addToLeaf(node: number, score: number, amount: number): void {
    if (amount === 0) return;
    if (this.ends[node] === 0) this.starts[node] = this.scores.length;
    this.scores.push(score);
    this.ends[node] = this.amounts.push(amount);
  }

  finish(): KeptTrees {
    return {
      origins: this.origins,
      roots: new Int32Array(this.roots),
      columns: new Int32Array(this.columns),
      cuts: new Float32Array(this.cuts),
      lefts: new Int32Array(this.lefts),
      starts: new Int32Array(this.starts),
      ends: new Int32Array(this.ends),
      scores: new Int32Array(this.scores),
      amounts: new Float64Array(this.amounts),
    };
  }

  private addNode(): number {
    for (const list of [this.cuts, this.lefts, this.starts, this.ends]) list.push(0);
    return this.columns.push(0) - 1;
  }
}

/** Gives a function that adds every tree's leaves to the rows' totals, which lie a score after a score. */
export function leafAdder(trees: KeptTrees): (rows: Matrix, totals: Float32Array | Float64Array) => void {
  const { origins, roots, columns, cuts, lefts, starts, ends, scores, amounts } = trees;
  const width = origins.length;
  const blockRows = roundUp(BLOCK_CELLS / width, 4);
  const { nodes, block, leaves, kernels } = createWorkspace({
    nodes: [Int32Array, NODE_WORDS * columns.length],
    block: [Float32Array, blockRows * width],
    leaves: [Int32Array, blockRows],
  });
  const floats = new Float32Array(nodes.buffer, nodes.byteOffset, nodes.length);
  for (let node = 0; node < columns.length; node++) {
    const isLeaf = lefts[node] <= node;
    nodes[NODE_WORDS * node] = 4 * columns[node];
    floats[NODE_WORDS * node + 1] = isLeaf ? Number.NaN : cuts[node];
    nodes[NODE_WORDS * node + 2] = 4 * NODE_WORDS * (isLeaf ? node : lefts[node]);
  }
  const [leavesAt, nodesAt, blockAt] = [leaves, nodes, block].map(({ byteOffset }) => byteOffset);

  return ({ rows, values }, totals) => {
    for (let first = 0; first < rows; first += blockRows) {
      const count = Math.min(blockRows, rows - first);
      for (let column = 0; column < width; column++) {
        for (let row = 0; row < count; row++)
          block[row * width + column] = values[column * rows + first + row] - origins[column];
      }
      for (let tree = 0; tree < roots.length; tree++) {
        kernels.findLeaves(leavesAt, nodesAt, roots[tree], blockAt, width, count);
        for (let row = 0; row < count; row++) {
          const leaf = leaves[row];
          for (let entry = starts[leaf]; entry < ends[leaf]; entry++)
            totals[scores[entry] * rows + first + row] += amounts[entry];
        }
      }
    }
  };
}
