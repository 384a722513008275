import { InputError } from "../core/errors.ts";
import { DEFAULT_MODEL } from "../job/ingest/resolve.ts";
import { modelOf, summaryOf } from "../results/model.ts";
import { recipeOf } from "../results/recipe.ts";
import type { Result } from "../results/result.ts";
import { resultOf } from "../results/result.ts";
import type { TaskName } from "../tasks/registry.ts";
import type { TaskEstimator } from "./estimators.ts";
import { EvoWeighting } from "./estimators.ts";
import type { Cell, Cells, Data } from "./frame.ts";
import { frameOf } from "./frame.ts";
import type { PredictOptions } from "./model.ts";
import { loadModel, Model } from "./model.ts";
import type { ChainOptions } from "./search.ts";
import { chainSchema, checkOptions, notFitted, searchFrame } from "./search.ts";

export type EstimatorStep = { [Name in TaskName]: TaskEstimator<Name> }[TaskName];
export type ModelOptions = ChainOptions;

/** What any step says of these columns holds for the whole chain. */
const COLUMN_LISTS = ["categorical", "ignore", "use"] as const;

/** Steps that end in a model, searched and checked as one chain. Sampling and weighting act only while fitting. */
export class Pipeline {
  readonly steps: EstimatorStep[];
  private readonly options: ModelOptions;
  private fitted?: { model: Model; result: Result };

  constructor(steps: EstimatorStep[], options: ModelOptions = {}) {
    if (steps.slice(0, -1).some((step) => step instanceof EvoWeighting)) {
      throw new InputError("Weights are for the learner, so EvoWeighting must be the pipeline's last step.");
    }
    this.steps = steps;
    this.options = checkOptions(chainSchema, options);
  }

  /** A pipeline that was saved comes back as its model, which predicts as it did. */
  static load(path: string, options?: { plugins?: string[] }): Promise<Model> {
    return loadModel(path, options);
  }

  get model(): Model {
    if (!this.fitted) throw notFitted();
    return this.fitted.model;
  }

  /** What result.json holds. Its verdict covers all the steps. */
  get result(): Result {
    if (!this.fitted) throw notFitted();
    return this.fitted.result;
  }

  /** The labels, in the order of `predictProbabilities`. */
  get classes(): Cell[] {
    return this.model.classes;
  }

  async fit(data: Data, targets: Cells): Promise<this> {
    const shared = this.sharedOptions();
    const steps = this.steps.map(({ step, options: { model = shared.model, modelOptions } }) =>
      model === shared.model ? step : { searchModel: model, searchModelOptions: modelOptions, ...step },
    );
    const reduction = await (steps.length > 0
      ? searchFrame(frameOf(data), targets, steps, shared)
      : searchFrame(frameOf(data), targets, [{ task: "select", method: "none" }], { check: 0, ...shared }));
    const { classes, values } = reduction.findings[0].dataset.target;
    const given = classes.map((_, label) => targets[values.indexOf(label)]);
    const labels = given.map((label, at) =>
      typeof label === "number" || typeof label === "boolean" ? label : classes[at],
    );
    const stored = { ...modelOf(reduction, recipeOf(reduction)), labels };
    const result = { ...resultOf(reduction), model: summaryOf(stored) };
    for (const [at, step] of this.steps.entries()) step.adopt(reduction, at + 1, result);
    this.fitted = { model: new Model(stored, given), result };
    return this;
  }

  /** A label or a number for each row. */
  predict(data: Data, options?: PredictOptions): Cell[] {
    return this.model.predict(data, options);
  }

  predictProbabilities(data: Data, options?: PredictOptions): number[][] {
    return this.model.predictProbabilities(data, options);
  }

  save(path: string): Promise<void> {
    return this.model.save(path);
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
