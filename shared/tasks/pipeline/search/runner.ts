import { BoundedCache } from "../../../core/bounded-cache.ts";
import type { Predictions } from "../../../core/learners/learner.ts";
import { learners } from "../../../core/learners/registry.ts";
import { levelCountsOf } from "../../../core/preparation/preparation.ts";
import { factsOfRows } from "../../../core/preparation/training-set.ts";
import type { ModelSettings } from "../../../core/settings.ts";
import type { Dataset } from "../../../core/table/dataset.ts";
import type { NewRows } from "../../../core/table/new-rows.ts";
import { fitIntake, type Intake, intakeReader, numbersOf } from "./intake.ts";
import { applyFitted, type Fitted, fitOperation, type Rows } from "./operations.ts";
import type { Pipeline } from "./pipeline.ts";

const MEBIBYTE = 1 << 20;
/** About what an object costs beyond its numbers. */
const OVERHEAD_BYTES = 128;

/** Fits are small and expensive, and matrices large and quick to make from them, so neither may push out the other. */
export interface Caches {
  fits: BoundedCache;
  rows: BoundedCache;
}

export function createCaches(): Caches {
  return { fits: new BoundedCache(48 * MEBIBYTE), rows: new BoundedCache(160 * MEBIBYTE) };
}

function bytesOfFit(fitted: Fitted): number {
  if ("kept" in fitted) return OVERHEAD_BYTES + fitted.kept.byteLength;
  if ("synthetic" in fitted) return OVERHEAD_BYTES + 2 * fitted.synthetic.gaps.byteLength;
  return fitted.outputs.reduce(
    (bytes, output) => bytes + OVERHEAD_BYTES + (output.kind === "mix" ? 8 * output.weights.length : 0),
    0,
  );
}

/** The analyses that operators keep beside a matrix may be as large again. */
function bytesOfRows({ train, validation }: Rows): number {
  return 2 * train.values.byteLength + validation.values.byteLength + 8 * OVERHEAD_BYTES;
}

/** Runs pipelines that train on a dataset's rows and predict others. Pipelines that start alike share that work. */
export class Runner {
  private readonly dataset: Dataset;
  private readonly scored: NewRows;
  private readonly seed: string;
  private readonly caches: Caches;

  /** Runners that share caches need different seeds. */
  constructor(dataset: Dataset, scored: NewRows, seed: string, caches = createCaches()) {
    this.dataset = dataset;
    this.scored = scored;
    this.seed = seed;
    this.caches = caches;
  }

  intake(pipeline: Pipeline): Intake {
    const { features, labelled } = this.dataset;
    const make = (): Intake => fitIntake(features, labelled, pipeline.intake);
    return this.caches.fits.get(this.keyOf(pipeline, 0), make, () => OVERHEAD_BYTES * features.length);
  }

  /** `before` gives the rows that reach the operation, and is not called if its fit is known. */
  fitted(
    pipeline: Pipeline,
    position: number,
    before = (): Rows => this.rowsAfter(pipeline, position),
  ): Fitted {
    const make = (): Fitted => fitOperation(pipeline.operations[position], before());
    return this.caches.fits.get(this.keyOf(pipeline, position + 1), make, bytesOfFit);
  }

  /** After the intake and the first `count` operations. */
  rowsAfter(pipeline: Pipeline, count = pipeline.operations.length): Rows {
    const make = (): Rows => {
      if (count === 0) return readRows(this.intake(pipeline), this.dataset, this.scored);
      const before = this.rowsAfter(pipeline, count - 1);
      return applyFitted(
        pipeline.operations[count - 1],
        this.fitted(pipeline, count - 1, () => before),
        before,
      );
    };
    return this.caches.rows.get(this.keyOf(pipeline, count), make, bytesOfRows);
  }

  /** The learner gets the matrices as they are, with no scaling of its own. */
  predict(pipeline: Pipeline, { model, modelOptions }: ModelSettings, probabilities: boolean): Predictions {
    const rows = this.rowsAfter(pipeline);
    const refit = learners[model].prepare(
      { ...rows, once: true },
      { parameters: modelOptions, probabilities, seed: this.seed },
    );
    return refit({ mask: new Uint8Array(rows.train.columns).fill(1), weights: rows.weights });
  }

  private keyOf({ intake, operations }: Pipeline, count: number): string {
    return this.seed + JSON.stringify([intake, operations.slice(0, count)]);
  }
}

export function readRows(intake: Intake, dataset: Dataset, scored: NewRows): Rows {
  const read = intakeReader(intake);
  return {
    ...factsOfRows(dataset),
    train: read({ columns: dataset.features, rows: dataset.labelled }),
    validation: read(scored),
    levelCounts: levelCountsOf(intake.columns),
    parents: dataset.labelled,
    numeric: "given",
    givenNumbers: numbersOf(intake).length,
  };
}
