// Grows one tree. In a search, the rows that it is not fitted on go down with the others, and it is not stored.

import { range, sum } from "../../numeric/arrays.ts";
import type { Random } from "../../numeric/random.ts";
import type { TreeWriter } from "../trees/kept-trees.ts";
import type { Histograms } from "./histograms.ts";
import type { BoostingSettings } from "./settings.ts";
import type { Node, Split } from "./splits.ts";
import { Splitter } from "./splits.ts";

interface Leaf extends Node {
  /** Its fitted rows and its other rows are two stretches of the lists. */
  start: number;
  otherStart: number;
  otherCount: number;
  depth: number;
  lambda: number;
  /** Its number in a tree that is being kept. */
  kept: number;
  /** -1 if it holds none. */
  histogram: number;
  split: Split | undefined;
}

/** What a tree is fitted to. The lists hold the fitted rows, and then the others. */
export interface Planting {
  maxLeaves: number;
  output: number;
  fitted: number;
  others: number;
  mask: Uint8Array;
  random: Random;
  /** What the targets were divided by. */
  scale: number;
  /** A fitted row stands for this many, on average. */
  copies: number;
  writer: TreeWriter | undefined;
}

/** Splitting the smaller child first halves the rows with each further histogram. */
export function histogramsWanted(maxLeaves: number, rows: number): number {
  return 2 + (maxLeaves > 0 ? Math.min(maxLeaves, rows) : 32 - Math.clz32(rows));
}

function drawColumns(from: Uint8Array, share: number, random: Random): Uint8Array {
  if (share >= 1) return from;
  const drawn = new Uint8Array(from.length);
  let left = sum(from);
  let wanted = Math.max(1, Math.round(share * left));
  for (let column = 0; column < from.length; column++) {
    if (from[column] === 0 || random() * left-- >= wanted) continue;
    drawn[column] = 1;
    wanted--;
  }
  return drawn;
}

export class Grower {
  private readonly histograms: Histograms;
  private readonly settings: BoostingSettings;
  private readonly splitter: Splitter;
  private readonly free: number[];
  private open: Leaf[] = [];
  private planting!: Planting;
  private treeColumns!: Uint8Array;
  private depthColumns: Uint8Array[] = [];

  constructor(histograms: Histograms, settings: BoostingSettings) {
    this.histograms = histograms;
    this.settings = settings;
    this.splitter = new Splitter(histograms, settings);
    this.free = Array.from(range(histograms.held));
  }

  /** The shares must have been written. It adds the tree to every listed row's score. */
  grow(planting: Planting): void {
    const { kernels, total, shares, lists } = this.histograms.space;
    const { maxLeaves, fitted, others, mask, random, scale, copies, writer } = planting;
    const { columnShare } = this.settings;
    this.planting = planting;
    this.treeColumns = drawColumns(mask, columnShare, random);
    this.depthColumns = [];
    this.splitter.begin(scale, copies);
    kernels.sumShares(total.byteOffset, shares.byteOffset, lists.byteOffset, fitted);
    const root: Leaf = {
      hessian: total[0],
      gradient: total[1],
      count: fitted,
      start: 0,
      otherStart: fitted,
      otherCount: others,
      depth: 0,
      lambda: this.splitter.lambda,
      kept: writer?.addRoot() ?? 0,
      histogram: -1,
      split: undefined,
    };
    // A root that is too light gives nothing, as in XGBoost. Other leaves were heavy enough to split off.
    if (root.hessian <= 0 || root.hessian < this.splitter.minChildWeight) return;
    this.consider(root, maxLeaves !== 1 && this.canSplit(root));
    for (let leaves = 1; this.open.length > 0 && leaves !== maxLeaves; leaves++)
      this.split(this.takeNext(), leaves + 1 === maxLeaves);
    for (const leaf of this.open) this.close(leaf);
    this.open = [];
  }

  private canSplit(leaf: Leaf): boolean {
    const { maxDepth } = this.settings;
    return (maxDepth <= 0 || leaf.depth < maxDepth) && this.splitter.canSplit(leaf);
  }

  /** With no limit on leaves, the order changes nothing. */
  private takeNext(): Leaf {
    const { open, settings } = this;
    if (settings.maxLeaves === 0) return open.pop() as Leaf;
    let next = 0;
    if (settings.growth === "lossguide") {
      for (let at = 1; at < open.length; at++)
        if ((open[at].split as Split).gain > (open[next].split as Split).gain) next = at;
    }
    const leaf = open[next];
    for (let at = next + 1; at < open.length; at++) open[at - 1] = open[at];
    open.pop();
    return leaf;
  }

