import * as z from "zod";
import { InputError } from "../core/errors.ts";
import type { TaskName } from "../core/tasks/registry.ts";
import type { Answer } from "../core/tasks/task.ts";
import { findColumns, keptColumns } from "../job/apply.ts";
import { hostSchema, searchSchema } from "../job/options.ts";
import { readSchema } from "../job/read-options.ts";
import { type Recipe, recipeOf } from "../job/recipe.ts";
import { resolveSettings } from "../job/resolve.ts";
import { type Result, resultOf } from "../job/result.ts";
import { parseOptions } from "../job/validation.ts";
import type { Watching } from "../local/drive.ts";
import { runTable } from "../local/run-table.ts";
import { type Cells, type Data, type Frame, frameOf, pickCells } from "./frame.ts";
import { toTable } from "./to-table.ts";

const estimatorSchema = z.strictObject({
  ...searchSchema.shape,
  ...hostSchema.shape,
  categorical: readSchema.shape.categorical,
});

export type EstimatorOptions = z.infer<typeof estimatorSchema> & Watching;

/** What the data means. Given with the data, these override the estimator's own. */
export type DataOptions = Pick<EstimatorOptions, "problem" | "categorical">;

export function notFitted(): InputError {
  return new InputError("Nothing has been fitted yet. Fit first, and await it.");
}

export abstract class Estimator<Task extends TaskName> {
  readonly options: EstimatorOptions;
  private fitted?: { result: Result; recipe: Recipe };

  constructor({ onProgress, signal, ...options }: EstimatorOptions = {}) {
    this.options = { ...parseOptions(estimatorSchema, options), onProgress, signal };
  }

  /** What result.json holds. */
  get result(): Result {
    if (!this.fitted) throw notFitted();
    return this.fitted.result;
  }

  /** What recipe.json holds. */
  get recipe(): Recipe {
    if (!this.fitted) throw notFitted();
    return this.fitted.recipe;
  }

  protected async search(
    task: Task,
    frame: Frame,
    targets: Cells,
    about?: DataOptions,
  ): Promise<Extract<Answer, { task: Task }>> {
    const options = { ...this.options, ...about };
    const { table, target } = toTable(frame, targets, options.categorical);
    const reduction = await runTable(table, resolveSettings(task, table, { ...options, target }), options);
    this.fitted = { result: resultOf(reduction), recipe: recipeOf(reduction) };
    return reduction.answer as Extract<Answer, { task: Task }>;
  }
}

export class EvoFeatureSelection extends Estimator<"select"> {
  /** The names of the kept columns. */
  get columns(): string[] {
    return keptColumns(this.recipe);
  }

  async fit(data: Data, targets: Cells, about?: DataOptions): Promise<this> {
    await this.search("select", frameOf(data), targets, about);
    return this;
  }

  transform<Shape extends Data>(data: Shape): Shape {
    const frame = frameOf(data);
    checkWidth(frame, this.recipe.columns);
    return frame.withColumns(findColumns(frame.names, this.columns, "The data")) as Shape;
  }

  async fitTransform<Shape extends Data>(data: Shape, targets: Cells, about?: DataOptions): Promise<Shape> {
    return (await this.fit(data, targets, about)).transform(data);
  }
}

/** Columns that have only positions for names could be mismatched without a sign. */
export function checkWidth({ names, positional }: Frame, fitted: string[]): void {
  if (positional && names.length !== fitted.length) {
    throw new InputError(
      `The rows have ${names.length} cells, but those that were fitted had ${fitted.length}.`,
    );
  }
}

export interface Resampled<Shape, Targets> {
  data: Shape;
  targets: Targets;
  /** For each row, the index of the given row that it copies. */
  origins: number[];
}

export class EvoSampling extends Estimator<"sample"> {
  async fitResample<Shape extends Data, Targets extends Cells>(
    data: Shape,
    targets: Targets,
    about?: DataOptions,
  ): Promise<Resampled<Shape, Targets>> {
    const frame = frameOf(data);
    const { counts } = await this.search("sample", frame, targets, about);
    const origins = [...counts].flatMap((count, row): number[] => Array(count).fill(row));
    return { data: frame.withRows(origins) as Shape, targets: pickCells(targets, origins), origins };
  }
}

export class EvoWeighting extends Estimator<"weight"> {
  /** A weight for each row. */
  async reweight(data: Data, targets: Cells, about?: DataOptions): Promise<Float64Array> {
    return (await this.search("weight", frameOf(data), targets, about)).weights;
  }
}
