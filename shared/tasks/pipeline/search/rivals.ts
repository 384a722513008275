import type { Finding, Rivals, Trial } from "../../../core/chain/task-search.ts";
import { predictWith } from "../../../core/chain/threshold.ts";
import type { Predictions } from "../../../core/learners/learner.ts";
import { answerInPlace } from "../../../core/methods/in-place.ts";
import { sum } from "../../../core/numeric/arrays.ts";
import type { Dataset } from "../../../core/table/dataset.ts";
import type { NewRows } from "../../../core/table/new-rows.ts";
import { prototypeSearch } from "./method.ts";
import type { PipelineSettings } from "./pipeline.ts";
import { Runner } from "./runner.ts";

export function meetsTuning({ tuned, tuningShare }: PipelineSettings): boolean {
  return tuned.length > 0 && tuningShare < 1;
}

/** The model, tuned with as many candidates as the pipeline's whole search scored. */
export function tuningRival({ untouched, rows }: Trial, finding: Finding<PipelineSettings>): Rivals {
  if (!meetsTuning(finding.settings)) return {};
  const spent = sum(finding.outcomes.flat().map(({ evaluations }) => evaluations));
  const alone = { tuningShare: 1, finalists: 1, runs: 1 };
  const settings = { ...finding.settings, ...alone, evaluations: spent, time: undefined };
  const context = { ...untouched, settings };
  const predict = (): Predictions => {
    const { pipeline } = answerInPlace(prototypeSearch, context);
    const runs = (training: Dataset) => ({
      predict: (scored: NewRows) =>
        new Runner(training, scored, context.seed).predict(
          pipeline,
          { model: settings.model, modelOptions: pipeline.modelOptions },
          training.target.classes.length > 0,
        ),
    });
    return predictWith(context, context.dataset, runs, rows);
  };
  const { preset, ranges, evaluations } = finding.settings.asked.step;
  return {
    "tuning the model alone": {
      job: { task: "pipeline", preset, ranges, evaluations, tuningShare: 1 },
      predict,
    },
  };
}
