// Which rows mislead a learner: those that steadier models, which never saw them, get wrong.
// It is edited nearest neighbours with second opinions, and with the boundary put where the metric wants it.

import { type MethodContext, streamOf } from "../../experiment/method.ts";
import { learners } from "../../learners/registry.ts";
import { flipSign } from "../../metrics/metric.ts";
import { metrics } from "../../metrics/registry.ts";
import { argmax, argsort, gather, mean } from "../../numeric/arrays.ts";
import { pow } from "../../numeric/portable-math.ts";
import { defaultsOf, type ParameterValues } from "../../parameters.ts";
import { atMostRows } from "../../samplers/pool.ts";
import { classSizes } from "../../table/dataset.ts";
import { crossValidation, mostFolds } from "../../table/splits.ts";
import { prepareModel, prepareScorer } from "../model.ts";

/** How much the judges spend. */
export interface Effort {
  folds: number;
  trees: number;
}

const judgesFor = ({ trees }: Effort): { model: string; options: ParameterValues; mostRows: number }[] => [
  { model: "forest", options: { trees }, mostRows: 8000 },
  { model: "knn", options: { k: 10, votes: "distance" }, mostRows: 3000 },
  { model: "logistic", options: {}, mostRows: 8000 },
];
/** Powers of a class's rarity by which its probability may be raised. */
const TILTS = [0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1];
/** The single best is too noisy. */
const TILTS_AVERAGED = 3;
/** For a numeric target, the rows with the largest errors count as wrong. */
const WRONG_SHARE = 0.1;

/** The judges' mean for each row, in the order of `labelled`: a value, or a probability for each class. */
function opinionsOn(context: MethodContext, effort: Effort): Float64Array[] {
  const { features, target, labelled, groups } = context.dataset;
  const width = Math.max(1, target.classes.length);
  const opinions = Array.from(target.values, () => new Float64Array(0));
  // Every row needs an opinion, which forward splits in time would not give.
  const dataset = { features, target, labelled, groups };
  const random = streamOf(context, "doubt");
  const judges = judgesFor(effort).filter(({ model }) => learners[model].problems.includes(target.problem));
  for (const { train, validation } of mostFolds(dataset) < 2
    ? []
    : crossValidation(dataset, effort.folds, random)) {
    for (const row of validation) opinions[row] = new Float64Array(width);
    for (const { model, options, mostRows } of judges) {
      const modelOptions = { ...defaultsOf(learners[model].parameters), ...options };
      const settings = { model, modelOptions, seed: context.seed, probabilities: width > 1, once: true };
      const known = atMostRows({ ...dataset, labelled: train }, mostRows, random);
      const { values, probabilities } = prepareModel(
        known,
        { columns: features, rows: validation },
        settings,
      )({});
      for (const [at, value] of (width > 1 ? probabilities : values).entries()) {
        opinions[validation[at % validation.length]][Math.floor(at / validation.length)] +=
          value / judges.length;
      }
    }
  }
  return Array.from(labelled, (row) => opinions[row]);
}

function classMargins(
  { dataset: { target, labelled }, settings }: MethodContext,
  opinions: Float64Array[],
): Float64Array {
  const answers = gather(target.values, labelled);
  const sizes = classSizes(target, labelled);
  const metric = metrics[settings.metric].needsProbabilities ? "f1" : settings.metric;
  const score = prepareScorer(target, metric, answers);
  const tilted = (tilt: number): Float64Array[] => {
    const factors = Array.from(sizes, (size) => pow(size, -tilt));
    return opinions.map((opinion) => opinion.map((probability, label) => probability * factors[label]));
  };
  const scores = TILTS.map((tilt) =>
    score({ values: Float64Array.from(tilted(tilt), argmax), probabilities: new Float64Array() }),
  );
  const best = argsort(scores.map((value) => flipSign(metrics[metric], value))).slice(0, TILTS_AVERAGED);
  return Float64Array.from(tilted(mean(gather(TILTS, best))), (opinion, row) => {
    const own = opinion[answers[row]];
    const rival = Math.max(...opinion.filter((_, label) => label !== answers[row]));
    return opinion.length > 0 ? (own - rival) / (own + rival) : 1;
  });
}

/** For each row, in the order of `labelled`: below 0 if the judges get it wrong, and lower the surer they are. */
export function marginsOf(context: MethodContext, effort: Effort): Float64Array {
  const { target, labelled } = context.dataset;
  const opinions = opinionsOn(context, effort);
  if (target.problem === "classification") return classMargins(context, opinions);
  const errors = Float64Array.from(
    opinions,
    ([value], row) => Math.abs(value - target.values[labelled[row]]) || 0,
  );
  const limit = errors.toSorted()[Math.floor((1 - WRONG_SHARE) * errors.length)];
  return errors.map((error) => limit - error);
}
