// A formula is built a term at a time. Each round evolves trees against what the formula still gets wrong.

import { lazily } from "../../../core/lazily.ts";
import {
  type Computed,
  type Method,
  type MethodContext,
  type Outcome,
  type Stage,
  streamOf,
} from "../../../core/methods/method.ts";
import { computedBy, SKIPPED } from "../../../core/methods/units.ts";
import { argmin, range, sum, thinned } from "../../../core/numeric/arrays.ts";
import { log } from "../../../core/numeric/portable-math.ts";
import { rangeOf } from "../../../core/programs/ranges.ts";
import { Refinement } from "../../../core/programs/refine.ts";
import { nudge, regrow, shrink, wrap } from "../../../core/programs/space.ts";
import { nodesOf, sizeOf, type Tree } from "../../../core/programs/tree.ts";
import type { EvaluationSet } from "../../../core/programs/tree-search.ts";
import { ActiveSample } from "../../../core/samplers/active-sample.ts";
import { NO_SAMPLING } from "../../../core/samplers/stacks.ts";
import type { Objective } from "../../../core/search/evaluation.ts";
import { classSizes } from "../../../core/table/dataset.ts";
import { finalistsFor, type GpAnswer, lastValue } from "./answer.ts";
import { emptyFormulas, GpContext, type GpSettings } from "./context.ts";
import { type Formula, scoresOf, treesOf } from "./formula.ts";
import { answerWithFront } from "./front.ts";
import { type Goal, goalOf } from "./goal.ts";
import { isRound } from "./laws/description-length.ts";
import { isExact, type Law } from "./laws/fitter.ts";
import { formulaOf, simplified } from "./laws/formula.ts";
import { allowedLaws, lawStages, lawUnit } from "./laws/rounds.ts";
import { termObjective } from "./term-loss.ts";
import { devianceOf, type FittedFormula, fitWeights, shortened } from "./weights.ts";

const FINALISTS = 24;
/** The rows that decide how many digits the weights keep. */
const MOST_ROUNDING_ROWS = 2000;
const MUTATIONS = [regrow, wrap, shrink, nudge, nudge];
/** About how many trees a round scores outside its searches, for each run. */
const REFINING_EVALUATIONS = 100;

