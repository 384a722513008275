import { argmax, listKept, mean, roundUp } from "../../numeric/arrays.ts";
import { createPredictions, type Fold, type Predictions, type Training } from "../learner.ts";
import { type Rows, Splitter } from "./splitter.ts";

const MOST_REMEMBERED_NODES = 1 << 17;
const MOST_REMEMBERED_KEYS = 1 << 22;
const MOST_REMEMBERED_ROWS = 1 << 22;
/** The node number, and key set, of every node that is not remembered. */
const PASSING = 0;
const ROOT = 1;
const SEEN_ONCE = -1;

/** A node is its training rows, with the validation rows that reach it. */
interface TreeNode extends Rows {
  id: number;
  depth: number;
  validation: Rows;
  mean: number;
  /** The gain of a split into two pure sides; 0 when the node is pure. */
  perfectGain: number;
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
  private readonly weights: Float64Array;
  private readonly classWeights: Float64Array;
  private readonly mostNodes: number;
  /** For each remembered node and column: the left child's number, which the right child's follows. */
  private readonly children: Int32Array;
  private readonly waiting: TreeNode[] = [];
  private remembered: TreeNode[] = [];
  private listsUsed = 0;
  private full = false;

  constructor(fold: Fold, { maxDepth, probabilities }: { maxDepth: number; probabilities: boolean }) {
    const { train, validation, classCount } = fold;
    this.fold = fold;
    this.maxDepth = maxDepth;
    this.mostNodes = Math.max(
      2,
      Math.min(MOST_REMEMBERED_NODES, Math.floor(MOST_REMEMBERED_KEYS / train.columns)),
    );
    this.splitter = new Splitter(fold, classCount > 2 ? roundUp(classCount, 2) : 2, {
      nodes: this.mostNodes,
      listedRows: 2 * (train.rows + validation.rows) + MOST_REMEMBERED_ROWS,
    });
    this.predictions = createPredictions(fold, probabilities);
    this.weights = new Float64Array(train.rows);
    this.classWeights = new Float64Array(classCount);
    this.children = new Int32Array(this.mostNodes * train.columns);
  }

  grow({ mask, weights }: Training): Predictions {
    const { splitter, waiting } = this;
    const columnCount = listKept(mask, splitter.columns);
    if (weights || this.full) this.forget();
    let node: TreeNode | undefined = this.remembered[ROOT] ?? this.createRoot(weights);
    for (; node; node = waiting.pop()) {
      let column = -1;
      if (node.perfectGain > 0 && node.depth < this.maxDepth) {
        if (node.id === PASSING) splitter.clearKeys(PASSING, PASSING + 1);
        column = splitter.bestColumn(node.id, node, columnCount, node.perfectGain);
      }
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
    const { lists } = this.splitter;
    this.weigh(weights);
    const start = weights ? 0 : train.rows + validation.rows;
    let end = start;
    for (let row = 0; row < train.rows; row++) {
      lists[end] = row;
      end += +(this.weights[row] > 0);
    }
    for (let row = 0; row < validation.rows; row++) lists[end + row] = train.rows + row;
    this.listsUsed = end + validation.rows;
    const root = this.createNode(weights ? PASSING : ROOT, 0, start, end - start, end, validation.rows);
    if (!weights) this.remembered = [root, root];
    return root;
  }

  private weigh(given: Float64Array | undefined): void {
    const { targets, classCount } = this.fold;
    const { shares, slots } = this.splitter;
    const { weights } = this;
    if (given) weights.set(given);
    else weights.fill(1);
    const centre = classCount === 0 ? mean(targets) : 0;
    for (let row = 0; row < targets.length; row++) {
      if (classCount > 2) {
        slots[row] = 16 * (targets[row] >> 1);
        shares[2 * row + (targets[row] & 1)] = weights[row];
      } else {
        shares[2 * row] = weights[row];
        shares[2 * row + 1] = weights[row] * (targets[row] - centre);
      }
    }
  }

  private createNode(
    id: number,
    depth: number,
    start: number,
    count: number,
    validationStart: number,
    validationCount: number,
  ): TreeNode {
    const { weights } = this;
    const { targets, classCount } = this.fold;
    const { lists } = this.splitter;
    // Measured from the first row's target, a pure node's sums are exactly 0.
    const origin = targets[lists[start]];
    let weight = 0;
    let sum = 0;
    let squares = 0;
    for (let at = start; at < start + count; at++) {
      const row = lists[at];
      const offset = targets[row] - origin;
      weight += weights[row];
      sum += weights[row] * offset;
      squares += weights[row] * offset * offset;
    }
    const shift = sum / weight;
    const perfectGain = classCount > 2 && squares > 0 ? weight : squares / weight - shift * shift;
    const validation = { start: validationStart, count: validationCount };
    return { id, depth, start, count, validation, mean: origin + shift, perfectGain };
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
    const { splitter } = this;
    const { count, validation, depth } = node;
    // Depth first, a remembered node's passing descendants are done with before any other node's turn.
    const copyTo = remember ? this.listsUsed : 0;
    const start = node.id === PASSING ? node.start : copyTo;
    const validationStart = node.id === PASSING ? validation.start : copyTo + count;
    const threshold = splitter.threshold(node.id, node, column);
    const lefts = splitter.partition(node, column, threshold, start);
    const reachLeft = splitter.partition(validation, column, threshold, validationStart);
    const leftId = remember ? this.remembered.length : PASSING;
    const rightId = remember ? leftId + 1 : PASSING;
    const left = this.createNode(leftId, depth + 1, start, lefts, validationStart, reachLeft);
    const right = this.createNode(
      rightId,
      depth + 1,
      start + lefts,
      count - lefts,
      validationStart + reachLeft,
      validation.count - reachLeft,
    );
    if (remember) {
      this.remembered.push(left, right);
      this.listsUsed += count + validation.count;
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
    const { classWeights, weights } = this;
    const { lists } = this.splitter;
    let weight = 0;
    classWeights.fill(0);
    for (let at = node.start; at < node.start + node.count; at++) {
      classWeights[this.fold.targets[lists[at]] | 0] += weights[lists[at]];
      weight += weights[lists[at]];
    }
    this.fill(values, 0, node, argmax(classWeights));
    for (let label = 0; label < classCount && probabilities.length > 0; label++) {
      this.fill(probabilities, label * validation.rows, node, classWeights[label] / weight);
    }
  }

  private fill(output: Float64Array, offset: number, { validation }: TreeNode, value: number): void {
    const { lists } = this.splitter;
    const first = offset - this.fold.train.rows;
    const end = validation.start + validation.count;
    for (let at = validation.start; at < end; at++) output[first + lists[at]] = value;
  }
}
