import { gather, mean, roundUp, sum } from "../../numeric/arrays.ts";
import { log } from "../../numeric/portable-math.ts";
import { type Fold, listCarrying } from "../learner.ts";
import type { Cut } from "./kept-trees.ts";
import type { RankedFold } from "./ranks.ts";
import { type Rows, Splitter, type SplitterRoom } from "./splitter.ts";

/** The number, and key set, of every node that is not remembered. Such nodes are split in place. */
export const PASSING = 0;

/** A larger node of mixed classes seldom splits perfectly, so it is not summed up to recognise that. */
const MOST_SUMMED_ROWS = 64;

/** A node is its training rows, with the validation rows that reach it. */
export interface TreeNode extends Rows {
  id: number;
  depth: number;
  validation: Rows;
  /** For regression, or of a pure node. */
  mean: number;
  /** No split gains more than this; 0 when the node is pure. */
  perfectGain: number;

  /** Its number in a tree that is being kept. */
  kept: number;
}

/** Makes, splits and sums up the nodes of a fold's trees. */
export class Nodes {
  readonly splitter: Splitter;
  /** The split that was made last. */
  readonly latest: Cut = { column: 0, cut: 0 };
  private readonly fold: Fold;
  private readonly entropy: boolean;
  /** A bin holds a weight for each class, in place of (Σw, Σw·y). */
  private readonly binsClasses: boolean;
  private readonly centre: number;
  private readonly weights: Float64Array;
  private readonly classShares: Float64Array;

  constructor(ranked: RankedFold, room: SplitterRoom, entropy = false) {
    const { fold } = ranked;
    const { classCount, targets } = fold;
    this.fold = fold;
    this.entropy = entropy && classCount > 0;
    this.binsClasses = classCount > 2 || this.entropy;
    this.centre = classCount === 0 ? mean(targets) : 0;
    const binWidth = this.binsClasses ? roundUp(classCount, 2) : 2;
    this.splitter = new Splitter(ranked, { binWidth, entropy: this.entropy }, room);
    this.weights = new Float64Array(targets.length);
    this.classShares = new Float64Array(classCount);
  }

  /** Starts a tree on these weights, with its rows listed from `start`. */
  createRoot(weights: Float64Array | undefined, id = PASSING, start = 0): TreeNode {
    const { train, validation } = this.fold;
    const { lists } = this.splitter;
    this.weigh(weights);
    const count = listCarrying(weights, lists.subarray(start, start + train.rows));
    for (let row = 0; row < validation.rows; row++) lists[start + count + row] = train.rows + row;
    return this.create(id, 0, { start, count }, { start: start + count, count: validation.rows });
  }

  /** The best of the splitter's first `columnCount` columns to split the node on, or -1 for a leaf. */
  bestColumn(node: TreeNode, columnCount: number, maxDepth: number): number {
    if (!(node.perfectGain > 0 && node.depth < maxDepth)) return -1;
    if (node.id === PASSING) this.splitter.clearKeys(PASSING, PASSING + 1);
    return this.splitter.bestColumn(node.id, node, columnCount, node.perfectGain);
  }

  /** The children of the node's best split on a column. A remembered node's rows are copied to `copyTo`. */
  split(node: TreeNode, column: number, leftId = PASSING, copyTo = 0): [TreeNode, TreeNode] {
    const { splitter } = this;
    const { count, validation } = node;
    const start = node.id === PASSING ? node.start : copyTo;
    const validationStart = node.id === PASSING ? validation.start : copyTo + count;
    const cut = splitter.cut(node.id, node, column);
    this.latest.column = column;
    this.latest.cut = cut;
    const lefts = splitter.partition(node, column, cut, start);
    const reachLeft = splitter.partition(validation, column, cut, validationStart);
    return [
      this.create(
        leftId,
        node.depth + 1,
        { start, count: lefts },
        { start: validationStart, count: reachLeft },
      ),
      this.create(
        leftId === PASSING ? PASSING : leftId + 1,
        node.depth + 1,
        { start: start + lefts, count: count - lefts },
        { start: validationStart + reachLeft, count: validation.count - reachLeft },
      ),
    ];
  }

  /** Each class's share of the node's weight. Valid until the next call. */
  sharesOf({ start, count }: TreeNode): Float64Array {
    const { classShares, weights } = this;
    const { targets } = this.fold;
    const { lists } = this.splitter;
    classShares.fill(0);
    for (let at = start; at < start + count; at++) classShares[targets[lists[at]] | 0] += weights[lists[at]];
    const weight = sum(classShares);
    for (let label = 0; label < classShares.length; label++) classShares[label] /= weight;
    return classShares;
  }

  /** Gives `add` the leaf's vote for each class, or its mean. */
  vote(leaf: TreeNode, add: (leaf: TreeNode, label: number, vote: number) => void): void {
    if (this.fold.classCount === 0) add(leaf, 0, leaf.mean);
    else if (leaf.perfectGain === 0) add(leaf, Math.round(leaf.mean), 1);
    else {
      const shares = this.sharesOf(leaf);
      for (let label = 0; label < shares.length; label++) add(leaf, label, shares[label]);
    }
  }

  /** The node's impurity times its weight. */
  impurityOf(node: TreeNode): number {
    const weight = sum(
      gather(this.weights, this.splitter.lists.subarray(node.start, node.start + node.count)),
    );
    if (this.fold.classCount === 0) return weight * node.perfectGain;
    let impurity = 0;
    for (const share of this.sharesOf(node)) {
      if (share > 0) impurity += share * (this.entropy ? -log(share) : 1 - share);
    }
    return weight * impurity;
  }

  private weigh(given: Float64Array | undefined): void {
    const { targets } = this.fold;
    const { shares, slots } = this.splitter;
    const { weights, centre, binsClasses } = this;
    if (given) weights.set(given);
    else weights.fill(1);
    for (let row = 0; row < targets.length; row++) {
      if (binsClasses) {
        slots[row] = 16 * (targets[row] >> 1);
        shares[2 * row + (targets[row] & 1)] = weights[row];
      } else {
        shares[2 * row] = weights[row];
        shares[2 * row + 1] = weights[row] * (targets[row] - centre);
      }
    }
  }

  private create(id: number, depth: number, { start, count }: Rows, validation: Rows): TreeNode {
    const { weights } = this;
    const { targets } = this.fold;
    const { lists } = this.splitter;
    // Measured from the first row's target, a pure node's sums are exactly 0.
    const origin = targets[lists[start]];
    if (count > MOST_SUMMED_ROWS && this.fold.classCount > 0) {
      let at = start;
      while (at < start + count && targets[lists[at]] === origin) at++;
      const perfectGain = at < start + count ? Infinity : 0;
      return { id, depth, start, count, validation, mean: origin, perfectGain, kept: 0 };
    }
    let weight = 0;
    let total = 0;
    let squares = 0;
    for (let at = start; at < start + count; at++) {
      const row = lists[at];
      const offset = targets[row] - origin;
      weight += weights[row];
      total += weights[row] * offset;
      squares += weights[row] * offset * offset;
    }
    const shift = total / weight;
    const perfectGain = this.binsClasses && squares > 0 ? weight : squares / weight - shift * shift;
    return { id, depth, start, count, validation, mean: origin + shift, perfectGain, kept: 0 };
  }
}
