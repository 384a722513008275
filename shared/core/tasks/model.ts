import type { Predictions, Training } from "../learners/learner.ts";
import { learners } from "../learners/registry.ts";
import { gather } from "../numeric/arrays.ts";
import type { ModelSettings } from "../settings.ts";
import type { Dataset } from "../table/dataset.ts";
import { standardise } from "../table/matrix.ts";
import { featureOfColumns, fitPreparation, prepareMatrix } from "../table/preparation.ts";
import type { Column } from "../table/table.ts";
import type { Choice } from "./task.ts";

/** Rows to train on, and rows to predict, which may come from another table with the same features. */
export interface ModelRows {
  train: Int32Array;
  validation: Int32Array;
  validationFeatures?: Column[];
}

function carriesWeight(weights: Float64Array): boolean {
  for (let row = 0; row < weights.length; row++) if (weights[row] > 0) return true;
  return false;
}

/** The preparation and the learner together, ready to be fitted under one choice after another. */
export function prepareModel(
  { features, target }: Dataset,
  rows: ModelRows,
  settings: ModelSettings,
  probabilities: boolean,
): (choice: Choice) => Predictions {
  const preparations = fitPreparation(features, rows.train);
  const featureOf = featureOfColumns(preparations);
  const learner = learners[settings.model];
  const train = prepareMatrix(features, preparations, rows.train);
  const validation = prepareMatrix(rows.validationFeatures ?? features, preparations, rows.validation);
  if (learner.wantsStandardised) standardise(train, validation);
  const refit = learner.prepare(
    {
      train,
      validation,
      targets: gather(target.values, rows.train),
      classCount: target.classes.length,
    },
    { parameters: settings.modelOptions, probabilities, seed: String(settings.seed) },
  );
  const everyColumn = new Uint8Array(featureOf.length).fill(1);
  const mask = everyColumn.slice();
  const training: Training = { mask, weights: undefined, repeated: false };

  function maskOf(kept: Uint8Array): Uint8Array {
    if (kept.length === mask.length) return kept;
    for (let column = 0; column < mask.length; column++) mask[column] = kept[featureOf[column]];
    return mask;
  }

  return ({ features: kept, weights, repeated = false }) => {
    if (weights && !carriesWeight(weights)) throw new Error("it left no row to train on");
    training.mask = kept ? maskOf(kept) : everyColumn;
    training.weights = weights;
    training.repeated = repeated;
    return refit(training);
  };
}
