import * as z from "zod";
import { InputError } from "../core/errors.ts";
import type { Predictions } from "../core/learners/learner.ts";
import { prepareModel } from "../core/methods/scoring.ts";
import { gather, range } from "../core/numeric/arrays.ts";
import type { ModelSettings } from "../core/settings.ts";
import { type Dataset, toDataset } from "../core/table/dataset.ts";
import { namesOf } from "../core/table/table.ts";
import { findColumns } from "../formats/columns.ts";
import { DEFAULT_MODEL } from "../job/ingest/resolve.ts";
import { readSchema } from "../options/reading.ts";
import { problemSchema } from "../options/schemas.ts";
import { checkTakesWeights, resolveModel } from "../options/suitability.ts";
import { parseOptions } from "../options/validation.ts";
import {
  checkWidth,
  type DataOptions,
  EvoFeatureSelection,
  EvoSampling,
  EvoWeighting,
  notFitted,
} from "./estimators.ts";
import { type Cell, type Cells, type Data, frameOf } from "./frame.ts";
import { toColumn, toTable } from "./to-table.ts";

const modelSchema = z.strictObject({
  ...problemSchema.pick({ model: true, modelOptions: true, problem: true, seed: true }).shape,
  categorical: readSchema.shape.categorical,
});

export type PipelineStep = EvoFeatureSelection | EvoSampling | EvoWeighting;
export type ModelOptions = z.infer<typeof modelSchema>;

interface Fitted {
  givenNames: string[];
  dataset: Dataset;
  weights?: Float64Array;
  settings: ModelSettings;
  classes: Cell[];
}

/** Steps that end in a learner. Sampling and weighting act while fitting, and never on rows to predict. */
export class Pipeline {
  readonly steps: PipelineStep[];
  private readonly options: ModelOptions;
  private fitted?: Fitted;

  constructor(steps: PipelineStep[], options: ModelOptions = {}) {
    if (steps.slice(0, -1).some((step) => step instanceof EvoWeighting)) {
      throw new InputError("Weights are for the learner, so EvoWeighting must be the pipeline's last step.");
    }
    this.steps = steps;
    this.options = parseOptions(modelSchema, options);
  }

  /** The labels, in the order of `predictProbabilities`. */
  get classes(): Cell[] {
    if (!this.fitted) throw notFitted();
    return this.fitted.classes;
  }

  async fit(given: Data, givenTargets: Cells): Promise<this> {
    const frame = frameOf(given);
    const categorical = [this.options, ...this.steps.map((step) => step.options)].flatMap(
      (each) => each.categorical ?? [],
    );
    const start = toTable(frame, givenTargets, categorical);
    const { target: firstTarget, features } = toDataset(start.table, {
      target: start.target,
      problem: this.options.problem ?? this.steps.find((step) => step.options.problem)?.options.problem,
    });
    const { problem } = firstTarget;
    const { model = DEFAULT_MODEL } = this.options;
    const settings = resolveModel(firstTarget, model, this.options.modelOptions);
    if (this.steps.at(-1) instanceof EvoWeighting) checkTakesWeights({ model, problem });
    const isCategory = new Set(namesOf(features.filter(({ type }) => type === "category")));

    // As named columns, which keep their names when some are dropped.
    let data: Data = Object.fromEntries(frame.names.map((name, position) => [name, frame.column(position)]));
    let targets = givenTargets;
    let weights: Float64Array | undefined;
    const shared = (): DataOptions => ({
      problem,
      categorical: Object.keys(data).filter((name) => isCategory.has(name)),
    });
    for (const step of this.steps) {
      if (step instanceof EvoFeatureSelection) data = await step.fitTransform(data, targets, shared());
      else if (step instanceof EvoSampling)
        ({ data, targets } = await step.fitResample(data, targets, shared()));
      else weights = await step.reweight(data, targets, shared());
    }

    const { table, target } = toTable(frameOf(data), targets, shared().categorical);
    const dataset = toDataset(table, { target, problem });
    const classes = dataset.target.classes.map((_, label) => targets[dataset.target.values.indexOf(label)]);
    this.fitted = {
      givenNames: frame.names,
      dataset,
      settings,
      classes,
      weights: weights && gather(weights, dataset.labelled),
    };
    return this;
  }

  /** A label or a number for each row. */
  predict(data: Data): Cell[] {
    const { classes } = this;
    return Array.from(this.run(data, false).values, (value) => (classes.length > 0 ? classes[value] : value));
  }

  predictProbabilities(data: Data): number[][] {
    if (this.classes.length === 0) throw new InputError("A regression has no probabilities. Use predict.");
    const { values, probabilities } = this.run(data, true);
    return Array.from(values, (_, row) =>
      this.classes.map((_, label) => probabilities[label * values.length + row]),
    );
  }

  private run(data: Data, probabilities: boolean): Predictions {
    if (!this.fitted) throw notFitted();
    const { givenNames, dataset, settings, weights } = this.fitted;
    const frame = frameOf(data);
    checkWidth(frame, givenNames.length);
    const columns = findColumns(frame.names, namesOf(dataset.features), "The data").map(
      (position, feature) => {
        const { name, type } = dataset.features[feature];
        return toColumn(name, frame.column(position), type === "category");
      },
    );
    const options = { ...settings, probabilities, seed: String(this.options.seed ?? 0) };
    return prepareModel(dataset, { columns, rows: range(frame.rows) }, options)({ weights });
  }
}
