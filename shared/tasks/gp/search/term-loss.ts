import type { Evaluator } from "../../../core/programs/evaluator.ts";
import { LinearGain } from "../../../core/programs/linear-gain.ts";
import { sizeOf, type Tree } from "../../../core/programs/tree.ts";
import type { EvaluationSet } from "../../../core/programs/tree-search.ts";
import type { Objective } from "../../../core/search/evaluation.ts";
import { type Formula, probabilityOf, scoresOf } from "./formula.ts";
import { countMisses, type Goal } from "./goal.ts";

/** Without a floor, the term that singles out one confidently missed row would always win. */
const LEAST_CURVATURE = 0.02;
/** A tree's gain is divided by 1 + this × its size. Unlike `nodePrice`, this penalty does not fade with more rows. */
const NODE_SHARE = 0.1;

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

/**
 * Scores a tree as the formula's next term. The loss is minus the share of the residuals that it would explain,
 * after a discount for size and `nodePrice` for each node.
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
  const model = new LinearGain(evaluator, totalWeight);
  for (const { tree } of formula.terms) model.add(tree);
  const stepped = new Float64Array(misses?.length ?? 0);
  return (tree) => {
    const term = model.of(tree);
    if (misses) {
      const [slope, mean] = term ? [scale * term.slope, term.mean] : [0, 0];
      const { values } = evaluator;
      for (let at = 0; at < stepped.length; at++)
        stepped[at] = scores[at] + shift + slope * (values[at] - mean);
      countMisses(goal, stepped, misses);
    }
    const size = sizeOf(tree);
    if (!term) return size * nodePrice;
    return size * nodePrice - term.gain / (1 + NODE_SHARE * size);
  };
}
