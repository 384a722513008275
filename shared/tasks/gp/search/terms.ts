// A formula is built a term at a time. Each round evolves trees against what the formula still gets wrong.

import { lazily } from "../../../core/lazily.ts";
import type { MethodContext } from "../../../core/methods/method.ts";
import { type Computed, type Method, type Outcome, streamOf } from "../../../core/methods/method.ts";
import { computedBy } from "../../../core/methods/units.ts";
import { range, sum } from "../../../core/numeric/arrays.ts";
import { log } from "../../../core/numeric/portable-math.ts";
import { Refinement } from "../../../core/programs/refine.ts";
import { nudge, regrow, shrink, wrap } from "../../../core/programs/space.ts";
import { OPERATOR_NAMES, sizeOf, type Tree } from "../../../core/programs/tree.ts";
import type { EvaluationSet } from "../../../core/programs/tree-search.ts";
import { ActiveSample } from "../../../core/samplers/active-sample.ts";
import { NO_SAMPLING } from "../../../core/samplers/stacks.ts";
import type { Objective } from "../../../core/search/evaluation.ts";
import { classSizes } from "../../../core/table/dataset.ts";
import { answerOf, finalistsFor, type GpAnswer, lastValue, treesOf } from "./answer.ts";
import { emptyFormulas, GpContext, type GpSettings } from "./context.ts";
import { type Formula, scoresOf } from "./formula.ts";
import { type Goal, goalOf } from "./goal.ts";
import { termObjective } from "./term-loss.ts";
import { fitThresholds } from "./threshold.ts";
import { type FittedFormula, fitWeights, shortened } from "./weights.ts";

const FINALISTS = 24;
const MUTATIONS = [regrow, wrap, shrink, nudge, nudge];
/** About how many trees a round scores outside its searches, for each run. */
const REFINING_EVALUATIONS = 100;

/** Under sampling, rounds are judged on at most so many rows. Only the finished formulas are fitted to all. */
export const MOST_SCORING_ROWS = 50_000;

export function scoresOnSample({ dataset, settings }: MethodContext<GpSettings>): boolean {
  return settings.sampling !== NO_SAMPLING && dataset.labelled.length > MOST_SCORING_ROWS;
}

class TermBuilder extends GpContext {
  private readonly scoringRows = lazily(() => {
    const { context } = this;
    if (!scoresOnSample(context)) return context.dataset.labelled;
    const level = { sampler: "sbs", size: MOST_SCORING_ROWS, period: 1 } as const;
    return new ActiveSample([level], this.pool, streamOf(context, "judging")).sample.rows;
  });

  /** The deviance that a node must save. The more there were to choose from, the more one saves by luck. */
  private nodeDeviance(): number {
    return log(this.inputs().length + OPERATOR_NAMES.length);
  }

  /** A balanced sample stands for the table only if each class weighs what it does there. */
  private goalOn(formula: Formula, rows: Int32Array): Goal {
    const { dataset } = this.context;
    const goal = goalOf(dataset, formula, rows);
    if (!goal.classifying || rows === dataset.labelled) return goal;
    const inTable = this.pool().map((own) => own.length);
    const inSample = classSizes(dataset.target, rows);
    const scale = rows.length / sum(inTable);
    for (let at = 0; at < rows.length; at++) {
      const label = dataset.target.values[rows[at]];
      goal.weights[at] *= (scale * inTable[label]) / inSample[label];
    }
    return goal;
  }

  objectiveOn(formula: Formula, set: EvaluationSet): Objective<Tree> {
    const nodePrice = this.nodeDeviance() / this.scoringRows().length;
    return termObjective(formula, this.goalOn(formula, set.rows), set, nodePrice);
  }

  /** Formulas with an intercept alone. */
  begin(): Computed<FittedFormula[]> {
    const { evaluator, rows } = this.evaluationSet(this.scoringRows(), []);
    const value = emptyFormulas(this.context.dataset.target).map((formula) =>
      fitWeights(formula, this.goalOn(formula, rows), evaluator),
    );
    return { evaluations: 0, value };
  }

  /** Each formula takes the best of its finalists, if that saves more deviance than its nodes cost. */
  extend(before: FittedFormula[], searches: Outcome[]): Computed<FittedFormula[]> {
    let evaluations = 0;
    const value = before.map((fitted, index) => {
      const { formula } = fitted;
      const finalists = finalistsFor(index, before.length, searches);
      const set = this.evaluationSet(this.scoringRows(), [...finalists, ...treesOf([formula])]);
      const { evaluator, rows } = set;
      const best = new Refinement(finalists, this.objectiveOn(formula, set));
      const { tree } = best.simplify(evaluator).tuneConstants().simplify(evaluator).roundConstants();
      evaluations += best.evaluations;
      const longer = { ...formula, terms: [...formula.terms, { weight: 0, tree }] };
      const refitted = fitWeights(longer, this.goalOn(formula, rows), evaluator);
      const price = this.nodeDeviance() * sizeOf(tree);
      return refitted.deviance + price < fitted.deviance ? refitted : fitted;
    });
    return { evaluations, value };
  }

  finish(fitted: FittedFormula[]): Computed {
    const { labelled } = this.context.dataset;
    const { evaluator } = this.evaluationSet(labelled, treesOf(fitted.map(({ formula }) => formula)));
    const formulas = fitted.map(({ formula }) => {
      const goal = this.goalOn(formula, labelled);
      const final = scoresOnSample(this.context) ? fitWeights(formula, goal, evaluator).formula : formula;
      return shortened(final, goal, evaluator);
    });
    const scores = formulas.map((formula) => scoresOf(formula, evaluator));
    return { evaluations: 0, value: answerOf(this, fitThresholds(this.context, formulas, scores)) };
  }
}

export const termsMethod: Method<GpSettings, GpAnswer> = {
  stages: ({ terms, runs, evaluations }) => [
    { name: "intercept", units: 1, evaluations: 1 },
    ...Array.from(range(terms)).flatMap((round) => [
      { name: `term ${round + 1}`, units: runs, evaluations, metric: "r2" },
      { name: `weights ${round + 1}`, units: 1, evaluations: runs * REFINING_EVALUATIONS },
    ]),
    { name: "threshold", units: 1, evaluations: REFINING_EVALUATIONS },
  ],
  start(context) {
    const builder = new TermBuilder(context);
    return {
      unit(stage, run, earlier) {
        if (stage === 0) return { compute: () => builder.begin() };
        const searching = stage % 2 === 1;
        const fitted = computedBy<FittedFormula[]>(earlier[stage - (searching ? 1 : 2)][0]);
        if (stage > 2 * context.settings.terms) return { compute: () => builder.finish(fitted) };
        if (!searching) return { compute: () => builder.extend(fitted, earlier[stage - 1]) };
        return builder.searchUnit({
          path: [stage, run],
          mutations: MUTATIONS,
          finalists: FINALISTS,
          objectiveOn: (set) => builder.objectiveOn(fitted[run % fitted.length].formula, set),
        });
      },
      conclude: lastValue,
    };
  },
};