  private fill(leaf: Leaf, parent = -1): void {
    // Sums are exact, so a waiting leaf can give its histogram up, and its children get the same from their rows.
    if (this.free.length === 0) this.release(this.open.find(({ histogram }) => histogram >= 0) as Leaf);
    leaf.histogram = this.free.pop() as number;
    this.histograms.fill(leaf.histogram, leaf, parent);
  }

  private release(leaf: Leaf): void {
    if (leaf.histogram >= 0) this.free.push(leaf.histogram);
    leaf.histogram = -1;
  }

  /** The leaf waits with its best split, or is closed if it has none. */
  private consider(leaf: Leaf, splittable: boolean): void {
    if (splittable) {
      const { random } = this.planting;
      const { depthColumnShare, nodeColumnShare } = this.settings;
      if (leaf.histogram < 0) this.fill(leaf);
      this.depthColumns[leaf.depth] ??= drawColumns(this.treeColumns, depthColumnShare, random);
      const allowed = drawColumns(this.depthColumns[leaf.depth], nodeColumnShare, random);
      leaf.split = this.splitter.best(leaf.histogram, leaf, allowed);
    }
    if (leaf.split) this.open.push(leaf);
    else this.close(leaf);
  }

  private split(parent: Leaf, isLast: boolean): void {
    const [left, right] = this.childrenOf(parent, parent.split as Split);
    const smaller = right.count < left.count ? right : left;
    const larger = smaller === left ? right : left;
    const splitsLarger = !isLast && this.canSplit(larger);
    if (splitsLarger && parent.histogram >= 0) {
      this.fill(smaller, parent.histogram);
      this.histograms.subtract(parent.histogram, smaller.histogram);
      larger.histogram = parent.histogram;
    } else this.release(parent);
    this.consider(larger, splitsLarger);
    this.consider(smaller, !isLast && this.canSplit(smaller));
  }

  private childrenOf(parent: Leaf, split: Split): [Leaf, Leaf] {
    const { start, count, otherStart, otherCount } = parent;
    const { hessian, gradient, lambda, cut, levels } = split;
    const { column, blanksRight } = this.histograms.columns[split.binned];
    const lefts = this.partition(start, count, split);
    const otherLefts = this.partition(otherStart, otherCount, split);
    const depth = parent.depth + 1;
    const kept = this.planting.writer?.split(parent.kept, { column, cut, blanksRight, levels }) ?? 0;
    return [
      {
        hessian: parent.hessian - hessian,
        gradient: parent.gradient - gradient,
        count: lefts,
        start,
        otherStart,
        otherCount: otherLefts,
        depth,
        lambda,
        kept,
        histogram: -1,
        split: undefined,
      },
      {
        hessian,
        gradient,
        count: count - lefts,
        start: start + lefts,
        otherStart: otherStart + otherLefts,
        otherCount: otherCount - otherLefts,
        depth,
        lambda,
        kept: kept + 1,
        histogram: -1,
        split: undefined,
      },
    ];
  }

  /** Puts the rows that go left first, and returns their count. */
  private partition(start: number, count: number, { binned, cut, levels }: Split): number {
    const { kernels, lists, values, scratch, sides } = this.histograms.space;
    const rows = lists.byteOffset + 4 * start;
    const column = values.byteOffset + 4 * binned * this.histograms.height;
    if (!levels) return kernels.partition(rows, count, column, cut, rows, scratch.byteOffset);
    for (const level of levels) sides[level] = 1;
    const lefts = kernels.partitionByLevel(rows, count, column, sides.byteOffset, scratch.byteOffset);
    for (const level of levels) sides[level] = 0;
    return lefts;
  }

  private close(leaf: Leaf): void {
    const { kernels, scores, lists } = this.histograms.space;
    const { output, scale, writer } = this.planting;
    const step = this.settings.learningRate * this.splitter.stepOf(leaf, leaf.lambda);
    const own = scores.byteOffset + 4 * output * this.histograms.height;
    this.release(leaf);
    writer?.addToLeaf(leaf.kept, output, step);
    kernels.addToRows(own, lists.byteOffset + 4 * leaf.start, leaf.count, step / scale);
    kernels.addToRows(own, lists.byteOffset + 4 * leaf.otherStart, leaf.otherCount, step / scale);
  }
}
