import { predictFromVotes } from "../../../core/learners/class-scores.ts";
import type { Predictions } from "../../../core/learners/learner.ts";
import { exp } from "../../../core/numeric/portable-math.ts";
import { Evaluator } from "../../../core/programs/evaluator.ts";
import { isCall, nodesOf, type Operator, type Tree } from "../../../core/programs/tree.ts";
import type { NewRows } from "../../../core/table/new-rows.ts";
import { type Input, readerOf } from "./inputs.ts";

export interface Term {
  weight: number;
  tree: Tree;
}

/** A sum of terms: the prediction of a number, or a class's score against all the others. */
export interface Formula {
  /** The class's position; absent for regression. */
  label?: number;
  intercept: number;
  terms: Term[];
  /** With two classes, `label` is predicted above it. With more, the class that most exceeds its threshold is. */
  threshold: number;
}

/** One formula for a number or for two classes, and otherwise one for each class. */
export interface FormulaModel {
  inputs: Input[];
  formulas: Formula[];
}

/** One of the formulas that no smaller one fits better. */
export interface FrontEntry extends FormulaModel {
  size: number;
  /** On training rows. */
  score?: number;
  isChosen?: boolean;
}

export function treesOf(formulas: Formula[]): Tree[] {
  return formulas.flatMap(({ terms }) => terms.map(({ tree }) => tree));
}

/** The operators that the formulas use, each once. */
export function operatorsOf(formulas: Formula[]): Operator[] {
  const calls = treesOf(formulas).flatMap((tree) => nodesOf(tree).filter(isCall));
  return [...new Set(calls.map(({ operator }) => operator))];
}

export function columnsRead({ inputs }: FormulaModel): string[] {
  return [...new Set(inputs.map(({ column }) => column))];
}

/** Scores beyond this make no difference to a probability, and keep the probabilities' sum above 0. */
const GREATEST_LOG_ODDS = 36;

export function probabilityOf(score: number): number {
  return 1 / (1 + exp(-Math.max(-GREATEST_LOG_ODDS, score)));
}

/** The formula's value on each of the evaluator's rows. */
export function scoresOf({ intercept, terms }: Formula, evaluator: Evaluator): Float64Array {
  const scores = new Float64Array(evaluator.values.length).fill(intercept);
  for (const { weight, tree } of terms) {
    const values = evaluator.run(tree);
    for (let row = 0; row < scores.length; row++) scores[row] += weight * values[row];
  }
  return scores;
}

/** The classes, or the numbers, that the formulas' scores stand for. */
function decide(formulas: Formula[], scores: Float64Array[]): Float64Array {
  const [{ label, threshold }] = formulas;
  const [first] = scores;
  if (label === undefined) return first;
  const chosen = new Float64Array(first.length);
  if (formulas.length === 1) {
    for (let row = 0; row < first.length; row++) chosen[row] = +(first[row] > threshold) ^ label ^ 1;
    return chosen;
  }
  const margins = new Float64Array(first.length).fill(-Infinity);
  for (const [own, formula] of formulas.entries()) {
    for (let row = 0; row < first.length; row++) {
      const margin = scores[own][row] - formula.threshold;
      if (margin <= margins[row]) continue;
      margins[row] = margin;
      chosen[row] = own;
    }
  }
  return chosen;
}

function probabilitiesOf([{ label }]: Formula[], scores: Float64Array[]): Float64Array {
  if (label === undefined) return new Float64Array();
  const byClass =
    scores.length > 1 ? scores : [0, 1].map((own) => scores[0].map((s) => (own === label ? s : -s)));
  const rows = scores[0].length;
  const probabilities = new Float64Array(byClass.length * rows);
  for (const [own, ownScores] of byClass.entries())
    probabilities.set(ownScores.map(probabilityOf), own * rows);
  predictFromVotes(probabilities, byClass.length, { values: new Float64Array(rows), probabilities });
  return probabilities;
}

export function predictionsOf(
  formulas: Formula[],
  scores: Float64Array[],
  withProbabilities: boolean,
): Predictions {
  return {
    values: decide(formulas, scores),
    probabilities: withProbabilities ? probabilitiesOf(formulas, scores) : new Float64Array(),
  };
}

export function predictorOf(
  { inputs, formulas }: FormulaModel,
  withProbabilities: boolean,
): (rows: NewRows) => Predictions {
  let evaluator: Evaluator<Input> | undefined;
  return (given) => {
    const rows = given.rows.length;
    const own = evaluator && evaluator.mostRows >= rows ? evaluator : new Evaluator(inputs, { rows });
    evaluator = own;
    own.load(rows, readerOf(given));
    return predictionsOf(
      formulas,
      formulas.map((formula) => scoresOf(formula, own)),
      withProbabilities,
    );
  };
}
