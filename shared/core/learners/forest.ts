// Breiman, Random forests (2001). Each tree takes the validation rows down with it, so no tree is stored.
import { argmax, listKept } from "../numeric/arrays.ts";
import { type Random, randomIndex, randomStream } from "../numeric/random.ts";
import { MAX_DEPTH } from "./cart.ts";
import { predictFromVotes } from "./class-scores.ts";
import {
  createPredictions,
  type Fold,
  type Learner,
  type LearnerContext,
  type Predictions,
  type Training,
} from "./learner.ts";
import { Bootstrap } from "./trees/bootstrap.ts";
import { Nodes, PASSING, type TreeNode } from "./trees/nodes.ts";
import { rankFold } from "./trees/ranks.ts";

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
  private random: Random;
  private columnCount = 0;
  private splitColumns = 0;

  constructor(fold: Fold, { parameters, probabilities, seed }: LearnerContext<ForestSettings>) {
    const { train, validation, classCount } = fold;
    const room = { nodes: 1, listedRows: train.rows + validation.rows };
    this.fold = fold;
    this.settings = parameters;
    this.seed = seed;
    this.random = randomStream(seed);
    this.nodes = new Nodes(rankFold(fold), room, parameters.criterion === "entropy");
    this.predictions = createPredictions(fold, probabilities);
    this.votes = classCount ? new Float64Array(classCount * validation.rows) : this.predictions.values;
    this.bootstrap = new Bootstrap(train.rows, seed);
  }

  fit(training: Training): Predictions {
    const { trees, splitColumns, bootstrap, maxLeaves } = this.settings;
    const { classCount } = this.fold;
    const count = listKept(training.mask, this.nodes.splitter.columns);
    const weightsOf = bootstrap ? this.bootstrap.begin(training) : () => training.weights;
    this.random = randomStream(this.seed, "columns");
    this.columnCount = count;
    this.splitColumns = Math.min(count, splitColumns || (classCount ? Math.floor(Math.sqrt(count)) : count));
    this.votes.fill(0);
    for (let tree = 0; tree < trees; tree++) {
      const root = this.nodes.createRoot(weightsOf(tree));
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
      if (node.validation.count === 0) continue;
      const children = this.split(node);
      if (children) waiting.push(children[0], children[1]);
      else this.vote(node);
    }
  }

  /** Of all the leaves, the one whose split removes the most impurity is split next. */
  private growBestFirst(root: TreeNode): void {
    const { nodes } = this;
    const leaves: { node: TreeNode; children?: TreeNode[] }[] = [];
    const gains: number[] = [];
    const add = (node: TreeNode, last: boolean): void => {
      const children = last ? undefined : this.split(node);
      const left = children ? nodes.impurityOf(children[0]) + nodes.impurityOf(children[1]) : Infinity;
      leaves.push({ node, children });
      gains.push(children ? nodes.impurityOf(node) - left : -Infinity);
    };
    add(root, false);
    while (leaves.length < this.settings.maxLeaves) {
      const best = argmax(gains);
      const { children } = leaves[best];
      if (!children) break;
      leaves.splice(best, 1);
      gains.splice(best, 1);
      const last = leaves.length + 2 === this.settings.maxLeaves;
      for (const child of children) add(child, last);
    }
    for (const { node } of leaves) this.vote(node);
  }

  private split(node: TreeNode): [TreeNode, TreeNode] | undefined {
    const { splitter } = this.nodes;
    const { maxDepth, minSplitRows } = this.settings;
    if (node.perfectGain <= 0 || node.count < minSplitRows || node.depth >= (maxDepth || Infinity)) return;
    this.drawColumns(0, this.splitColumns);
    let column = splitter.bestColumn(PASSING, node, this.splitColumns, node.perfectGain);
    if (column < 0) {
      // Every drawn column is constant here. As in scikit-learn, the next one that is not is used.
      this.drawColumns(this.splitColumns, this.columnCount);
      column = splitter.bestColumn(PASSING, node, this.columnCount, 0);
    }
    return column < 0 ? undefined : this.nodes.split(node, column);
  }

  private drawColumns(first: number, end: number): void {
    const { splitter } = this.nodes;
    const { columns } = splitter;
    for (let position = first; position < end; position++) {
      const other = position + randomIndex(this.random, this.columnCount - position);
      const column = columns[other];
      columns[other] = columns[position];
      columns[position] = column;
      splitter.clearKey(column);
    }
  }

  private vote(leaf: TreeNode): void {
    if (this.fold.classCount === 0) this.addVotes(leaf, 0, leaf.mean);
    else if (leaf.perfectGain === 0) this.addVotes(leaf, Math.round(leaf.mean), 1);
    else {
      const shares = this.nodes.sharesOf(leaf);
      for (let label = 0; label < shares.length; label++) this.addVotes(leaf, label, shares[label]);
    }
  }

  private addVotes({ validation: { start, count } }: TreeNode, label: number, vote: number): void {
    const { votes } = this;
    const { lists } = this.nodes.splitter;
    const first = (label * this.fold.validation.rows - this.fold.train.rows) | 0;
    for (let at = start; at < start + count; at++) votes[first + lists[at]] += vote;
  }
}

export const randomForest: Learner<ForestSettings> = {
  problems: ["classification", "regression"],
  toleratesNoise: true,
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
  prepare(fold, context) {
    const model = new Forest(fold, context);
    return (training) => model.fit(training);
  },
};
