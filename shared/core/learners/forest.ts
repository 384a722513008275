// Breiman, Random forests (2001). In a search, each tree takes the validation rows down with it, and is not stored.

import { argmax, listKept } from "../numeric/arrays.ts";
import { randomIndex, randomStream, scramble } from "../numeric/random.ts";
import { MAX_DEPTH } from "./cart.ts";
import { predictFromVotes } from "./class-scores.ts";
import type { Keeping } from "./learner.ts";
import {
  createPredictions,
  type Fold,
  type Learner,
  type LearnerContext,
  type Predictions,
  type Training,
  wholeFold,
} from "./learner.ts";
import { Bootstrap } from "./trees/bootstrap.ts";
import type { Cut } from "./trees/kept-trees.ts";
import { TreeWriter } from "./trees/kept-trees.ts";
import { Nodes, PASSING, type TreeNode } from "./trees/nodes.ts";
import { rankFold } from "./trees/ranks.ts";
import type { VotingTrees } from "./trees/voting.ts";
import { keepSplit, voting } from "./trees/voting.ts";

type ForestSettings = {
  trees: number;
  maxDepth: number;
  splitColumns: number;
  minSplitRows: number;
  maxLeaves: number;
  bootstrap: boolean;
  criterion: string;
};

class Forest {
  private readonly fold: Fold;
  private readonly settings: ForestSettings;
  private readonly seed: string;
  private readonly nodes: Nodes;
  private readonly predictions: Predictions;
  /** A class after a class; for regression, the sum of the trees' predictions. */
  private readonly votes: Float64Array;
  private readonly bootstrap: Bootstrap;
  /** Present where the trees are kept. They are then grown whole. */
  readonly writer: TreeWriter | undefined;
  /** The positions that the latest node's draws swapped, so that they can be put back. */
  private readonly swapped: Int32Array;
  private treeKey = 0;
  private columnCount = 0;
  private splitColumns = 0;

  constructor(
    fold: Fold,
    { parameters, probabilities, seed }: LearnerContext<ForestSettings>,
    keeps = false,
  ) {
    const { train, validation, classCount } = fold;
    const room = { nodes: 1, listedRows: train.rows + validation.rows };
    this.fold = fold;
    this.settings = parameters;
    this.seed = seed;
    const ranked = rankFold(fold);
    this.writer = keeps ? new TreeWriter(ranked.origins) : undefined;
    this.swapped = new Int32Array(train.columns);
    this.nodes = new Nodes(ranked, room, parameters.criterion === "entropy");
    this.predictions = createPredictions(fold, probabilities);
    this.votes = classCount ? new Float64Array(classCount * validation.rows) : this.predictions.values;
    this.bootstrap = new Bootstrap(train.rows, seed);
  }

  fit(training: Training): Predictions {
    const { trees, splitColumns, bootstrap, maxLeaves } = this.settings;
    const { classCount } = this.fold;
    const count = listKept(training.mask, this.nodes.splitter.columns);
    const weightsOf = bootstrap ? this.bootstrap.begin(training) : () => training.weights;
    const random = randomStream(this.seed, "columns");
    this.columnCount = count;
    this.splitColumns = Math.min(count, splitColumns || (classCount ? Math.floor(Math.sqrt(count)) : count));
    this.votes.fill(0);
    for (let tree = 0; tree < trees; tree++) {
      const root = this.nodes.createRoot(weightsOf(tree));
      this.treeKey = randomIndex(random, 1 << 30);
      if (this.writer) root.kept = this.writer.addRoot();
      if (maxLeaves > 0) this.growBestFirst(root);
      else this.growDepthFirst(root);
    }
    if (classCount > 0) predictFromVotes(this.votes, classCount, this.predictions);
    else for (let row = 0; row < this.votes.length; row++) this.votes[row] /= trees;
    return this.predictions;
  }

  private growDepthFirst(root: TreeNode): void {
    const waiting: TreeNode[] = [];
    for (let node: TreeNode | undefined = root; node; node = waiting.pop()) {
      if (node.validation.count === 0 && !this.writer) continue;
      const children = this.split(node);
      if (children && this.writer) keepSplit(this.writer, node, children, this.nodes.latest);
      if (children) waiting.push(children[0], children[1]);
      else this.nodes.vote(node, this.addVotes);
    }
  }

