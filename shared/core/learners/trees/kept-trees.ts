import { sum } from "../../numeric/arrays.ts";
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
  /** 1 where a blank goes right. */
  blanksRight: Uint8Array;
  /** A leaf's entries run from its start up to its end. Each adds an amount to one score. */
  starts: Int32Array;
  ends: Int32Array;
  scores: Int32Array;
  amounts: Float64Array;
  /** A node that splits a category has no cut, and its start and end are those of the codes that go right. */
  levels: Int32Array;
}

/** Few enough that the rows stay in the cache while every tree sees them. */
const BLOCK_CELLS = 1 << 12;
/** Of a node and of an entry, as in kernels/trees.ts. */
const WORDS = 4;
const SPLITS_LEVELS = 2;

export interface Cut {
  column: number;
  cut: number;
  blanksRight?: boolean;
  /** In place of the cut: the codes that go right. */
  levels?: number[];
}

export class TreeWriter {
  private readonly origins: Float64Array;
  private readonly roots: number[] = [];
  private readonly columns: number[] = [];
  private readonly cuts: number[] = [];
  private readonly lefts: number[] = [];
  private readonly blanksRight: number[] = [];
  private readonly levels: number[] = [];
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
  split(node: number, { column, cut, blanksRight = false, levels }: Cut): number {
    if (levels) {
      this.starts[node] = this.levels.length;
      this.ends[node] = this.levels.push(...levels);
    }
    this.blanksRight[node] = +blanksRight;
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
      blanksRight: new Uint8Array(this.blanksRight),
      levels: new Int32Array(this.levels),
      starts: new Int32Array(this.starts),
      ends: new Int32Array(this.ends),
      scores: new Int32Array(this.scores),
      amounts: new Float64Array(this.amounts),
    };
  }

  private addNode(): number {
    for (const list of [this.cuts, this.lefts, this.blanksRight, this.starts, this.ends]) list.push(0);
    return this.columns.push(0) - 1;
  }
}

/** The trees as the kernel reads them, with room for a block of rows. */
function layOut(trees: KeptTrees, blockRows: number, scoreCount: number) {
  const { origins, roots, columns, cuts, lefts, blanksRight, starts, ends, scores, amounts, levels } = trees;
  const levelsOf = (node: number): Int32Array => levels.subarray(starts[node], ends[node]);
  const setBytes = lefts.map((left, node) =>
    left > node && ends[node] > 0 ? 1 + (Math.max(...levelsOf(node)) >> 3) : 0,
  );
  const space = createWorkspace({
    nodes: [Int32Array, WORDS * columns.length],
    // The last one adds nothing, and serves the leaves that have none.
    entries: [Int32Array, WORDS * (scores.length + 1)],
    roots: [Int32Array, 2 * roots.length],
    sets: [Uint8Array, sum(setBytes)],
    block: [Float32Array, blockRows * origins.length],
    reached: [Int32Array, blockRows],
    totals: [Float64Array, blockRows * scoreCount],
  });
  const { nodes, entries, sets } = space;
  let setsEnd = 0;
  const floats = new Float32Array(nodes.buffer, nodes.byteOffset, nodes.length);
  const doubles = new Float64Array(entries.buffer, entries.byteOffset, entries.length / 2);
  const heights = new Int32Array(columns.length);
  for (let node = columns.length - 1; node >= 0; node--) {
    const left = lefts[node];
    const isLeaf = left <= node;
    heights[node] = isLeaf ? 0 : 1 + Math.max(heights[left], heights[left + 1]);
    nodes[WORDS * node] = 4 * columns[node];
    floats[WORDS * node + 1] = isLeaf ? Number.NaN : cuts[node];
    nodes[WORDS * node + 2] = nodes.byteOffset + 4 * WORDS * (isLeaf ? node : left);
    if (setBytes[node] > 0) {
      for (const level of levelsOf(node)) sets[setsEnd + (level >> 3)] |= 1 << (level & 7);
      floats[WORDS * node + 1] = 8 * setBytes[node];
      nodes[WORDS * node + 2] += SPLITS_LEVELS;
      nodes[WORDS * node + 3] = sets.byteOffset + setsEnd;
      setsEnd += setBytes[node];
    } else nodes[WORDS * node + 2] += blanksRight[node];
    if (!isLeaf) continue;

    nodes[WORDS * node + 3] =
      entries.byteOffset + 4 * WORDS * (ends[node] > 0 ? starts[node] : scores.length);
    for (let entry = starts[node]; entry < ends[node]; entry++) {
      entries[WORDS * entry] = scores[entry];
      entries[WORDS * entry + 1] = +(entry + 1 < ends[node]);
      doubles[2 * entry + 1] = amounts[entry];
    }
  }
  for (const [tree, root] of roots.entries())
    space.roots.set([nodes.byteOffset + 4 * WORDS * root, heights[root]], 2 * tree);
  return space;
}

/** Gives the rows' totals over all the trees, a score after a score. Each score begins at its `starts`. */
export function leafAdder(trees: KeptTrees, starts: number[]): (rows: Matrix) => Float64Array {
  const { origins } = trees;
  const width = origins.length;
  const blockRows = Math.ceil(BLOCK_CELLS / width);
  const { roots, block, reached, totals, kernels } = layOut(trees, blockRows, starts.length);
  return ({ rows, values }) => {
    const all = new Float64Array(starts.length * rows);
    for (let first = 0; first < rows; first += blockRows) {
      const count = Math.min(blockRows, rows - first);
      for (let column = 0; column < width; column++) {
        for (let row = 0; row < count; row++)
          block[row * width + column] = values[column * rows + first + row] - origins[column];
      }
      for (let score = 0; score < starts.length; score++)
        totals.fill(starts[score], score * count, (score + 1) * count);
      kernels.addLeaves(
        totals.byteOffset,
        roots.byteOffset,
        trees.roots.length,
        block.byteOffset,
        width,
        count,
        reached.byteOffset,
      );
      for (let score = 0; score < starts.length; score++)
        all.set(totals.subarray(score * count, (score + 1) * count), score * rows + first);
    }
    return all;
  };
}
