// Gradient-boosted trees: Chen and Guestrin, XGBoost (2016), equations 5 to 7, on histograms.
// In a search, each tree takes the validation rows down with it, and is not stored.

import { listKept, mean, roundUp } from "../numeric/arrays.ts";
import { log } from "../numeric/portable-math.ts";
import type { Keeping } from "./learner.ts";
import {
  type Fold,
  type Learner,
  listCarrying,
  type Predictions,
  type Training,
  wholeFold,
} from "./learner.ts";
import type { OutputLayout } from "./outputs.ts";
import { Outputs, predictOutputs } from "./outputs.ts";
import { Histograms, type Regularisation, type Sums } from "./trees/histograms.ts";
import type { KeptTrees } from "./trees/kept-trees.ts";
import { leafAdder, TreeWriter } from "./trees/kept-trees.ts";
import { rankFold } from "./trees/ranks.ts";
import type { Rows } from "./trees/splitter.ts";

// XGBoost's limits.
const LEAST_GAIN = 1e-6;
const LEAST_CURVATURE = 1e-16;

type BoostingSettings = Regularisation & {
  rounds: number;
  learningRate: number;
  maxDepth: number;
  gamma: number;
};

interface BoostedNode extends Rows, Sums {
  depth: number;
  validation: Rows;
  /** Its number in a tree that is being kept. */
  kept: number;
}

interface BoostedTrees {
  outputs: OutputLayout;
  /** Each output's score before any tree. */
  starts: number[];
  trees: KeptTrees;
}

class Booster {
  private readonly fold: Fold;
  private readonly settings: BoostingSettings;
  private readonly outputs: Outputs;
  private readonly histograms: Histograms;
  /** The distance between two outputs' scores. The validation rows' follow the training rows'. */
  private readonly stride: number;
  /** The rows that carry weight, then the validation rows. */
  private readonly rootRows: Int32Array;
  private readonly weights: Float64Array;
  private readonly origins: Float64Array;
  private readonly starts: number[] = [];
  private writer: TreeWriter | undefined;
  private carrying = 0;
  private output = 0;

  constructor(fold: Fold, settings: BoostingSettings, probabilities: boolean) {
    const { train, validation } = fold;
    this.fold = fold;
    this.settings = settings;
    this.outputs = new Outputs(fold, probabilities);
    // Only the smaller child needs a histogram of its own, so each further one halves the rows.
    const held = Math.min(settings.maxDepth, 32 - Math.clz32(train.rows));
    const ranked = rankFold(fold);
    this.origins = ranked.origins;
    this.histograms = new Histograms(ranked, settings, { held, outputs: this.outputs.most });
    this.stride = roundUp(train.rows + validation.rows, 4);
    this.rootRows = new Int32Array(train.rows + validation.rows);
    this.weights = new Float64Array(train.rows);
  }

  fit(training: Training): Predictions {
    const { outputs, histograms, stride } = this;
    const { kernels, scores, predicted } = histograms.space;
    const { train, classCount } = this.fold;
    this.begin(training);
    for (let round = 0; round < this.settings.rounds; round++) {
      if (classCount > 0)
        kernels.toProbabilities(predicted.byteOffset, scores.byteOffset, stride, outputs.count);
      for (this.output = 0; this.output < outputs.count; this.output++) {
        const root = this.createRoot(classCount > 0 ? predicted : scores);
        histograms.fill(0, root);
        this.grow(root, 0);
      }
    }
    return outputs.predict(scores.subarray(train.rows), stride);
  }

  keep(training: Training): BoostedTrees {
    this.writer = new TreeWriter(this.origins);
    this.fit(training);
    return { outputs: this.outputs.layout, starts: this.starts, trees: this.writer.finish() };
  }

  /** Every row starts from the best constant scores. */
  private begin({ mask, weights: given }: Training): void {
    const { outputs, weights, rootRows, stride } = this;
    const { train, validation, classCount } = this.fold;
    const columns = new Int32Array(mask.length);
    if (given) weights.set(given);
    else weights.fill(1);
    outputs.choose(given);
    this.histograms.reset(columns.subarray(0, listKept(mask, columns)), given);
    this.carrying = listCarrying(given, rootRows.subarray(0, train.rows));
    for (let row = 0; row < validation.rows; row++) rootRows[this.carrying + row] = train.rows + row;
    for (let output = 0; output < outputs.count; output++) {
      const usual = mean(weights.map((weight, row) => weight * outputs.target(output, row))) / mean(weights);
      const odds = outputs.count === 1 ? usual / Math.max(1 - usual, LEAST_CURVATURE) : usual;
      this.starts[output] = classCount > 0 ? log(odds) : usual;
      this.histograms.space.scores.fill(this.starts[output], output * stride, (output + 1) * stride);
    }
  }

