import { inputsFor, transformRows, transformsOf } from "../core/chain/chain.ts";
import type { FittedStep, Transform } from "../core/chain/task-search.ts";
import { columnFinder } from "../core/table/new-rows.ts";
import type { Column, NumberColumn } from "../core/table/table.ts";
import { namesOf } from "../core/table/table.ts";
import { makeRoom } from "../formats/rewrite.ts";
import type { Reduction } from "../job/reduce.ts";
import type { Result } from "../results/result.ts";
import type { ConstructStep } from "../tasks/construct/search/index.ts";
import { searches } from "../tasks/registry.ts";
import type { DataOptions, EstimatorOptions } from "./estimators.ts";
import { TaskEstimator } from "./estimators.ts";
import type { Cells, Data, Frame } from "./frame.ts";
import { frameOf } from "./frame.ts";
import { readerFor, readFrame } from "./reading.ts";
import { notFitted } from "./search.ts";

export class EvoFeatureConstruction extends TaskEstimator<"construct"> {
  private made?: FittedStep<ConstructStep>;
  private transforms: Transform[] = [];

  constructor(options?: EstimatorOptions<"construct">) {
    super("construct", options);
  }

  /** The names of the new columns. */
  get columns(): string[] {
    return namesOf(this.fitted.step.columns);
  }

  private get fitted(): FittedStep<ConstructStep> {
    if (!this.made) throw notFitted();
    return this.made;
  }

  override adopt(reduction: Reduction, steps: number, result?: Result): void {
    super.adopt(reduction, steps, result);
    this.made = reduction.findings[steps - 1].fitted() as FittedStep<ConstructStep>;
    this.transforms = reduction.findings
      .slice(0, steps)
      .flatMap(({ fitted }) => transformsOf([fitted().step], searches, [fitted().tables]));
  }

  async fit(data: Data, targets: Cells, about?: DataOptions): Promise<this> {
    await this.search(frameOf(data), targets, about);
    return this;
  }

  /** For new rows. On the training rows it would leak their labels, so use `fitTransform` for those. */
  transform<Shape extends Data>(data: Shape): Shape {
    const { columns, transforms } = this;
    const frame = frameOf(data);
    const rows = readFrame(frame, readerFor(frame, this.recipe, inputsFor(transforms, columns)));
    return this.joined(frame, transformRows(transforms, rows).columns) as Shape;
  }

  /** The training rows, with cross-fitted values. */
  async fitTransform<Shape extends Data>(data: Shape, targets: Cells, about?: DataOptions): Promise<Shape> {
    await this.fit(data, targets, about);
    return this.joined(frameOf(data), this.fitted.training.features) as Shape;
  }

  private joined(frame: Frame, computed: Column[]): Data {
    const replaced = this.recipe.columns.filter((name) => !this.fitted.step.keeps.includes(name));
    const { names } = readerFor(frame, this.recipe, []);
    const kept = [...frame.names.keys()].filter((position) => !replaced.includes(names[position]));
    const made = columnFinder(this.columns)(computed) as NumberColumn[];
    const keptNames = kept.map((position) => frame.names[position]);
    return frame.from(
      [
        ...kept.map((position) => Array.from(frame.column(position))),
        ...made.map(({ values }) => Array.from(values, (value) => (Number.isNaN(value) ? null : value))),
      ],
      [...makeRoom(keptNames, this.columns), ...this.columns],
    );
  }
}
