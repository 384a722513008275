import type { Recipe } from "../core/chain/recipe.ts";
import type { Finding } from "../core/chain/task-search.ts";
import type { Sample } from "../core/resampling/sample.ts";
import { nearer, outputRows } from "../core/resampling/sample.ts";
import type { Request } from "../job/ingest/request.ts";
import type { Reduction } from "../job/reduce.ts";
import { pickOptions } from "../options/schemas.ts";
import { featuresUsed, recipeOf } from "../results/recipe.ts";
import type { Result } from "../results/result.ts";
import { resultOf } from "../results/result.ts";
import type { StepOptions, TaskName } from "../tasks/registry.ts";
import { stepSchemaOf } from "../tasks/registry.ts";
import { mixedColumns } from "../tasks/sample/output.ts";
import { finalWeights } from "../tasks/weight/index.ts";
import type { Cell, Cells, Data, Frame } from "./frame.ts";
import { frameOf } from "./frame.ts";
import { readerFor } from "./reading.ts";
import type { ChainOptions } from "./search.ts";
import { chainSchema, checkOptions, notFitted, searchFrame } from "./search.ts";

/** What the data means. Given with the data, these override the estimator's own. */
export type DataOptions = Pick<ChainOptions, "problem" | "categorical">;

export type EstimatorOptions<Name extends TaskName = TaskName> = ChainOptions & StepOptions<Name>;

export abstract class TaskEstimator<Name extends TaskName> {
  readonly task: Name;
  readonly options: EstimatorOptions<Name>;
  private state?: { result: Result; recipe: Recipe };

  constructor(task: Name, options = {} as EstimatorOptions<Name>) {
    this.task = task;
    this.options = checkOptions(stepSchemaOf(task).extend(chainSchema.shape), options);
  }

  /** What result.json holds. */
  get result(): Result {
    if (!this.state) throw notFitted();
    return this.state.result;
  }

  /** What recipe.json holds. */
  get recipe(): Recipe {
    if (!this.state) throw notFitted();
    return this.state.recipe;
  }

  /** Its own options, as one of a chain's steps. */
  get step(): Request["steps"][number] {
    return { ...pickOptions(stepSchemaOf(this.task), this.options), task: this.task };
  }

  /** Takes the outcome of a chain whose first `steps` steps end with this one. */
  adopt(reduction: Reduction, steps: number, result = resultOf(reduction)): void {
    this.state = { result, recipe: recipeOf(reduction, steps) };
  }

  protected async search(frame: Frame, targets: Cells, about?: DataOptions): Promise<Finding> {
    const reduction = await searchFrame(frame, targets, [this.step], { ...this.options, ...about });
    this.adopt(reduction, 1);
    return reduction.findings[0];
  }
}

export class EvoFeatureSelection extends TaskEstimator<"select"> {
  constructor(options?: EstimatorOptions<"select">) {
    super("select", options);
  }

  /** The names of the kept columns. */
  get columns(): string[] {
    return featuresUsed(this.recipe);
  }

  async fit(data: Data, targets: Cells, about?: DataOptions): Promise<this> {
    await this.search(frameOf(data), targets, about);
    return this;
  }

  transform<Shape extends Data>(data: Shape): Shape {
    const { columns } = this;
    const frame = frameOf(data);
    const { names } = readerFor(frame, this.recipe, columns);
    return frame.withColumns(
      columns.map((name) => names.indexOf(name)).filter((position) => position >= 0),
    ) as Shape;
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

export class EvoSampling extends TaskEstimator<"sample"> {
  constructor(options?: EstimatorOptions<"sample">) {
    super("sample", options);
  }

  async fitResample<Shape extends Data>(
    data: Shape,
    targets: Cells,
    about?: DataOptions,
  ): Promise<Resampled<Shape>> {
    const frame = frameOf(data);
    const finding = await this.search(frame, targets, about);
    const sample = finding.answer as Sample;
    const { origins, children } = outputRows(sample);
    const { neighbours = [], gaps = [] } = sample.synthetic ?? {};
    const mixed = new Map(mixedColumns(finding.fitted().training).map((column) => [column.name, column]));
    const cellsOf = (name: string, cells: Cells): Cell[] =>
      Array.from(origins, (origin, row) => {
        const [column, child] = [mixed.get(name), children[row]];
        if (!column || child < 0) return cells[origin];
        // A level is text, while the user's own cell may be a number or a boolean.
        if (column.type === "category") return cells[nearer(origin, neighbours[child], gaps[child])];
        return Number.isNaN(column.values[row]) ? null : column.values[row];
      });
    return {
      data: frame.from(frame.names.map((name, position) => cellsOf(name, frame.column(position)))) as Shape,
      targets: cellsOf(finding.dataset.target.name, targets),
      origins: [...origins],
      mixedWith: Array.from(children, (child) => neighbours[child] ?? null),
    };
  }
}

export class EvoWeighting extends TaskEstimator<"weight"> {
  constructor(options?: EstimatorOptions<"weight">) {
    super("weight", options);
  }

  /** A weight for each row. */
  async reweight(data: Data, targets: Cells, about?: DataOptions): Promise<Float64Array> {
    return finalWeights(await this.search(frameOf(data), targets, about));
  }
}