  private createRoot(predicted: Float32Array): BoostedNode {
    const { outputs, output, weights, carrying } = this;
    const { shares, lists } = this.histograms.space;
    const classifies = this.fold.classCount > 0;
    const first = output * this.stride;
    const factor = outputs.count > 1 ? 2 : 1;
    let hessian = 0;
    let gradient = 0;
    for (let row = 0; row < weights.length; row++) {
      const value = predicted[first + row];
      const curvature = classifies ? factor * value * (1 - value) + LEAST_CURVATURE : 1;
      shares[2 * row] = weights[row] * curvature;
      shares[2 * row + 1] = weights[row] * (value - outputs.target(output, row));
      hessian += shares[2 * row];
      gradient += shares[2 * row + 1];
    }
    lists.set(this.rootRows);
    const validation = { start: carrying, count: this.fold.validation.rows };
    return {
      start: 0,
      count: carrying,
      validation,
      depth: 0,
      hessian,
      gradient,
      kept: this.writer?.addRoot() ?? 0,
    };
  }

  /** The node's sums are in `histogram`, if it can be split. Later histograms are free. */
  private grow(node: BoostedNode, histogram: number): void {
    const { histograms } = this;
    const children = this.canSplit(node) ? this.split(node, histogram) : undefined;
    if (!children) {
      this.addLeaf(node);
      return;
    }
    const smaller = children[+(children[1].count < children[0].count)];
    const larger = children[+(smaller === children[0])];
    if (this.canSplit(smaller) || this.canSplit(larger)) histograms.fill(histogram + 1, smaller);
    if (this.canSplit(larger)) histograms.subtract(histogram, histogram + 1);
    this.grow(smaller, histogram + 1);
    this.grow(larger, histogram);
  }

  private canSplit({ depth, count, hessian }: BoostedNode): boolean {
    return depth < this.settings.maxDepth && count > 1 && hessian >= 2 * this.settings.minChildWeight;
  }

  private split(node: BoostedNode, histogram: number): BoostedNode[] | undefined {
    const { histograms } = this;
    const split = histograms.bestSplit(histogram, node);
    if (!split) return;
    const left = histograms.sumLeft(histogram, split, node);
    const right = { hessian: node.hessian - left.hessian, gradient: node.gradient - left.gradient };
    const gain = this.worthOf(left) + this.worthOf(right) - this.worthOf(node);
    if (!(gain > LEAST_GAIN) || gain < this.settings.gamma) return;
    const { start, count, validation } = node;
    const lefts = histograms.partition(node, split);
    const reachLeft = histograms.partition(validation, split);
    const depth = node.depth + 1;
    const kept = this.writer?.split(node.kept, split) ?? 0;
    return [
      {
        start,
        count: lefts,
        validation: { start: validation.start, count: reachLeft },
        depth,
        hessian: left.hessian,
        gradient: left.gradient,
        kept,
      },
      {
        start: start + lefts,
        count: count - lefts,
        validation: { start: validation.start + reachLeft, count: validation.count - reachLeft },
        depth,
        hessian: right.hessian,
        gradient: right.gradient,
        kept: kept + 1,
      },
    ];
  }

  private worthOf({ hessian, gradient }: Sums): number {
    return (gradient * gradient) / (hessian + this.settings.lambda);
  }

  private addLeaf(leaf: BoostedNode): void {
    const { learningRate, lambda, minChildWeight } = this.settings;
    // A root that is too light gives nothing, as in XGBoost. Other leaves were heavy enough to split off.
    if ((leaf.depth === 0 && leaf.hessian < minChildWeight) || leaf.hessian <= 0) return;
    const step = (-learningRate * leaf.gradient) / (leaf.hessian + lambda);
    this.writer?.addToLeaf(leaf.kept, this.output, step);
    this.addToScores(leaf, step);
    this.addToScores(leaf.validation, step);
  }

  private addToScores({ start, count }: Rows, step: number): void {
    const { scores, lists } = this.histograms.space;
    const first = this.output * this.stride;
    for (let at = start; at < start + count; at++) scores[first + lists[at]] += step;
  }
}

const keep: Keeping<BoostingSettings, BoostedTrees> = {
  fit(rows, { parameters }) {
    const [fold, training] = wholeFold(rows);
    return new Booster(fold, parameters, false).keep(training);
  },
  predictor({ outputs, starts, trees }) {
    const addLeaves = leafAdder(trees, starts);
    return (rows) => predictOutputs(outputs, addLeaves(rows), rows);
  },
};

export const gradientBoosting: Learner<BoostingSettings> = {
  problems: ["classification", "regression"],
  toleratesNoise: true,
  parameters: {
    rounds: { help: "Trees for each output", default: 100, min: 1, max: 100_000, integer: true },
    learningRate: { help: "Share of each tree's step that is taken", default: 0.3, min: 1e-9, max: 1 },
    maxDepth: { help: "Most splits from the root to a leaf", default: 6, min: 1, max: 64, integer: true },
    minChildWeight: { help: "Least sum of the loss's second derivative in a leaf", default: 1, min: 0 },
    lambda: { help: "Strength of the L2 penalty on leaves", default: 1, min: 0 },
    gamma: { help: "Least gain of a split", default: 0, min: 0 },
  },
  keep,
  prepare(fold, { parameters, probabilities }) {
    const model = new Booster(fold, parameters, probabilities);
    return (training) => model.fit(training);
  },
};
