import { InputError } from "../core/errors.ts";
import { DEFAULT_MODEL } from "../job/ingest/resolve.ts";
import type { TaskName } from "../tasks/registry.ts";
import type { TaskEstimator } from "./estimators.ts";
import { EvoWeighting } from "./estimators.ts";
import type { Cells, Data } from "./frame.ts";
import { frameOf } from "./frame.ts";
import { Predictor } from "./predictor.ts";
import type { ChainOptions } from "./search.ts";
import { chainSchema, checkOptions, searchFrame } from "./search.ts";

export type EstimatorStep = { [Name in TaskName]: TaskEstimator<Name> }[TaskName];

/** What any step says of these columns holds for the whole chain. */
const COLUMN_LISTS = ["categorical", "ignore", "use"] as const;

/** Steps that end in a model, searched and checked as one chain. Sampling and weighting act only while fitting. */
export class Pipeline extends Predictor {
  readonly steps: EstimatorStep[];
  private readonly options: ChainOptions;

  constructor(steps: EstimatorStep[], options: ChainOptions = {}) {
    super();
    if (steps.slice(0, -1).some((step) => step instanceof EvoWeighting)) {
      throw new InputError("Weights are for the learner, so EvoWeighting must be the pipeline's last step.");
    }
    this.steps = steps;
    this.options = checkOptions(chainSchema, options);
  }

  async fit(data: Data, targets: Cells): Promise<this> {
    const shared = this.sharedOptions();
    const steps = this.steps.map(({ step, options: { model = shared.model, modelOptions } }) =>
      model === shared.model ? step : { searchModel: model, searchModelOptions: modelOptions, ...step },
    );
    const reduction = await (steps.length > 0
      ? searchFrame(frameOf(data), targets, steps, shared)
      : searchFrame(frameOf(data), targets, [{ task: "select", method: "none" }], { check: 0, ...shared }));
    this.keep(reduction, targets);
    for (const [at, step] of this.steps.entries()) step.adopt(reduction, at + 1, this.result);
    return this;
  }

  /** The pipeline's own options, and for any other the first step's that sets it. */
  private sharedOptions(): ChainOptions {
    const all: ChainOptions[] = [this.options, ...this.steps.map((step) => step.options)];
    const given = all
      .toReversed()
      .flatMap((options) => Object.entries(options).filter(([, value]) => value !== undefined));
    const { model = DEFAULT_MODEL, modelOptions } =
      all.find((options) => options.model || options.modelOptions) ?? {};
    const lists = COLUMN_LISTS.map((name) => [
      name,
      [...new Set(all.flatMap((options) => options[name] ?? []))],
    ]);
    return { ...Object.fromEntries([...given, ...lists]), model, modelOptions };
  }
}
