// Label quality: a row is suspect if an ensemble that never saw it predicts another label.
// It is edited nearest neighbours with more models, and with the class priors corrected to suit the metric.

import { learners } from "../learners/registry.ts";
import { type MethodContext, streamOf } from "../methods/method.ts";
import { prepareModel } from "../methods/scoring.ts";
import { flipSign } from "../metrics/metric.ts";
import { metrics } from "../metrics/registry.ts";
import { decisionScoring, prepareScorer, truthOf } from "../metrics/scorers.ts";
import { argmax, argsort, gather, mean } from "../numeric/arrays.ts";
import { pow } from "../numeric/portable-math.ts";
import { defaultsOf, type ParameterValues } from "../parameters.ts";
import { NARROW } from "../preparation/fit.ts";
import { classSizes } from "../table/dataset.ts";
import { atMostRows } from "../table/pool.ts";
import { crossValidation, mostFolds } from "../table/splits.ts";

/** How much the ensemble spends. */
export interface Effort {
  folds: number;
  trees: number;
}

const ensembleFor = ({ trees }: Effort): { model: string; options: ParameterValues; mostRows: number }[] => [
  { model: "forest", options: { trees }, mostRows: 8000 },
  { model: "knn", options: { k: 10, votes: "distance" }, mostRows: 3000 },
  { model: "logistic", options: {}, mostRows: 8000 },
];
/** Powers of a class's rarity by which its probability may be raised. */
const PRIOR_POWERS = [0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1];
/** The single best is too noisy. */
const POWERS_AVERAGED = 3;
/** For a numeric target, the rows with the largest errors count as wrong. */
const WRONG_SHARE = 0.1;

/** The ensemble's out-of-fold mean for each row, in the order of `labelled`: a value, or a probability for each class. */
function outOfFoldPredictions(context: MethodContext, effort: Effort): Float64Array[] {
  const { features, target, labelled, groups, origins } = context.dataset;
  const width = Math.max(1, target.classes.length);
  const predictions = Array.from(target.values, () => new Float64Array(0));
  // Every row needs a prediction, which forward splits in time would not give.
  const dataset = { features, target, labelled, groups, origins };
  const random = streamOf(context, "doubt");
  const ensemble = ensembleFor(effort).filter(({ model }) =>
    learners[model].problems.includes(target.problem),
  );
  for (const { train, validation } of mostFolds(dataset) < 2
    ? []
    : crossValidation(dataset, effort.folds, random)) {
    for (const row of validation) predictions[row] = new Float64Array(width);
    for (const { model, options, mostRows } of ensemble) {
      const modelOptions = { ...defaultsOf(learners[model].parameters), ...options };
      const settings = {
        model,
        modelOptions,
        seed: context.seed,
        probabilities: width > 1,
        once: true,
        choice: NARROW,
        scalesIndicators: true,
      };
      const known = atMostRows({ ...dataset, labelled: train }, mostRows, random);
      const { values, probabilities } = prepareModel(
        known,
        { columns: features, rows: validation },
        settings,
      )({});
      for (const [at, value] of (width > 1 ? probabilities : values).entries()) {
        predictions[validation[at % validation.length]][Math.floor(at / validation.length)] +=
          value / ensemble.length;
      }
    }
  }
  return Array.from(labelled, (row) => predictions[row]);
}

function classMargins({ dataset, settings }: MethodContext, predictions: Float64Array[]): Float64Array {
  const { target, labelled } = dataset;
  const answers = gather(target.values, labelled);
  const sizes = classSizes(target, labelled);
  const scoring = decisionScoring(settings);
  const score = prepareScorer(scoring, truthOf(dataset, labelled));
  const corrected = (power: number): Float64Array[] => {
    const factors = Array.from(sizes, (size) => pow(size, -power));
    return predictions.map((prediction) =>
      prediction.map((probability, label) => probability * factors[label]),
    );
  };
  const scores = PRIOR_POWERS.map((power) =>
    score({ values: Float64Array.from(corrected(power), argmax), probabilities: new Float64Array() }),
  );
  const best = argsort(scores.map((value) => flipSign(metrics[scoring.metric], value))).slice(
    0,
    POWERS_AVERAGED,
  );
  return Float64Array.from(corrected(mean(gather(PRIOR_POWERS, best))), (prediction, row) => {
    const own = prediction[answers[row]];
    const rival = Math.max(...prediction.filter((_, label) => label !== answers[row]));
    return prediction.length > 0 ? (own - rival) / (own + rival) : 1;
  });
}

/** For each row, in the order of `labelled`: below 0 if the ensemble gets it wrong, and lower the surer it is. */
export function marginsOf(context: MethodContext, effort: Effort): Float64Array {
  const { target, labelled } = context.dataset;
  const predictions = outOfFoldPredictions(context, effort);
  if (target.problem === "classification") return classMargins(context, predictions);
  const errors = Float64Array.from(
    predictions,
    ([value], row) => Math.abs(value - target.values[labelled[row]]) || 0,
  );
  const limit = errors.toSorted()[Math.floor((1 - WRONG_SHARE) * errors.length)];
  return errors.map((error) => limit - error);
}
