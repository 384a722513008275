import { argmax, listKept } from "../../numeric/arrays.ts";
import { createPredictions, type Fold, type Predictions, type Training } from "../learner.ts";
import { Nodes, PASSING, type TreeNode } from "./nodes.ts";
import type { RankedFold } from "./ranks.ts";
import type { Splitter } from "./splitter.ts";

const MOST_REMEMBERED_NODES = 1 << 17;
const MOST_REMEMBERED_KEYS = 1 << 22;
const MOST_REMEMBERED_ROWS = 1 << 22;
const ROOT = 1;
const SEEN_ONCE = -1;

export interface TreeSettings {
  maxDepth: number;
  probabilities: boolean;
  /** Without it, there is room for the root alone. The trees are the same. */
  remembers: boolean;
}

/**
 * Grows one tree after another on a fold, sending the validation rows down as it goes, so a branch that
 * none of them reaches is never grown. With equal weights, a node's best split on a column is the same
 * under every mask. So nodes that come up twice are remembered, with those splits and their children.
 */
export class TreeGrower {
  private readonly fold: Fold;
  private readonly maxDepth: number;
  private readonly splitter: Splitter;
  private readonly predictions: Predictions;
  private readonly nodes: Nodes;
  private readonly mostNodes: number;
  /** For each remembered node and column: the left child's number, which the right child's follows. */
  private readonly children: Int32Array;
  private readonly waiting: TreeNode[] = [];
  private remembered: TreeNode[] = [];
  private listsUsed = 0;
  private full = false;

  constructor(ranked: RankedFold, { maxDepth, probabilities, remembers }: TreeSettings) {
    const { fold } = ranked;
    const { train, validation } = fold;
    this.fold = fold;
    this.maxDepth = maxDepth;
    const fitting = Math.min(MOST_REMEMBERED_NODES, Math.floor(MOST_REMEMBERED_KEYS / train.columns));
    this.mostNodes = Math.max(ROOT + 1, remembers ? fitting : 0);
    this.nodes = new Nodes(ranked, {
      nodes: this.mostNodes,
      listedRows: 2 * (train.rows + validation.rows) + (remembers ? MOST_REMEMBERED_ROWS : 0),
    });
    this.predictions = createPredictions(fold, probabilities);
    this.splitter = this.nodes.splitter;
    this.children = new Int32Array(this.mostNodes * train.columns);
  }

  grow({ mask, weights }: Training): Predictions {
    const { splitter, waiting } = this;
    const columnCount = listKept(mask, splitter.columns);
    if (weights || this.full) this.forget();
    let node: TreeNode | undefined = this.remembered[ROOT] ?? this.createRoot(weights);
    for (; node; node = waiting.pop()) {
      const column = this.nodes.bestColumn(node, columnCount, this.maxDepth);
      if (column < 0) this.predictLeaf(node);
      else this.descend(node, column);
    }
    return this.predictions;
  }

  private forget(): void {
    if (this.remembered.length === 0) return;
    this.splitter.clearKeys(0, this.remembered.length);
    this.children.fill(0, 0, this.remembered.length * this.fold.train.columns);
    this.remembered = [];
    this.full = false;
  }

  /** Passing nodes work in place at the start of the lists. Remembered nodes' rows follow. */
  private createRoot(weights: Float64Array | undefined): TreeNode {
    const { train, validation } = this.fold;
    if (weights) return this.nodes.createRoot(weights);
    const height = train.rows + validation.rows;
    const root = this.nodes.createRoot(undefined, ROOT, height);
    this.listsUsed = 2 * height;
    this.remembered = [root, root];
    return root;
  }

  private descend(node: TreeNode, column: number): void {
    const link = node.id * this.fold.train.columns + column;
    const left = this.children[link];
    if (left > 0) {
      this.visit(this.remembered[left]);
      this.visit(this.remembered[left + 1]);
    } else if (left === SEEN_ONCE && this.hasRoomFor(node)) {
      this.children[link] = this.remembered.length;
      this.split(node, column, true);
    } else {
      if (node.id !== PASSING) this.children[link] = SEEN_ONCE;
      this.split(node, column, false);
    }
  }

  private hasRoomFor(node: TreeNode): boolean {
    const listsEnd = this.listsUsed + node.count + node.validation.count;
    this.full ||= this.remembered.length + 2 > this.mostNodes || listsEnd > this.splitter.lists.length;
    return !this.full;
  }

  private split(node: TreeNode, column: number, remember: boolean): void {
    // Depth first, a remembered node's passing descendants are done with before any other node's turn.
    const [left, right] = remember
      ? this.nodes.split(node, column, this.remembered.length, this.listsUsed)
      : this.nodes.split(node, column);
    if (remember) {
      this.remembered.push(left, right);
      this.listsUsed += node.count + node.validation.count;
    }
    this.visit(left);
    this.visit(right);
  }

  private visit(node: TreeNode): void {
    if (node.validation.count > 0) this.waiting.push(node);
  }

  private predictLeaf(node: TreeNode): void {
    const { classCount, validation } = this.fold;
    const { values, probabilities } = this.predictions;
    if (classCount === 0 || (node.perfectGain === 0 && probabilities.length === 0)) {
      this.fill(values, 0, node, node.mean);
      return;
    }
    const shares = this.nodes.sharesOf(node);
    this.fill(values, 0, node, argmax(shares));
    for (let label = 0; label < classCount && probabilities.length > 0; label++) {
      this.fill(probabilities, label * validation.rows, node, shares[label]);
    }
  }

  private fill(output: Float64Array, offset: number, { validation }: TreeNode, value: number): void {
    const { lists } = this.splitter;
    const first = offset - this.fold.train.rows;
    const end = validation.start + validation.count;
    for (let at = validation.start; at < end; at++) output[first + lists[at]] = value;
  }
}