  /** Of all the leaves, the one whose split removes the most impurity is split next. */
  private growBestFirst(root: TreeNode): void {
    const { nodes } = this;
    const leaves: { node: TreeNode; children?: TreeNode[]; cut: Cut }[] = [];
    const gains: number[] = [];
    const add = (node: TreeNode, last: boolean): void => {
      const children = last ? undefined : this.split(node);
      const left = children ? nodes.impurityOf(children[0]) + nodes.impurityOf(children[1]) : Infinity;
      leaves.push({ node, children, cut: { ...nodes.latest } });
      gains.push(children ? nodes.impurityOf(node) - left : -Infinity);
    };
    add(root, false);
    while (leaves.length < this.settings.maxLeaves) {
      const best = argmax(gains);
      const { node, children, cut } = leaves[best];
      if (!children) break;
      if (this.writer) keepSplit(this.writer, node, children, cut);
      leaves.splice(best, 1);
      gains.splice(best, 1);
      const last = leaves.length + 2 === this.settings.maxLeaves;
      for (const child of children) add(child, last);
    }
    for (const { node } of leaves) nodes.vote(node, this.addVotes);
  }

  private split(node: TreeNode): [TreeNode, TreeNode] | undefined {
    const { splitter } = this.nodes;
    const { maxDepth, minSplitRows } = this.settings;
    if (node.perfectGain <= 0 || node.count < minSplitRows || node.depth >= (maxDepth || Infinity)) return;
    let drawn = this.drawColumns(node, 0, this.splitColumns);
    let column = splitter.bestColumn(PASSING, node, this.splitColumns, node.perfectGain);
    // If every drawn column is constant here, the next one that is not is used, as in scikit-learn.
    while (column < 0 && drawn < this.columnCount) {
      drawn = this.drawColumns(node, drawn, Math.min(2 * drawn, this.columnCount));
      column = splitter.bestColumn(PASSING, node, drawn, 0);
    }
    while (drawn-- > 0) this.swapColumns(drawn, this.swapped[drawn]);
    return column < 0 ? undefined : this.nodes.split(node, column);
  }

  /**
   * The draws depend on the node alone, which its first row and its depth identify. With one stream for all, a
   * branch that is skipped, as no validation row reaches it, would change the other branches.
   */
  private drawColumns({ start, depth }: TreeNode, first: number, end: number): number {
    const { splitter } = this.nodes;
    const key = scramble(scramble(this.treeKey + start) + depth);
    for (let position = first; position < end; position++) {
      this.swapped[position] =
        position + Math.floor(((scramble(key + position) >>> 2) / (1 << 30)) * (this.columnCount - position));
      this.swapColumns(position, this.swapped[position]);
      splitter.clearKey(splitter.columns[position]);
    }
    return end;
  }

  private swapColumns(first: number, second: number): void {
    const { columns } = this.nodes.splitter;
    const column = columns[first];
    columns[first] = columns[second];
    columns[second] = column;
  }

  private readonly addVotes = (
    { validation: { start, count }, kept }: TreeNode,
    label: number,
    vote: number,
  ): void => {
    const { votes } = this;
    const { lists } = this.nodes.splitter;
    const first = (label * this.fold.validation.rows - this.fold.train.rows) | 0;
    for (let at = start; at < start + count; at++) votes[first + lists[at]] += vote;
    this.writer?.addToLeaf(kept, label, vote);
  };
}

const keep: Keeping<ForestSettings, VotingTrees> = {
  fit(rows, context) {
    const [fold, training] = wholeFold(rows);
    const forest = new Forest(fold, context, true);
    forest.fit(training);
    return { classCount: fold.classCount, trees: (forest.writer as TreeWriter).finish() };
  },
  ...voting,
};

export const randomForest: Learner<ForestSettings> = {
  problems: ["classification", "regression"],
  splits: true,
  calibrated: true,
  parameters: {
    trees: { help: "Trees that vote", default: 100, min: 1, max: 100_000, integer: true },
    maxDepth: MAX_DEPTH,
    splitColumns: {
      help: "Columns drawn for each split; 0 is the square root of their number, or all for regression",
      default: 0,
      min: 0,
      integer: true,
    },
    minSplitRows: { help: "Fewest distinct rows in a node that is split", default: 2, min: 2, integer: true },
    maxLeaves: { help: "Most leaves, grown best first; 0 is no limit", default: 0, min: 0, integer: true },
    bootstrap: { help: "Each tree draws its rows with replacement", default: true },
    criterion: { help: "Impurity of classes", default: "gini", choices: ["gini", "entropy"] },
  },
  keep,
  prepare(fold, context) {
    const model = new Forest(fold, context);
    return (training) => model.fit(training);
  },
};
