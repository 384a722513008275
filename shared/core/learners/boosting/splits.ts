// A node's best split, from its histogram: Chen and Guestrin, XGBoost (2016), equation 7. Levels are ordered by their
// mean gradient and cut like numbers, after Fisher (1958), with LightGBM's guards against small groups.

import type { Histograms, LevelRange, Sums } from "./histograms.ts";
import type { BoostingSettings } from "./settings.ts";

/** Past this, a penalty forbids every split, and its square would not fit a 32-bit float. */
const GREATEST_PENALTY = 1e15;
/** A side with less of the hessian would be lost to rounding. */
const LEAST_SHARE = 1 / (1 << 22);
/** XGBoost's limit. */
const LEAST_GAIN = 1e-6;

export interface Node extends Sums {
  count: number;
}

/** Its sums are those of the rows that go right. */
export interface Split extends Sums {
  binned: number;
  gain: number;
  /** Values below this go left. */
  cut: number;
  /** In place of a cut: the levels that go right. */
  levels: number[] | undefined;
  /** The L2 penalty of its two leaves. */
  lambda: number;
}

export class Splitter {
  private readonly histograms: Histograms;
  private readonly settings: BoostingSettings;
  /** The settings, in the units of the tree's shares. */
  lambda = 0;
  minChildWeight = 0;
  private alpha = 0;
  private leastGain = 0;
  private hessianUnit = 1;
  private gradientUnit = 1;
  /** A listed row stands for this many, where rows are copied. */
  private copies = 1;
  private allowed: Uint8Array | undefined;
  private readonly keys: Float64Array;
  private readonly order: Int32Array;

  constructor(histograms: Histograms, settings: BoostingSettings) {
    this.histograms = histograms;
    this.settings = settings;
    this.keys = new Float64Array(histograms.space.sides.length);
    this.order = new Int32Array(this.keys.length);
  }

  /** Follows each writing of the shares. Targets were divided by `scale`. */
  begin(scale: number, copies: number): void {
    const { lambda, alpha, gamma, minChildWeight, asXgboost } = this.settings;
    const { units } = this.histograms.space;
    this.hessianUnit = units[0];
    this.gradientUnit = units[1] * scale;
    this.copies = copies;
    this.allowed = undefined;
    this.lambda = Math.min(GREATEST_PENALTY, lambda / this.hessianUnit);
    this.alpha = Math.min(GREATEST_PENALTY, alpha / this.gradientUnit);
    this.minChildWeight = minChildWeight / this.hessianUnit;
    const gainUnit = (this.gradientUnit / this.hessianUnit) * this.gradientUnit;
    this.leastGain = Math.max(gamma, asXgboost ? LEAST_GAIN * Math.min(1, scale * scale) : 0) / gainUnit;
  }

  /** Newton's step for a leaf, in the target's units. */
  stepOf({ hessian, gradient }: Sums, lambda: number): number {
    const size = (this.shrunk(gradient) / (hessian + lambda)) * (this.gradientUnit / this.hessianUnit);
    return -Math.sign(gradient) * Math.min(size, this.settings.maxStep || Infinity);
  }

  canSplit(node: Node): boolean {
    return node.count > 1 && node.hessian >= 2 * this.leastOf(node);
  }

  /** `allowed` has a flag for each of the fold's columns. */
  best(histogram: number, node: Node, allowed: Uint8Array): Split | undefined {
    const { columns, categories } = this.histograms;
    let best = this.bestCut(histogram, node, allowed);
    for (const category of categories) {
      if (allowed[columns[category.binned].column])
        best = this.bestLevels(histogram, node, category, best?.gain ?? 0) ?? best;
    }
    return best && best.gain > 0 && best.gain >= this.leastGain ? best : undefined;
  }

  private shrunk(gradient: number): number {
    return Math.max(0, Math.abs(gradient) - this.alpha);
  }

  private worthOf(hessian: number, gradient: number, lambda: number): number {
    const size = this.shrunk(gradient);
    return (size * size) / (hessian + lambda);
  }

  private worthOfSides(node: Sums, hessian: number, gradient: number, lambda: number): number {
    return (
      this.worthOf(hessian, gradient, lambda) +
      this.worthOf(node.hessian - hessian, node.gradient - gradient, lambda)
    );
  }

  /** As in LightGBM, rows are not counted, but estimated from their share of the node's hessian. */
  private hessianOf(rows: number, { hessian, count }: Node): number {
    return Math.max(1, Math.ceil(((rows - 0.5) * hessian) / (count * this.copies)));
  }

  private leastOf(node: Node): number {
    return Math.max(
      Math.ceil(Math.max(this.minChildWeight, LEAST_SHARE * node.hessian)),
      this.hessianOf(this.settings.minLeafRows, node),
    );
  }

