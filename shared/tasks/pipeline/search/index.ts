import type { TaskSearch } from "../../../core/chain/task-search.ts";
import { transform } from "../../../core/operators/outputs.ts";
import type { Matrix } from "../../../core/table/matrix.ts";
import type { NewRows } from "../../../core/table/new-rows.ts";
import { namesOf } from "../../../core/table/table.ts";
import { thresholdRival } from "../../../core/verdict/rebalancing.ts";
import { intakeReader } from "./intake.ts";
import type { PipelineAnswer } from "./method.ts";
import { prototypeSearch } from "./method.ts";
import type { PipelineContext, PipelineSettings } from "./pipeline.ts";
import { leavesAsIs } from "./pipeline.ts";
import { meetsTuning, tuningRival } from "./rivals.ts";
import type { PipelineStep } from "./step.ts";
import { fitPipeline, fitPipelineStep } from "./step.ts";

export const search: TaskSearch<PipelineSettings, PipelineAnswer, PipelineStep> = {
  methods: { prototypes: prototypeSearch },
  fit: fitPipelineStep,
  refit({ pipeline }, context) {
    const answer = { ...fitPipeline(pipeline, context), score: Number.NaN, prototypes: [] };
    return { ...(context as PipelineContext), answer };
  },
  transformOf({ pipeline, fitted: { intake, transforms }, outputs }) {
    if (leavesAsIs(pipeline)) return { keeps: namesOf(intake.columns), reads: [], makes: [] };
    const read = intakeReader(intake);
    const make = (rows: NewRows): Matrix =>
      transforms.reduce((matrix, made) => transform(made, matrix), read(rows));
    return { keeps: [], reads: namesOf(intake.columns), makes: outputs, make };
  },
  rivals: (trial, finding) => ({ ...tuningRival(trial, finding), ...thresholdRival(trial) }),
  // The rival's candidates share one prepared table, which makes them about half as expensive.
  rivalEvaluations: (settings) => (meetsTuning(settings) ? Math.ceil(settings.evaluations / 2) : 0),
};
