import { Basis } from "./basis.ts";
import type { Evaluator } from "./evaluator.ts";
import type { Tree } from "./tree.ts";

/** A tree whose spread is less than this share of its squares is a constant, but for rounding. */
const LEAST_SPREAD = 1e-4;

/** Added to the share of a tree that is new. It keeps out near copies of a term, whose weights would cancel. */
const COPY_DAMPING = 0.01;

/** A tree's weighted mean, its centred sum of squares and its products with the residuals. Absent for a constant. */
function measure(tree: Tree, evaluator: Evaluator, totalWeight: number) {
  const { centre, sum, squares, products } = evaluator.moments(evaluator.run(tree)[0]);
  const spread = squares - (sum * sum) / totalWeight;
  const varies = spread > LEAST_SPREAD * squares && squares < Infinity;
  return varies ? { mean: centre + sum / totalWeight, spread, products } : undefined;
}

/**
 * What a tree would add to a linear model once all its weights were fitted again. A few sums give that, with no fit.
 * The evaluator's `weights` must hold the loss's curvatures, and its `targets` the residuals.
 */
export class LinearGain {
  private readonly evaluator: Evaluator;
  private readonly totalWeight: number;
  private readonly basis: Basis;

  constructor(evaluator: Evaluator, totalWeight: number) {
    this.evaluator = evaluator;
    this.totalWeight = totalWeight;
    this.basis = new Basis(evaluator);
  }

  /** The tree becomes one of the model's terms. */
  add(tree: Tree): void {
    const term = measure(tree, this.evaluator, this.totalWeight);
    if (term) this.basis.add(term.mean, term.spread);
  }

  /** `gain` is the fall in the weighted squared residuals, and `slope` that of the tree alone. Absent for a constant. */
  of(tree: Tree): { gain: number; mean: number; slope: number } | undefined {
    const term = measure(tree, this.evaluator, this.totalWeight);
    if (!term) return undefined;
    const { mean, spread, products } = term;
    const own = Math.max(0, spread - this.basis.covered()) + COPY_DAMPING * spread;
    return { gain: (products * products) / own, mean, slope: products / spread };
  }
}
