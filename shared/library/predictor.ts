import type { Reduction } from "../job/reduce.ts";
import { modelOf, summaryOf } from "../results/model.ts";
import { recipeOf } from "../results/recipe.ts";
import type { Result } from "../results/result.ts";
import { resultOf } from "../results/result.ts";
import type { Cell, Cells, Data } from "./frame.ts";
import type { PredictOptions } from "./model.ts";
import { loadModel, Model } from "./model.ts";
import { notFitted } from "./search.ts";

/** A search that ends in a model. */
export abstract class Predictor {
  private fitted?: { model: Model; result: Result };

  /** Gives the saved `Model`, which predicts but cannot be fitted again. */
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

  abstract fit(data: Data, targets: Cells): Promise<this>;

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

  protected keep(reduction: Reduction, targets: Cells): void {
    const { classes, values } = reduction.findings[0].dataset.target;
    const given = classes.map((_, label) => targets[values.indexOf(label)]);
    const labels = given.map((label, at) =>
      typeof label === "number" || typeof label === "boolean" ? label : classes[at],
    );
    const stored = { ...modelOf(reduction, recipeOf(reduction)), labels };
    this.fitted = {
      model: new Model(stored, given),
      result: { ...resultOf(reduction), model: summaryOf(stored) },
    };
  }
}
