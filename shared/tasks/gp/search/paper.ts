// Ben Hamida and Benjelloun (2021): one tree, which predicts its class where it is above 0.

import type { Computed, Method, MethodContext, Outcome } from "../../../core/methods/method.ts";
import { flipSign } from "../../../core/metrics/metric.ts";
import { metrics } from "../../../core/metrics/registry.ts";
import { prepareScorer } from "../../../core/metrics/scorers.ts";
import { gather } from "../../../core/numeric/arrays.ts";
import { originOf } from "../../../core/numeric/origin.ts";
import type { Evaluator } from "../../../core/programs/evaluator.ts";
import { Refinement } from "../../../core/programs/refine.ts";
import { regrow } from "../../../core/programs/space.ts";
import type { Tree } from "../../../core/programs/tree.ts";
import type { EvaluationSet } from "../../../core/programs/tree-search.ts";
import type { Objective } from "../../../core/search/evaluation.ts";
import type { Dataset } from "../../../core/table/dataset.ts";
import { answerOf, finalistsFor, type GpAnswer, lastValue } from "./answer.ts";
import { emptyFormulas, GpContext, type GpSettings } from "./context.ts";
import { type Formula, predictionsOf, scoresOf } from "./formula.ts";
import { countMisses, type Goal, goalOf } from "./goal.ts";
import { fitThresholds } from "./threshold.ts";

const FINALISTS = 100;
/** Stands for an error that overflowed: the tree ranks last, but has not failed. */
const GREATEST_LOSS = 1e100;

/** The loss of the tree that the evaluator ran last. */
type Loss = () => number;

function accuracyLoss({ answers, weights }: Goal, evaluator: Evaluator): Loss {
  let rightIfNoneChosen = 0;
  for (let at = 0; at < answers.length; at++) {
    evaluator.room.targets[at] = answers[at] ? weights[at] : -weights[at];
    if (!answers[at]) rightIfNoneChosen += weights[at];
  }
  return () => -(rightIfNoneChosen + evaluator.sumWhereTrue()) / answers.length;
}

function squaredLoss({ answers, weights }: Goal, evaluator: Evaluator): Loss {
  evaluator.room.targets.set(answers);
  evaluator.room.weights.set(weights);
  return () => {
    evaluator.subtractTargets();
    return Math.min(evaluator.moments(0).squares / answers.length, GREATEST_LOSS);
  };
}

/** The metrics that the evaluator's kernels can compute, which is quicker. */
const KERNEL_LOSSES: Record<string, typeof accuracyLoss> = {
  accuracy: accuracyLoss,
  mse: squaredLoss,
  rmse(goal, evaluator) {
    const squared = squaredLoss(goal, evaluator);
    return () => Math.sqrt(squared());
  },
};

function metricLoss(
  { dataset, settings }: MethodContext,
  { classifying, answers, weights }: Goal,
  evaluator: Evaluator,
): Loss {
  const metric = metrics[settings.metric];
  const score = prepareScorer(settings, {
    values: answers,
    classCount: classifying ? 2 : 0,
    positive: 1,
    weights: dataset.weights && weights,
  });
  const formulas = [{ label: classifying ? 1 : undefined, intercept: 0, terms: [], threshold: 0 }];
  const scores = new Float64Array(answers.length);
  return () => {
    scores.set(evaluator.values);
    return flipSign(metric, score(predictionsOf(formulas, [scores], metric.needsProbabilities)));
  };
}

/** A tree computes in 32-bit floats, so it predicts a large target's distance from an origin. */
function startingFormulas({ target, labelled }: Dataset): Formula[] {
  const intercept = target.problem === "regression" ? originOf(gather(target.values, labelled)) : 0;
  return emptyFormulas(target).map((formula) => ({ ...formula, intercept }));
}

function objectiveOf(
  context: MethodContext<GpSettings>,
  formula: Formula,
  set: EvaluationSet,
): Objective<Tree> {
  const { dataset, settings } = context;
  const { evaluator, rows, misses } = set;
  const goal = goalOf(dataset, formula, rows);
  if (formula.intercept !== 0) goal.answers = goal.answers.map((answer) => answer - formula.intercept);
  const loss = KERNEL_LOSSES[settings.metric]?.(goal, evaluator) ?? metricLoss(context, goal, evaluator);
  return (tree) => {
    const values = evaluator.run(tree);
    if (misses) countMisses(goal, values, misses);
    return loss();
  };
}

function chooseWinners(gp: GpContext, searches: Outcome[]): Computed {
  let evaluations = 0;
  const formulas = startingFormulas(gp.context.dataset).map((formula, index, all) => {
    const finalists = finalistsFor(index, all.length, searches);
    const set = gp.evaluationSet(gp.context.dataset.labelled, finalists);
    const winner = new Refinement(finalists, objectiveOf(gp.context, formula, set));
    evaluations += winner.simplify(set.evaluator).evaluations;
    const found = { ...formula, terms: [{ weight: 1, tree: winner.tree }] };
    if (gp.context.settings.threshold === undefined) return found;
    return fitThresholds(gp.context, [found], [scoresOf(found, set.evaluator)])[0];
  });
  return { evaluations, value: answerOf(gp, formulas) };
}

export const paperMethod: Method<GpSettings, GpAnswer> = {
  stages: ({ runs, evaluations }) => [
    { name: "search", units: runs, evaluations },
    { name: "winner", units: 1, evaluations: runs * FINALISTS },
  ],
  start(context) {
    const gp = new GpContext(context);
    const formulas = startingFormulas(context.dataset);
    return {
      unit(stage, run, [searches]) {
        if (stage > 0) return { compute: () => chooseWinners(gp, searches) };
        return gp.searchUnit({
          path: [run],
          mutations: [regrow],
          finalists: FINALISTS,
          objectiveOn: (set) => objectiveOf(context, formulas[run % formulas.length], set),
        });
      },
      conclude: lastValue,
    };
  },
};
