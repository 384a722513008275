import type { Objective } from "../../../core/search/evaluation.ts";
import { Basis } from "./basis.ts";
import type { EvaluationSet } from "./context.ts";
import type { Evaluator } from "./evaluator.ts";
import { type Formula, probabilityOf, scoresOf } from "./formula.ts";
import { countMisses, type Goal } from "./goal.ts";
import { sizeOf, type Tree } from "./tree.ts";

/** Without a floor, the term that singles out one confidently missed row would always win. */
const LEAST_CURVATURE = 0.02;
/** A tree's merit is divided by 1 and so much for each node, however many rows vouch for it. */
const NODE_SHARE = 0.1;
/** A tree whose spread is less than this share of its squares is a constant, but for rounding. */
const LEAST_SPREAD = 1e-4;
/** Added to the share of a tree that is new. It keeps out near copies of a term, whose weights would cancel. */
const COPY_DAMPING = 0.01;

/** The residuals' weighted mean, and the size that they were divided by. */
interface Residuals {
  shift: number;
  scale: number;
  totalWeight: number;
}

/** Sets the evaluator's weights and targets for a Newton step from these scores. */
function loadResiduals(
  { classifying, answers, weights }: Goal,
  scores: Float64Array,
  evaluator: Evaluator,
): Residuals {
  const { weights: curvatures, targets } = evaluator.room;
  const errors = new Float64Array(scores.length);
  let totalWeight = 0;
  let totalError = 0;
  for (let at = 0; at < scores.length; at++) {
    const fitted = classifying ? probabilityOf(scores[at]) : scores[at];
    curvatures[at] = weights[at] * (classifying ? Math.max(fitted * (1 - fitted), LEAST_CURVATURE) : 1);
    errors[at] = weights[at] * (answers[at] - fitted);
    totalWeight += curvatures[at];
    totalError += errors[at];
  }
  const shift = totalError / totalWeight;
  let squares = 0;
  for (let at = 0; at < scores.length; at++) {
    errors[at] -= shift * curvatures[at];
    if (curvatures[at] > 0) squares += (errors[at] * errors[at]) / curvatures[at];
  }
  const scale = Math.sqrt(squares) || 1;
  for (let at = 0; at < scores.length; at++) targets[at] = errors[at] / scale;
  return { shift, scale, totalWeight };
}

/** A tree's weighted mean, its squares about that, and its products with the residuals; nothing for a constant. */
function measure(tree: Tree, evaluator: Evaluator, totalWeight: number) {
  const { centre, sum, squares, products } = evaluator.moments(evaluator.run(tree)[0]);
  const spread = squares - (sum * sum) / totalWeight;
  const varies = spread > LEAST_SPREAD * squares && squares < Infinity;
  return varies ? { mean: centre + sum / totalWeight, spread, products } : undefined;
}

/**
 * Scores a tree as the formula's next term, by the share of the residuals that it would explain once all
 * the weights were fitted again. A few sums give that, with no fit. The loss is minus that share, after a
 * discount for size and `nodePrice` for each node.
 */
export function termObjective(
  formula: Formula,
  goal: Goal,
  set: EvaluationSet,
  nodePrice: number,
): Objective<Tree> {
  const { evaluator, misses } = set;
  const scores = scoresOf(formula, evaluator);
  const { shift, scale, totalWeight } = loadResiduals(goal, scores, evaluator);
  const basis = new Basis(evaluator);
  for (const { tree } of formula.terms) {
    const term = measure(tree, evaluator, totalWeight);
    if (term) basis.add(term.mean, term.spread);
  }
  const stepped = new Float64Array(misses?.length ?? 0);
  return (tree) => {
    const term = measure(tree, evaluator, totalWeight);
    if (misses) {
      const [slope, mean] = term ? [(scale * term.products) / term.spread, term.mean] : [0, 0];
      const { values } = evaluator;
      for (let at = 0; at < stepped.length; at++)
        stepped[at] = scores[at] + shift + slope * (values[at] - mean);
      countMisses(goal, stepped, misses);
    }
    const size = sizeOf(tree);
    if (!term) return size * nodePrice;
    const own = Math.max(0, term.spread - basis.covered()) + COPY_DAMPING * term.spread;
    return size * nodePrice - (term.products * term.products) / own / (1 + NODE_SHARE * size);
  };
}
