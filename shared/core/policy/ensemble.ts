// What several models that never saw a row predict for it.

import { learners } from "../learners/registry.ts";
import { type MethodContext, streamOf } from "../methods/method.ts";
import { defaultModel, prepareModel, whileSearching } from "../methods/scoring.ts";
import { mean, range } from "../numeric/arrays.ts";
import { log } from "../numeric/portable-math.ts";
import type { ParameterValues } from "../parameters.ts";
import { NARROW } from "../preparation/fit.ts";
import type { Dataset } from "../table/dataset.ts";
import { atMostRows } from "../table/pool.ts";
import { crossValidation, mostFolds } from "../table/splits.ts";
import type { Column } from "../table/table.ts";

/** How much the ensemble spends. */
export interface Effort {
  folds: number;
  trees: number;
  /** Boosting takes its quick settings. */
  hurries: boolean;
}

/** Added to every probability, so that no model is ever certain. */
export const CHANCE_FLOOR = 0.005;

const membersFor = ({ trees }: Effort): { model: string; options: ParameterValues; mostRows: number }[] => [
  { model: "boosting", options: { columnShare: 0.5, stoppingFolds: 1 }, mostRows: 20_000 },
  { model: "forest", options: { trees }, mostRows: 8000 },
  { model: "knn", options: { k: 10, votes: "distance" }, mostRows: 3000 },
  { model: "logistic", options: {}, mostRows: 8000 },
];

/** For each member, and each class or the number: a value for every row of the table. A row that no fold held has NaN. */
function membersPredictions(context: MethodContext, dataset: Dataset, effort: Effort): Float64Array[][] {
  const { features, target } = dataset;
  const width = Math.max(1, target.classes.length);
  const random = streamOf(context, "label quality");
  const members = membersFor(effort).filter(({ model }) => learners[model].problems.includes(target.problem));
  const predictions = members.map(() => Array.from(range(width), () => target.values.map(() => Number.NaN)));
  const splits = mostFolds(dataset) < 2 ? [] : crossValidation(dataset, effort.folds, random);
  for (const { train, validation } of splits) {
    for (const [member, { model, options, mostRows }] of members.entries()) {
      const known = atMostRows({ ...dataset, labelled: train }, mostRows, random);
      const { modelOptions } = whileSearching(effort, defaultModel(model, known.labelled.length));
      const { values, probabilities } = prepareModel(
        known,
        { columns: features, rows: validation },
        {
          model,
          modelOptions: { ...modelOptions, ...options },
          seed: `${context.seed} ${validation[0]}`,
          probabilities: width > 1,
          once: true,
          choice: learners[model].native ? undefined : NARROW,
          scalesIndicators: true,
        },
      )({});
      const own = width > 1 ? probabilities : values;
      for (let at = 0; at < own.length; at++)
        predictions[member][Math.floor(at / validation.length)][validation[at % validation.length]] = own[at];
    }
  }
  return predictions;
}

/** Logistic regression on the members' log-odds learns which of them to trust on this table: Wolpert (1992). */
function stacked(dataset: Dataset, predictions: Float64Array[][]): Float64Array[] {
  const { labelled } = dataset;
  const features = predictions.map(
    ([first, second], member): Column => ({
      name: String(member),
      type: "number",
      values: second.map((chance, row) => log((chance + CHANCE_FLOOR) / (first[row] + CHANCE_FLOOR))),
    }),
  );
  const options = { ...defaultModel("logistic", labelled.length), seed: "", probabilities: true, once: true };
  const { probabilities } = prepareModel(
    { ...dataset, features },
    { columns: features, rows: labelled },
    options,
  )({});
  return [probabilities.slice(0, labelled.length), probabilities.slice(labelled.length)];
}

/** For each class, or the number: the out-of-fold probability or value of each row, in the order of `labelled`. */
export function outOfFoldPredictions(context: MethodContext, effort: Effort): Float64Array[] {
  const { features, target, labelled, groups, origins } = context.dataset;
  // Every row needs a prediction, which forward splits in time would not give.
  const dataset = { features, target, labelled, groups, origins };
  const predictions = membersPredictions(context, dataset, effort);
  if (target.classes.length === 2 && mostFolds(dataset) >= 2) return stacked(dataset, predictions);
  return predictions[0].map((_, output) =>
    Float64Array.from(labelled, (row) => mean(predictions.map((own) => own[output][row]))),
  );
}