  private bestCut(histogram: number, node: Node, allowed: Uint8Array): Split | undefined {
    const { histograms, lambda } = this;
    const { columns, space } = histograms;
    const { bins, total } = space;
    if (allowed !== this.allowed) space.allowed.set(allowed);
    this.allowed = allowed;
    const found = histograms.bestCut(histogram, node, {
      lambda,
      alpha: this.alpha,
      least: this.leastOf(node),
    });
    if (!found) return undefined;
    const { binned, start, length, rising } = found.run;
    const first = histograms.startOf(histogram) + 2 * start;
    const hessian = total[0];
    const gradient = total[1];
    let { step } = found;
    // Empty bins give equal splits, of which XGBoost takes the lowest and LightGBM the highest.
    const takesLast = rising !== this.settings.asXgboost;
    while (
      takesLast &&
      step + 1 < length &&
      bins[first + 8 * step + 8] === 0 &&
      bins[first + 8 * step + 9] === 0
    )
      step++;
    const cuts = columns[binned].cuts as Float32Array;
    return {
      hessian: rising ? node.hessian - hessian : hessian,
      gradient: rising ? node.gradient - gradient : gradient,
      binned,
      gain:
        this.worthOfSides(node, hessian, gradient, lambda) -
        this.worthOf(node.hessian, node.gradient, lambda),
      cut: cuts[rising ? step : cuts.length - 1 - step],
      levels: undefined,
      lambda,
    };
  }

  /** Lists the levels with enough rows in `order`, by their smoothed mean gradient, and returns their count. */
  private orderLevels(first: number, length: number, least: number, sorts: boolean): number {
    const { keys, order, settings } = this;
    const { bins } = this.histograms.space;
    const prior = settings.asXgboost ? this.lambda : settings.levelSmoothing / this.hessianUnit;
    let count = 0;
    for (let level = 1; level < length; level++) if (bins[first + 2 * level] >= least) order[count++] = level;
    if (!sorts) return count;
    // Shell's sort, since most lists are short and a comparator would cost more than the rest.
    for (let at = 0; at < count; at++)
      keys[at] = bins[first + 2 * order[at] + 1] / (bins[first + 2 * order[at]] + prior);
    let gap = 1;
    while (9 * gap < count) gap = 3 * gap + 1;
    for (; gap > 0; gap = (gap - 1) / 3) {
      for (let at = gap; at < count; at++) {
        const key = keys[at];
        const level = order[at];
        let place = at;
        for (; place >= gap && keys[place - gap] > key; place -= gap) {
          keys[place] = keys[place - gap];
          order[place] = order[place - gap];
        }
        keys[place] = key;
        order[place] = level;
      }
    }
    return count;
  }

  /** The best split of a category, if it gains more than `bar`. */
  private bestLevels(
    histogram: number,
    node: Node,
    { binned, start, length }: LevelRange,
    bar: number,
  ): Split | undefined {
    const { settings, order } = this;
    const { bins } = this.histograms.space;
    const first = this.histograms.startOf(histogram) + 2 * start;
    const single = length <= settings.oneHotLevels;
    const least = this.leastOf(node);
    const leastGroup = single ? 1 : this.hessianOf(settings.minGroupRows, node);
    const leastRest = Math.max(least, leastGroup);
    if (node.hessian < 2 * leastRest) return undefined;
    const count = this.orderLevels(
      first,
      length,
      single ? least : this.hessianOf(settings.levelSmoothing, node),
      !single,
    );
    const lambda = single ? this.lambda : this.lambda + settings.levelLambda / this.hessianUnit;
    const most = single
      ? 1
      : Math.min(settings.mostSplitLevels, settings.asXgboost ? count : (count + 1) >> 1);
    let best: Split | undefined;
    const unsplit = this.worthOf(node.hessian, node.gradient, this.lambda);
    let bestFrom = 0;
    let bestSize = 0;
    let bestGain = bar;
    // Each pass takes levels from one end of the order; or, for a category of few levels, just one.
    for (let pass = 0; pass < (single ? count : 2); pass++) {
      const backwards = !single && pass === 1;
      let hessian = 0;
      let gradient = 0;
      let passed = 0;
      for (let size = 1; size <= most; size++) {
        const place = backwards ? count - size : pass + size - 1;
        hessian += bins[first + 2 * order[place]];
        gradient += bins[first + 2 * order[place] + 1];
        if (node.hessian - hessian < leastRest) break;
        if (hessian < least || hessian - passed < leastGroup) continue;
        passed = hessian;
        const gain = this.worthOfSides(node, hessian, gradient, lambda) - unsplit;
        if (gain <= bestGain) continue;
        best ??= { hessian, gradient, binned, gain, cut: 0, levels: undefined, lambda };
        best.hessian = hessian;
        best.gradient = gradient;
        best.gain = bestGain = gain;
        bestFrom = backwards ? place : pass;
        bestSize = size;
      }
    }
    if (best) best.levels = Array.from(order.subarray(bestFrom, bestFrom + bestSize));
    return best;
  }
}
