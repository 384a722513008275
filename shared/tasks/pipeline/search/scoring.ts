import { BoundedCache } from "../../../core/bounded-cache.ts";
import { streamOf } from "../../../core/methods/method.ts";
import { flipSign } from "../../../core/metrics/metric.ts";
import { metrics } from "../../../core/metrics/registry.ts";
import { needsProbabilities, prepareSearchScorer, truthOf } from "../../../core/metrics/scorers.ts";
import { mean } from "../../../core/numeric/arrays.ts";
import type { ModelSettings } from "../../../core/settings.ts";
import { classSizes, type Dataset } from "../../../core/table/dataset.ts";
import { crossValidation, mostFolds, type Split, splitsOf } from "../../../core/table/splits.ts";
import type { Pipeline, PipelineContext } from "./pipeline.ts";
import { createCaches, Runner } from "./runner.ts";

const MOST_LOSSES_KEPT = 50_000;

export type PipelineLoss = (pipeline: Pipeline, model: ModelSettings) => number;

/** scikit-learn's unshuffled StratifiedKFold, or its KFold for a numeric target. */
export function foldsInOrder(dataset: Dataset, folds: number): Split[] {
  const { target, labelled } = dataset;
  const labelOf = (row: number): number => (target.classes.length > 0 ? target.values[row] : 0);
  const sizes = target.classes.length > 0 ? classSizes(target, labelled) : [labelled.length];
  // The classes, in order of appearance, are dealt out as one pile. That fixes only how many each fold gets.
  const queues = new Map<number, number[]>();
  let dealt = 0;
  for (const label of new Set(Array.from(labelled, labelOf))) {
    const queue = Array.from({ length: sizes[label] }, () => dealt++ % folds);
    queues.set(
      label,
      queue.sort((a, b) => b - a),
    );
  }
  return splitsOf(dataset, folds, (row) => queues.get(labelOf(row))?.pop() as number);
}

/** All the rows that candidates are trained and scored on come from here. */
function searchSplits(context: PipelineContext): Split[] {
  const { dataset, settings } = context;
  const constrained = dataset.groups ?? dataset.times ?? dataset.folds ?? dataset.origins;
  return settings.splitting === "in-order" && !constrained
    ? foldsInOrder(dataset, Math.min(settings.folds, mostFolds(dataset)))
    : crossValidation(dataset, settings.folds, streamOf(context, "folds"));
}

/** The mean loss over the folds. It throws for a pipeline that cannot be fitted on one of them. */
export function preparePipelineLoss(context: PipelineContext): PipelineLoss {
  const { dataset, settings, seed } = context;
  const metric = metrics[settings.metric];
  const caches = createCaches();
  const losses = new BoundedCache(MOST_LOSSES_KEPT);
  const folds = searchSplits(context).map(({ train, validation }, fold) => ({
    runner: new Runner(
      { ...dataset, labelled: train },
      { columns: dataset.features, rows: validation },
      `${seed} fold ${fold}`,
      caches,
    ),
    score: prepareSearchScorer(settings, truthOf(dataset, validation)),
  }));
  return (pipeline, model) =>
    losses.get(JSON.stringify([pipeline.intake, pipeline.operations, model]), () =>
      flipSign(
        metric,
        mean(
          folds.map(({ runner, score }) =>
            score(runner.predict(pipeline, model, needsProbabilities(settings))),
          ),
        ),
      ),
    );
}
