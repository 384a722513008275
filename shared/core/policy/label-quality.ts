// Label quality: a row is suspect if an ensemble that never saw it predicts another label.

import type { MethodContext } from "../methods/method.ts";
import { flipSign } from "../metrics/metric.ts";
import { metrics } from "../metrics/registry.ts";
import { decisionScoring, prepareScorer, truthOf } from "../metrics/scorers.ts";
import { argmax, argsort, gather, mean } from "../numeric/arrays.ts";
import { log, pow } from "../numeric/portable-math.ts";
import { classSizes } from "../table/dataset.ts";
import type { NewRows } from "../table/new-rows.ts";
import type { Effort, Ensemble, Outputs } from "./ensemble.ts";
import { CHANCE_FLOOR, ensembleOf } from "./ensemble.ts";

/** Powers of a class's rarity by which its probability may be raised. */
const PRIOR_POWERS = [0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1];
/** The single best is too noisy. */
const POWERS_AVERAGED = 3;
/** For a numeric target, the rows with the largest errors count as wrong. */
const WRONG_SHARE = 0.1;

/** Each list follows `labelled`. */
export interface Suspects {
  /** The ensemble's class or number. */
  predictions: Float64Array;
  /** The probability of the row's own label, or the share of the rows whose error is at least its own. */
  chances: Float64Array;
}

export interface LabelQuality extends Suspects {
  /** The log-odds that the row is on the right side of the decision that suits the metric. */
  margins: Float64Array;
  /** The class that this decision gives to each of some new rows. A numeric target has none. */
  classify?(asked: NewRows): Float64Array;
}

function classQuality({ dataset, settings }: MethodContext, { outOfFold, predict }: Ensemble): LabelQuality {
  const { target, labelled } = dataset;
  const answers = gather(target.values, labelled);
  const sizes = classSizes(target, labelled);
  const scoring = decisionScoring(settings);
  const score = prepareScorer(scoring, truthOf(dataset, labelled));
  /** `judge` gets each row's probabilities, with the class priors corrected to this power. */
  const byRow = (
    power: number,
    judge: (chances: Float64Array, row: number) => number,
    byClass: Outputs = outOfFold,
  ): Float64Array => {
    const factors = Array.from(sizes, (size) => pow(size, -power));
    const chances = new Float64Array(sizes.length);
    return byClass[0].map((_, row) => {
      for (let label = 0; label < chances.length; label++)
        chances[label] = (byClass[label][row] + CHANCE_FLOOR / chances.length) * factors[label];
      return judge(chances, row);
    });
  };
  const losses = PRIOR_POWERS.map((power) =>
    flipSign(
      metrics[scoring.metric],
      score({ values: byRow(power, argmax), probabilities: new Float64Array() }),
    ),
  );
  const power = mean(gather(PRIOR_POWERS, argsort(losses).slice(0, POWERS_AVERAGED)));
  return {
    predictions: byRow(0, argmax),
    chances: answers.map((answer, row) => outOfFold[answer][row]),
    margins: byRow(power, (chances, row) => {
      const own = chances[answers[row]];
      chances[answers[row]] = 0;
      return log(own / chances[argmax(chances)]) || 0;
    }),
    classify: (asked) => byRow(power, argmax, predict(asked)),
  };
}

function numberQuality(
  { dataset: { target, labelled } }: MethodContext,
  predictions: Float64Array,
): LabelQuality {
  const errors = predictions.map((value, at) => Math.abs(value - target.values[labelled[at]]) || 0);
  const order = argsort(errors);
  const limit = errors[order[Math.floor((1 - WRONG_SHARE) * order.length)]];
  const chances = new Float64Array(order.length);
  for (const [place, at] of order.entries()) chances[at] = 1 - place / order.length;
  return {
    predictions,
    chances,
    margins: errors.map((error) => (limit > 0 ? 2 * (1 - error / limit) : -Math.sign(error))),
  };
}

export function labelQualityOf(context: MethodContext, effort: Effort): LabelQuality {
  const ensemble = ensembleOf(context, effort);
  return ensemble.outOfFold.length > 1
    ? classQuality(context, ensemble)
    : numberQuality(context, ensemble.outOfFold[0]);
}
