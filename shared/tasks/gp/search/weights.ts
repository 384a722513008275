// A formula's weights by Newton's method: least squares for a number, and logistic regression for a class.
import { mean, variance } from "../../../core/numeric/arrays.ts";
import { NormalEquations } from "../../../core/numeric/normal-equations.ts";
import { log } from "../../../core/numeric/portable-math.ts";
import type { Evaluator } from "../../../core/programs/evaluator.ts";
import { type Formula, probabilityOf, scoresOf } from "./formula.ts";
import { EXACT, type Goal } from "./goal.ts";

export interface FittedFormula {
  formula: Formula;
  /** Minus twice the log-likelihood, up to a constant. */
  deviance: number;
}

/** The penalty on standardised terms' weights. It keeps them finite where a term separates the classes. */
const RIDGE = 0.1;
const MOST_STEPS = 30;
/** A step that gains less deviance than this is the last. */
const LEAST_GAIN = 0.05;
/** A step that makes the fit worse is divided by `shrinkage`, until it is less than `least` of its length. */
const BACKTRACKING = { shrinkage: 4, least: 0.01 };

const [LEAST_DIGITS, MOST_DIGITS] = [3, 15];
/** Rounding may move the scores by this share of the errors' spread, or by this much log-odds. */
const ROUNDING_TOLERANCE = 0.005;
/** An exact fit is rounded as if it left this share of the variance unexplained. */
const LEAST_ERRORS = 1e-7;

interface StandardisedTerm {
  values: Float64Array;
  centre: number;
  spread: number;
}

function standardised(raw: Float32Array): StandardisedTerm {
  const values = new Float64Array(raw);
  const centre = mean(values);
  const spread = Math.sqrt(variance(values)) || 1;
  for (let row = 0; row < values.length; row++) values[row] = (values[row] - centre) / spread;
  return { values, centre, spread };
}

function weightedProduct(first: Float64Array, second: Float64Array, weights: Float64Array): number {
  let total = 0;
  for (let row = 0; row < weights.length; row++) total += first[row] * second[row] * weights[row];
  return total;
}

/** A weighted sum of columns, the first of them all ones, and how well it fits. */
class Fit {
  private readonly goal: Goal;
  private readonly columns: Float64Array[];
  private readonly ridge: number;
  private readonly errors: Float64Array;
  private readonly curvatures: Float64Array;

  constructor(goal: Goal, columns: Float64Array[]) {
    this.goal = goal;
    this.columns = [new Float64Array(goal.answers.length).fill(1), ...columns];
    this.ridge = goal.classifying ? RIDGE : 0;
    this.errors = new Float64Array(goal.answers.length);
    this.curvatures = goal.weights.slice();
  }

  /** Moves to these coefficients, and returns the deviance there. */
  moveTo(coefficients: number[]): number {
    const { errors, curvatures } = this;
    const { classifying, answers, weights } = this.goal;
    const scores = errors.fill(0);
    let deviance = 0;
    for (const [at, values] of this.columns.entries()) {
      const coefficient = coefficients[at];
      for (let row = 0; row < scores.length; row++) scores[row] += coefficient * values[row];
      if (at > 0) deviance += this.ridge * coefficient * coefficient;
    }
    for (let row = 0; row < scores.length; row++) {
      const fitted = classifying ? probabilityOf(scores[row]) : scores[row];
      errors[row] = answers[row] - fitted;
      if (!classifying) continue;
      curvatures[row] = weights[row] * fitted * (1 - fitted);
      deviance -= 2 * weights[row] * log(Math.max(1 - Math.abs(errors[row]), Number.EPSILON));
    }
    if (classifying) return deviance;
    const squares = weightedProduct(errors, errors, weights) / errors.length;
    return errors.length * log(Math.max(squares, EXACT * variance(answers), Number.MIN_VALUE));
  }

  /** Newton's step from the coefficients that were last moved to. */
  stepFrom(coefficients: number[]): Float64Array {
    const { columns, curvatures, errors, goal } = this;
    const ridgeOf = (at: number): number => (at > 0 ? this.ridge : 0);
    const equations: NormalEquations = new NormalEquations(columns.length, columns.length, (at, products) => {
      for (const [other, values] of columns.entries()) {
        // The solver does not read a settled column's product, so it is not computed.
        const known = other === at || equations.settled[other];
        products[other] = known ? squares[at] : weightedProduct(columns[at], values, curvatures);
      }
      products[columns.length] =
        weightedProduct(columns[at], errors, goal.weights) - ridgeOf(at) * coefficients[at];
    });
    const squares = columns.map((values, at) => weightedProduct(values, values, curvatures) + ridgeOf(at));
    for (const [at, own] of squares.entries()) equations.setSquares(at, own, own);
    return equations.solve(columns.length, columns.length);
  }
}

export function devianceOf(scores: Float64Array, goal: Goal): number {
  return new Fit(goal, [scores]).moveTo([0, 1]);
}

/** The fewest digits that keep the weights as good as they were. `withDigits` may shorten the trees' constants too. */
export function shortened(
  formula: Formula,
  goal: Goal,
  evaluator: Evaluator,
  withDigits = (_digits: number) => formula,
): Formula {
  const exact = scoresOf(formula, evaluator);
  const squares = variance(exact.map((score, row) => score - goal.answers[row]));
  const errors = goal.classifying ? 1 : Math.sqrt(squares + LEAST_ERRORS * variance(exact));
  for (let digits = LEAST_DIGITS; digits < MOST_DIGITS; digits++) {
    const short = (value: number): number => Number(value.toPrecision(digits));
    const terms = withDigits(digits).terms.map(({ weight, tree }) => ({ weight: short(weight), tree }));
    const candidate = { ...formula, intercept: short(formula.intercept), terms };
    const shifts = scoresOf(candidate, evaluator).map((score, row) => Math.abs(score - exact[row]));
    if (mean(shifts) <= ROUNDING_TOLERANCE * errors) return candidate;
  }
  return formula;
}

/** The formula with its best intercept and weights, found from those that it has. */
export function fitWeights(formula: Formula, goal: Goal, evaluator: Evaluator): FittedFormula {
  const { terms } = formula;
  const columns = terms.map(({ tree }) => standardised(evaluator.run(tree)));
  const offsetOf = (weights: number[]): number =>
    weights.reduce((total, weight, at) => total + weight * columns[at].centre, 0);
  const fit = new Fit(
    goal,
    columns.map(({ values }) => values),
  );
  let coefficients = [
    formula.intercept + offsetOf(terms.map(({ weight }) => weight)),
    ...terms.map(({ weight }, at) => weight * columns[at].spread),
  ];
  let deviance = fit.moveTo(coefficients);
  for (let steps = 0, gain = Infinity; steps < MOST_STEPS && gain > LEAST_GAIN; steps++) {
    const step = fit.stepFrom(coefficients);
    gain = 0;
    for (let length = 1; length > BACKTRACKING.least && !(gain > 0); length /= BACKTRACKING.shrinkage) {
      const next = coefficients.map((value, at) => value + length * step[at]);
      const reached = fit.moveTo(next);
      gain = deviance - reached;
      if (gain > 0) [coefficients, deviance] = [next, reached];
      else if (gain > -LEAST_GAIN) break;
    }
  }
  const weights = columns.map(({ spread }, at) => coefficients[at + 1] / spread);
  return {
    formula: {
      ...formula,
      intercept: coefficients[0] - offsetOf(weights),
      terms: terms.map(({ tree }, at) => ({ weight: weights[at], tree })),
    },
    deviance,
  };
}
