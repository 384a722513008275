import type { TaskSearch } from "../../../core/chain/task-search.ts";
import { transform } from "../../../core/operators/outputs.ts";
import type { NewRows } from "../../../core/table/held-out.ts";
import type { Matrix } from "../../../core/table/matrix.ts";
import { namesOf } from "../../../core/table/table.ts";
import { rebalancingRivals } from "../../../core/verdict/rebalancing.ts";
import { intakeReader } from "./intake.ts";
import type { PipelineAnswer } from "./method.ts";
import { prototypeSearch } from "./method.ts";
import type { PipelineContext, PipelineSettings } from "./pipeline.ts";
import type { PipelineStep } from "./step.ts";
import { fitPipeline, fitPipelineStep } from "./step.ts";

export const search: TaskSearch<PipelineSettings, PipelineAnswer, PipelineStep> = {
  methods: { prototypes: prototypeSearch },
  fit: fitPipelineStep,
  refit({ pipeline }, context) {
    const answer = { ...fitPipeline(pipeline, context), score: Number.NaN, prototypes: [] };
    return { ...(context as PipelineContext), answer };
  },
  transformOf({ fitted: { intake, transforms }, outputs }) {
    const read = intakeReader(intake);
    const make = (rows: NewRows): Matrix =>
      transforms.reduce((matrix, made) => transform(made, matrix), read(rows));
    return { keeps: [], reads: namesOf(intake.columns), makes: outputs, make };
  },
  rivals: rebalancingRivals,
};
