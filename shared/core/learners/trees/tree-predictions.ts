import { sum } from "../../numeric/arrays.ts";
import { createWorkspace } from "../../numeric/workspace.ts";
import type { Matrix } from "../../table/matrix.ts";
import type { Keeping, Predictions, Shuffle } from "../learner.ts";
import type { KeptTrees } from "./kept-trees.ts";

/** Few enough that the rows stay in the cache while every tree sees them. */
const BLOCK_CELLS = 1 << 12;
/** Of a node and of an entry, as in kernels/trees.ts. */
const WORDS = 4;
const SPLITS_LEVELS = 2;

/** The trees as the kernel reads them, with room for a block of rows, and for their changes under so many `features`. */
function layOut(trees: KeptTrees, blockRows: number, scoreCount: number, features = 0) {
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
    partners: [Float32Array, features && blockRows * origins.length],
    featureOf: [Int32Array, features && origins.length],
    reached: [Int32Array, features || blockRows],
    totals: [Float64Array, blockRows * scoreCount * (features || 1)],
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

function loadBlock(
  block: Float32Array,
  { rows, values }: Matrix,
  origins: Float64Array,
  first: number,
  count: number,
): void {
  const width = origins.length;
  for (let column = 0; column < width; column++) {
    for (let row = 0; row < count; row++)
      block[row * width + column] = values[column * rows + first + row] - origins[column];
  }
}

/** Gives the rows' totals over all the trees, a score after a score. Each score begins at its `starts`. */
function leafAdder(trees: KeptTrees, starts: number[]): (rows: Matrix) => Float64Array {
  const { origins } = trees;
  const width = origins.length;
  const blockRows = Math.ceil(BLOCK_CELLS / width);
  const { roots, block, reached, totals, kernels } = layOut(trees, blockRows, starts.length);
  return (matrix) => {
    const { rows } = matrix;
    const all = new Float64Array(starts.length * rows);
    for (let first = 0; first < rows; first += blockRows) {
      const count = Math.min(blockRows, rows - first);
      loadBlock(block, matrix, origins, first, count);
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

/** For each feature that a tree splits on: how the totals change when rows take their partners' values of it. */
function leafChanges(
  trees: KeptTrees,
  scoreCount: number,
  { rows: matrix, partners, featureOf }: Shuffle,
): Map<number, Float64Array> {
  const { origins, columns, lefts } = trees;
  const { rows } = matrix;
  const used = [
    ...new Set(columns.filter((_, node) => lefts[node] > node).map((column) => featureOf[column])),
  ];
  const changes = used.map(() => new Float64Array(scoreCount * rows));
  const blockRows = Math.ceil(BLOCK_CELLS / origins.length);
  const space = layOut(trees, blockRows, scoreCount, Math.max(1, used.length));
  const places = new Map(used.map((feature, place) => [feature, place]));
  space.featureOf.set(featureOf.map((feature) => places.get(feature) ?? 0));
  for (let first = 0; first < rows; first += blockRows) {
    const count = Math.min(blockRows, rows - first);
    loadBlock(space.block, matrix, origins, first, count);
    loadBlock(space.partners, partners, origins, first, count);
    const totals = space.totals.fill(0);
    space.kernels.addLeafChanges(
      totals.byteOffset,
      8 * scoreCount * count,
      space.roots.byteOffset,
      trees.roots.length,
      space.block.byteOffset,
      space.partners.byteOffset,
      origins.length,
      count,
      space.featureOf.byteOffset,
      space.reached.fill(0).byteOffset,
    );
    for (let place = 0, at = 0; place < used.length; place++) {
      for (let score = 0; score < scoreCount; score++)
        for (let row = 0; row < count; row++) changes[place][score * rows + first + row] = totals[at++];
    }
  }
  return new Map(used.map((feature, place) => [feature, changes[place]]));
}

/** For a model whose scores are sums over trees. `decide` turns those into predictions. */
export function treePredicting<Model extends { trees: KeptTrees }>(
  startsOf: (model: Model) => number[],
  decide: (model: Model, totals: Float64Array, rows: Matrix) => Predictions,
): Pick<Keeping<never, Model>, "predictor" | "shuffled"> {
  return {
    predictor(model) {
      const addLeaves = leafAdder(model.trees, startsOf(model));
      return (rows) => decide(model, addLeaves(rows), rows);
    },
    shuffled(model, shuffle) {
      const totals = leafAdder(model.trees, startsOf(model))(shuffle.rows);
      const changes = leafChanges(model.trees, startsOf(model).length, shuffle);
      return (feature) => {
        const own = changes.get(feature);
        return (
          own &&
          decide(
            model,
            own.map((change, at) => totals[at] + change),
            shuffle.rows,
          )
        );
      };
    },
  };
}
