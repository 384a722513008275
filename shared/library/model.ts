import type { Coefficients } from "../core/chain/fitted-learner.ts";
import type { Recipe } from "../core/chain/recipe.ts";
import { InputError } from "../core/errors.ts";
import type { Predictions } from "../core/learners/learner.ts";
import { withDigits } from "../formats/prediction-columns.ts";
import type { Unseen } from "../formats/schema/reader.ts";
import type { ReadOptions } from "../formats/source.ts";
import { writeNew } from "../local/files.ts";
import { usePlugins } from "../local/plugins.ts";
import { readModel } from "../local/stored-results.ts";
import type { StoredModel } from "../results/model.ts";
import { decodeModel, encodeModel, estimatorOf, MODEL_FILE, summaryOf } from "../results/model.ts";
import type { Cell, Data } from "./frame.ts";
import { frameOf } from "./frame.ts";
import { readerFor, readFrame } from "./reading.ts";

export interface PredictOptions extends Pick<ReadOptions, "decimal" | "dateOrder" | "missing"> {
  /** Go on even if most of a column's cells are levels that training did not have. */
  allowUnseen?: boolean;
  /** Called with the columns that had such levels. */
  onUnseen?(unseen: Unseen[]): void;
}

/** The classes as a program would hold them: numbers or booleans where the target's column was. */
function labelsOf({ recipe: { target, schema }, labels }: StoredModel): Cell[] {
  const type = schema.columns.find(({ name }) => name === target.name)?.type;
  return (
    labels ??
    target.classes.map((label) =>
      type === "number" ? Number(label) : type === "boolean" ? /^t/i.test(label) : label,
    )
  );
}

/** A job's steps and its fitted model. It scores records in memory. */
export class Model {
  /** The labels, in the order of `predictProbabilities`. */
  readonly classes: Cell[];
  readonly recipe: Recipe;
  private readonly stored: StoredModel;

  constructor(stored: StoredModel, classes = labelsOf(stored)) {
    this.stored = stored;
    this.recipe = stored.recipe;
    this.classes = classes;
  }

  /** From the bytes of a model.bin. */
  static fromBytes(bytes: Uint8Array): Model {
    return new Model(decodeModel(bytes, MODEL_FILE));
  }

  /** Of a linear model. */
  get coefficients(): Coefficients[] | undefined {
    return summaryOf(this.stored).coefficients;
  }

  /** A label or a number for each row. */
  predict(data: Data, options?: PredictOptions): Cell[] {
    const { classes } = this;
    const { digits } = estimatorOf(this.stored);
    return Array.from(this.run(data, options).values, (value) =>
      classes.length > 0 ? classes[value] : withDigits(value, digits),
    );
  }

  predictProbabilities(data: Data, options?: PredictOptions): number[][] {
    if (this.classes.length === 0) throw new InputError("A regression has no probabilities. Use predict.");
    const { values, probabilities } = this.run(data, options);
    return Array.from(values, (_, row) =>
      this.classes.map((_, label) => probabilities[label * values.length + row]),
    );
  }

  toBytes(): Uint8Array {
    return encodeModel(this.stored);
  }

  /** Writes a new file, which `loadModel` and `evoprep predict` read. */
  save(path: string): Promise<void> {
    return writeNew(path, this.toBytes());
  }

  private run(data: Data, { allowUnseen, onUnseen, ...options }: PredictOptions = {}): Predictions {
    const { reads, predict } = estimatorOf(this.stored);
    if (Array.isArray(data) && data.length === 0)
      return { values: new Float64Array(), probabilities: new Float64Array() };
    const frame = frameOf(data);
    const reader = readerFor(frame, this.recipe, reads, options);
    const rows = readFrame(frame, reader);
    if (!allowUnseen) reader.checkSeen("go on with allowUnseen");
    onUnseen?.(reader.unseen);
    return predict(rows);
  }
}

/** From a job's folder, its model.bin, or a file that `save` wrote. */
export async function loadModel(path: string, { plugins }: { plugins?: string[] } = {}): Promise<Model> {
  usePlugins(plugins);
  return new Model(await readModel(path));
}
