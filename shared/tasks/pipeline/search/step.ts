import { columnsOfMatrix } from "../../../core/chain/chain.ts";
import type { Answered, FittedStep } from "../../../core/chain/task-search.ts";
import type { MethodContext } from "../../../core/methods/method.ts";
import { range } from "../../../core/numeric/arrays.ts";
import type { Output } from "../../../core/operators/outputs.ts";
import { preparedNames } from "../../../core/preparation/preparation.ts";
import type { Settings } from "../../../core/settings.ts";
import { carriedNames, rolesAfter } from "../../../core/table/dataset.ts";
import { freeNames } from "../../../core/table/table.ts";
import type { Intake } from "./intake.ts";
import { applyFitted, fitOperation } from "./operations.ts";
import type { Operation, Pipeline } from "./pipeline.ts";
import { leavesAsIs, STEP_OF } from "./pipeline.ts";
import { Runner, readRows } from "./runner.ts";

export interface FittedPipeline {
  pipeline: Pipeline;
  /** As fitted on all the rows, less its rebalancing, which new rows never meet. */
  fitted: { intake: Intake; transforms: Output[][] };
}

export interface PipelineStep extends FittedPipeline {
  task: "pipeline";
  /** The names of the columns that it makes. */
  outputs: string[];
}

const rebalances = ({ operator }: Operation): boolean => STEP_OF[operator] === "R";

export function fitPipeline(pipeline: Pipeline, { dataset, seed }: MethodContext): FittedPipeline {
  const runner = new Runner(dataset, { columns: dataset.features, rows: new Int32Array(0) }, seed);
  const transforms = pipeline.operations.flatMap((operation, position) =>
    rebalances(operation) ? [] : [(runner.fitted(pipeline, position) as { outputs: Output[] }).outputs],
  );
  // The export must not ask for more components than there were.
  const operations = pipeline.operations.map((operation, position) => {
    if (!("components" in operation)) return operation;
    const { outputs } = runner.fitted(pipeline, position) as { outputs: Output[] };
    return { ...operation, components: outputs.filter(({ kind }) => kind === "mix").length };
  });
  return { pipeline: { ...pipeline, operations }, fitted: { intake: runner.intake(pipeline), transforms } };
}

/** A column keeps its name through scaling. Bins and components are numbered. */
function namesAfter(names: string[], outputs: Output[]): string[] {
  let bin = 0;
  return outputs.map((output, place) => {
    if (output.kind === "mix") return `component ${place + 1}`;
    if (output.kind !== "within") return names[output.from];
    bin = output.low === undefined ? 1 : bin + 1;
    return `${names[output.from]}=bin ${bin}`;
  });
}

/** The names of the columns that the pipeline makes. None is one that the job's table carries through. */
export function outputNames({ intake, transforms }: FittedPipeline["fitted"], settings: Settings): string[] {
  return freeNames(
    transforms.reduce(namesAfter, intake.columns.flatMap(preparedNames)),
    carriedNames(settings),
  );
}

export function fitPipelineStep({
  dataset,
  settings,
  answer,
}: Answered<Settings, FittedPipeline>): FittedStep<PipelineStep> {
  const { pipeline, fitted } = answer;
  const outputs = outputNames(fitted, settings);
  const step = { task: "pipeline" as const, pipeline, outputs, fitted };
  const { modelOptions } = pipeline;
  if (leavesAsIs(pipeline)) return { step, training: dataset, modelOptions };
  const transforms = [...fitted.transforms];
  const { train, parents, neighbours } = pipeline.operations.reduce(
    (rows, operation) =>
      applyFitted(
        operation,
        rebalances(operation) ? fitOperation(operation, rows) : { outputs: transforms.shift() as Output[] },
        rows,
      ),
    readRows(fitted.intake, dataset, { columns: dataset.features, rows: new Int32Array(0) }),
  );
  const training = {
    ...rolesAfter(dataset, parents, neighbours),
    features: columnsOfMatrix(train, outputs),
    labelled: range(train.rows),
  };
  return { step, training, modelOptions };
}