/** Under sampling, rounds are scored on at most this many rows. Only the finished formulas are fitted to all. */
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
    return log(this.inputs().length + this.operators.length);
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
    const objective = termObjective(formula, this.goalOn(formula, set.rows), set, nodePrice);
    const ranges = this.ranges();
    // A tree that could leave an operator's domain scores worse than a constant.
    return (tree) => (rangeOf(tree, ranges) ? objective(tree) : nodePrice * (1 + sizeOf(tree)));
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
      const objective = this.objectiveOn(formula, set);
      const best = new Refinement(finalists, objective);
      const refined = best.simplify(evaluator).tuneConstants().simplify(evaluator).roundConstants().tree;
      const { tree } = new Refinement([refined, simplified(refined)], objective);
      if (!rangeOf(tree, this.ranges())) return fitted;
      evaluations += best.evaluations;
      const longer = { ...formula, terms: [...formula.terms, { weight: 0, tree }] };
      const refitted = fitWeights(longer, this.goalOn(formula, rows), evaluator);
      const price = this.nodeDeviance() * sizeOf(tree);
      return refitted.deviance + price < fitted.deviance ? refitted : fitted;
    });
    return { evaluations, value };
  }

  /** In units of deviance: the rows' errors, a price for each node, and the digits of each number. */
  private descriptionLength(formula: Formula, { evaluator, rows }: EvaluationSet): number {
    const nodes = treesOf([formula]).flatMap((tree) => nodesOf(tree));
    const numbers = [formula.intercept, ...formula.terms.map(({ weight }) => weight), ...nodes].filter(
      (node) => typeof node === "number" && !Number.isInteger(node) && !isRound(node),
    ).length;
    const deviance = devianceOf(scoresOf(formula, evaluator), this.goalOn(formula, rows));
    return deviance + this.nodeDeviance() * nodes.length + log(rows.length) * numbers;
  }

  /** Chooses the answer. `rounds` has the formulas after each round, and `laws` has the best law first. */
  finish(rounds: FittedFormula[][], laws: Law[]): Computed {
    const { dataset } = this.context;
    const byRound = rounds.map((fitted) => fitted.map(({ formula }) => formula));
    const trees = treesOf([...byRound.flat(), ...laws.map(({ sum }) => formulaOf(sum))]);
    const few = this.evaluationSet(thinned(dataset.labelled, MOST_ROUNDING_ROWS), trees);
    const short = (formula: Formula, withDigits?: (digits: number) => Formula): Formula =>
      shortened(formula, goalOf(dataset, formula, few.rows), few.evaluator, withDigits);
    const ofLaws = laws.map(({ sum }) => [short(formulaOf(sum), (digits) => formulaOf(sum, digits))]);
    const ofRounds = byRound.map((formulas) => formulas.map((formula) => short(formula)));

    // A class's formula took only the terms that paid for their nodes, so the last round's is chosen.
    const candidates =
      dataset.target.problem === "regression" ? [...ofLaws.slice(0, 1), ...ofRounds] : ofRounds.slice(-1);
    const set = this.evaluationSet(this.scoringRows(), trees);
    const chosen = candidates[argmin(candidates.map(([formula]) => this.descriptionLength(formula, set)))];
    const final = scoresOnSample(this.context) && !ofLaws.includes(chosen) ? this.onAllRows(chosen) : chosen;
    return { evaluations: 0, value: answerWithFront(this, final, [...ofRounds, ...ofLaws]) };
  }

  private onAllRows(formulas: Formula[]): Formula[] {
    const { evaluator, rows } = this.evaluationSet(this.context.dataset.labelled, treesOf(formulas));
    return formulas.map((formula) => {
      const goal = this.goalOn(formula, rows);
      return shortened(fitWeights(formula, goal, evaluator).formula, goal, evaluator);
    });
  }
}

/** Scoring a tree, as a share of a fit of the model. */
const TREE_COST = 0.0003;

export const termsMethod: Method<GpSettings, GpAnswer> = {
  stages: (settings): Stage[] =>
    [
      ...lawStages(settings),
      { name: "intercept", units: 1, evaluations: 1 },
      ...Array.from(range(settings.terms)).flatMap((round) => [
        { name: `term ${round + 1}`, units: settings.runs, evaluations: settings.evaluations, metric: "r2" },
        { name: `weights ${round + 1}`, units: 1, evaluations: settings.runs * REFINING_EVALUATIONS },
      ]),
      { name: "threshold", units: 1, evaluations: REFINING_EVALUATIONS },
    ].map(({ cost = 1, ...stage }: Stage) => ({ ...stage, cost: cost * TREE_COST })),
  start(context) {
    const builder = new TermBuilder(context);
    const lawRounds = lawStages(context.settings).length;
    return {
      unit(position, run, outcomes) {
        if (position < lawRounds) return lawUnit(builder, position, run, outcomes);
        // After the laws, stage 0 fits the intercept. Then odd stages search for a term, and even ones add it.
        const [stage, earlier] = [position - lawRounds, outcomes.slice(lawRounds)];
        if (stage === 0) return { compute: () => builder.begin() };
        const laws = allowedLaws(outcomes.slice(0, lawRounds), context.settings);
        const rounds = earlier
          .filter((_, at) => at % 2 === 0 && at < stage)
          .map(([outcome]) => computedBy<FittedFormula[] | null>(outcome))
          .filter((fitted) => fitted !== null);
        if (stage > 2 * context.settings.terms) return { compute: () => builder.finish(rounds, laws) };
        if (isExact(laws[0])) return SKIPPED;
        const fitted = rounds[rounds.length - 1];
        if (stage % 2 === 0) return { compute: () => builder.extend(fitted, earlier[stage - 1]) };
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
