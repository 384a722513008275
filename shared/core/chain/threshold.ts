import type { Predictions } from "../learners/learner.ts";
import type { MethodContext } from "../methods/method.ts";
import { streamOf } from "../methods/method.ts";
import { bestThreshold, chancesOf, decideAt, TUNED, truthOf } from "../metrics/scorers.ts";
import type { Dataset } from "../table/dataset.ts";
import { inputColumns } from "../table/dataset.ts";
import type { NewRows } from "../table/new-rows.ts";
import { rowsUnrelatedTo, sourcesOutside } from "../table/origins.ts";
import { crossValidation } from "../table/splits.ts";
import type { Estimator } from "./task-search.ts";

/** `known` is the table's own rows that `training` was made from. */
type Fit = (training: Dataset, known: Dataset) => Pick<Estimator, "predict">;

/** Of the cross-validation that tunes a threshold. */
const FOLDS = 3;
/** No further fold is fitted once so many rows have been scored. */
const ENOUGH_ROWS = 5000;

/**
 * The job's threshold for a model. A tuned one is the best on out-of-fold probabilities for the table's own rows:
 * `training` is what some steps made of them, and may be resampled or weighted.
 */
export function thresholdOf(context: MethodContext, training: Dataset, fit: Fit): number | undefined {
  const { dataset, settings } = context;
  if (settings.threshold !== TUNED) return settings.threshold;
  const [scored, byClass]: [number[], number[][]] = [[], [[], []]];
  for (const { train, validation } of crossValidation(dataset, FOLDS, streamOf(context, "threshold"))) {
    if (scored.length >= ENOUGH_ROWS) break;
    const labelled = rowsUnrelatedTo(training, training.labelled, sourcesOutside(dataset, train));
    const predictions = fit({ ...training, labelled }, { ...dataset, labelled: train }).predict({
      columns: inputColumns(dataset),
      rows: validation,
    });
    for (const row of validation) scored.push(row);
    for (const [label, own] of byClass.entries())
      for (const chance of chancesOf(predictions, label)) own.push(chance);
  }
  const pooled = {
    values: new Float64Array(scored.length),
    probabilities: Float64Array.from(byClass.flat()),
  };
  return bestThreshold(settings, truthOf(dataset, Int32Array.from(scored)), pooled);
}

/** The same model, but it predicts the positive class from this probability up. */
export function deciding(estimator: Estimator, positive: number, threshold: number | undefined): Estimator {
  return { ...estimator, predict: (rows) => decideAt(estimator.predict(rows), positive, threshold) };
}

/** Fits a model, and decides at the job's threshold. */
export function predictWith(context: MethodContext, training: Dataset, fit: Fit, rows: NewRows): Predictions {
  const threshold = thresholdOf(context, training, fit);
  return decideAt(fit(training, context.dataset).predict(rows), training.target.positive, threshold);
}
