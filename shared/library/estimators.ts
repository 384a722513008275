import type { Finding } from "../core/chain/task-search.ts";
import { InputError } from "../core/errors.ts";
import type { Sample, SamplingSettings } from "../core/resampling/sample.ts";
import type { Settings } from "../core/settings.ts";
import { findColumns } from "../formats/columns.ts";
import { taskRequest } from "../job/ingest/request.ts";
import { resolveRequest } from "../job/ingest/resolve.ts";
import type { Watching } from "../local/drive.ts";
import { usePlugins } from "../local/plugins.ts";
import { runTable } from "../local/run-table.ts";
import { readSchema } from "../options/reading.ts";
import {
  type HostOptions,
  hostSchema,
  type ProblemOptions,
  problemSchema,
  type StepOptions,
  stepSchemaOf,
} from "../options/schemas.ts";
import { parseOptions } from "../options/validation.ts";
import { keptColumns } from "../results/apply.ts";
import { type Recipe, recipeOf } from "../results/recipe.ts";
import { type Result, resultOf } from "../results/result.ts";
import { childrenByRow, mixedCells } from "../tasks/sample/index.ts";
import { finalWeights } from "../tasks/weight/index.ts";
import type { Weighting } from "../tasks/weight/search/weighting.ts";
import { type Cell, type Cells, type Data, type Frame, frameOf } from "./frame.ts";
import { toTable } from "./to-table.ts";

/** What the data means. Given with the data, these override the estimator's own. */
export interface DataOptions extends Pick<ProblemOptions, "problem"> {
  categorical?: string[];
}

export type EstimatorOptions = DataOptions &
  ProblemOptions &
  StepOptions &
  HostOptions &
  Watching & { plugins?: string[] };

export function notFitted(): InputError {
  return new InputError("Nothing has been fitted yet. Fit first, and await it.");
}

/** Columns that have only positions for names could be mismatched without a sign. */
export function checkWidth({ names, positional }: Frame, fittedWidth: number): void {
  if (positional && names.length !== fittedWidth) {
    throw new InputError(
      `The rows have ${names.length} cells, but those that were fitted had ${fittedWidth}.`,
    );
  }
}

export abstract class Estimator<Options extends Settings, Answer> {
  readonly options: EstimatorOptions;
  private readonly task: string;
  private state?: { result: Result; recipe: Recipe; width: number };

  constructor(task: string, { onProgress, signal, plugins, ...options }: EstimatorOptions = {}) {
    usePlugins(plugins);
    const own = { ...problemSchema.shape, ...hostSchema.shape, categorical: readSchema.shape.categorical };
    this.task = task;
    this.options = { ...parseOptions(stepSchemaOf(task).extend(own), options), onProgress, signal };
  }

  /** What result.json holds. */
  get result(): Result {
    return this.fitted.result;
  }

  /** What recipe.json holds. */
  get recipe(): Recipe {
    return this.fitted.recipe;
  }

  protected get fitted(): { result: Result; recipe: Recipe; width: number } {
    if (!this.state) throw notFitted();
    return this.state;
  }

  protected async search(
    frame: Frame,
    targets: Cells,
    about?: DataOptions,
  ): Promise<Finding<Options, Answer>> {
    const { onProgress, signal, ...options } = { ...this.options, ...about };
    const { table, target } = toTable(frame, targets, options.categorical);
    const { steps } = resolveRequest(table, taskRequest(this.task, { ...options, target }));
    const reduction = await runTable(table, steps, { ...options, onProgress, signal });
    this.state = { result: resultOf(reduction), recipe: recipeOf(reduction), width: frame.names.length };
    return reduction.findings[0] as Finding<Options, Answer>;
  }
}

export class EvoFeatureSelection extends Estimator<Settings, unknown> {
  constructor(options?: EstimatorOptions) {
    super("select", options);
  }

  /** The names of the kept columns. */
  get columns(): string[] {
    return keptColumns(this.recipe);
  }

  async fit(data: Data, targets: Cells, about?: DataOptions): Promise<this> {
    await this.search(frameOf(data), targets, about);
    return this;
  }

  transform<Shape extends Data>(data: Shape): Shape {
    const frame = frameOf(data);
    checkWidth(frame, this.fitted.width);
    return frame.withColumns(findColumns(frame.names, this.columns, "The data")) as Shape;
  }

  async fitTransform<Shape extends Data>(data: Shape, targets: Cells, about?: DataOptions): Promise<Shape> {
    return (await this.fit(data, targets, about)).transform(data);
  }
}

export interface Resampled<Shape> {
  data: Shape;
  targets: Cell[];
  /** For each row, the index of the given row that it copies, or that it was synthesised from. */
  origins: number[];
  /** For a synthesised row, the index of the row that it was mixed with; else null. */
  mixedWith: (number | null)[];
}

export class EvoSampling extends Estimator<SamplingSettings, Sample> {
  constructor(options?: EstimatorOptions) {
    super("sample", options);
  }

  async fitResample<Shape extends Data>(
    data: Shape,
    targets: Cells,
    about?: DataOptions,
  ): Promise<Resampled<Shape>> {
    const frame = frameOf(data);
    const finding = await this.search(frame, targets, about);
    const { counts, synthetic } = finding.answer;
    const rows = childrenByRow(finding.answer).flatMap((children, origin) =>
      [...Array(counts[origin]).fill(undefined), ...children].map((child?: number) => ({
        origin,
        mixedWith: child === undefined ? null : (synthetic?.neighbours[child] ?? null),
        mixed: child === undefined ? undefined : mixedCells(finding, child),
      })),
    );
    const cellsOf = (name: string, cells: Cells, isCategory: boolean): Cell[] =>
      rows.map(({ origin, mixedWith, mixed }) => {
        if (!mixed?.has(name) || mixedWith === null) return cells[origin];
        if (!isCategory) return mixed.get(name);
        // A level is text, while the user's own cell may be a number or a boolean.
        return String(cells[origin] ?? "") === (mixed.get(name) ?? "") ? cells[origin] : cells[mixedWith];
      });
    const categories = new Set(
      finding.dataset.features.filter(({ type }) => type === "category").map(({ name }) => name),
    );
    const columns = frame.names.map((name, position) =>
      cellsOf(name, frame.column(position), categories.has(name)),
    );
    return {
      data: frame.from(columns) as Shape,
      targets: cellsOf(finding.dataset.target.name, targets, false),
      origins: rows.map(({ origin }) => origin),
      mixedWith: rows.map(({ mixedWith }) => mixedWith),
    };
  }
}

export class EvoWeighting extends Estimator<Settings, Weighting> {
  constructor(options?: EstimatorOptions) {
    super("weight", options);
  }

  /** A weight for each row. */
  async reweight(data: Data, targets: Cells, about?: DataOptions): Promise<Float64Array> {
    return finalWeights(await this.search(frameOf(data), targets, about));
  }
}
