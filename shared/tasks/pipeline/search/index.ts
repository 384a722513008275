import type { Task } from "../../../core/chain/task-search.ts";
import type { Predictions } from "../../../core/learners/learner.ts";
import type { Dataset } from "../../../core/table/dataset.ts";
import type { NewRows } from "../../../core/table/held-out.ts";
import { type PipelineAnswer, prototypeSearch } from "./method.ts";
import type { Pipeline, PipelineSettings } from "./pipeline.ts";
import { Runner } from "./runner.ts";

/** Fits the whole pipeline, with its tuned model, on the dataset's rows. */
export function predictByPipeline(
  { dataset, pipeline, model, seed }: { dataset: Dataset; pipeline: Pipeline; model: string; seed: string },
  rows: NewRows,
): Predictions {
  const probabilities = dataset.target.problem === "classification";
  return new Runner(dataset, rows, seed).predict(
    pipeline,
    { model, modelOptions: pipeline.modelOptions },
    probabilities,
  );
}

export const pipelineSearch: Task<PipelineSettings, PipelineAnswer> = {
  methods: { prototypes: prototypeSearch },
  predict: ({ dataset, settings, seed, answer }, rows) =>
    predictByPipeline({ dataset, pipeline: answer.pipeline, model: settings.model, seed }, rows),
};
