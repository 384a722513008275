// `apply --predict`. Learners keep no fitted form, and a recipe holds no rows, so the model is trained afresh.

import { InputError, quote } from "../core/errors.ts";
import type { Predictions } from "../core/learners/learner.ts";
import { range } from "../core/numeric/arrays.ts";
import { type Target, toDataset } from "../core/table/dataset.ts";
import { findColumn } from "../core/table/held-out.ts";
import { namesOf, type Table } from "../core/table/table.ts";
import { checkNamesFree, findColumns, PREDICTION_COLUMN, predictionColumns } from "../formats/columns.ts";
import { readTable } from "../formats/read-table.ts";
import type { Rewrite } from "../formats/rewrite.ts";
import type { ReadOptions, Source } from "../formats/source.ts";
import { resolveModel } from "../options/suitability.ts";
import { predictByPipeline } from "../tasks/pipeline/search/index.ts";
import type { PipelineStep } from "../tasks/pipeline/step.ts";
import { definitions } from "../tasks/registry.ts";
import { keptColumns } from "./apply.ts";
import type { Recipe } from "./recipe.ts";

/** Adds the columns to a rewrite that makes one row of each. */
export type AddPredictions = (rewrite: Rewrite) => Rewrite;

function adding(
  { values, probabilities }: Predictions,
  { classes }: Target,
  fileName: string,
): AddPredictions {
  const added = predictionColumns(classes);
  const cellsOf = (row: number): string[] => [
    classes[values[row]] ?? String(values[row]),
    ...classes.map((_, label) => String(probabilities[label * values.length + row])),
  ];
  return ({ names, computed = [], rowsFor }) => {
    checkNamesFree(names, added, quote(fileName));
    return {
      names: [...names, ...added],
      computed: [...computed, ...added],
      rowsFor: (cells, row) => rowsFor(cells, row).map((made) => made.concat(cellsOf(row))),
    };
  };
}

/**
 * Fits the recipe's pipeline and tuned model on `train`, and predicts every row of `data`. A step that makes
 * its own predictions needs none of that.
 */
export async function predictRecipe(
  recipe: Recipe,
  { train, data }: { train?: Source; data: Source },
  options: ReadOptions,
): Promise<AddPredictions> {
  const step = recipe.steps[recipe.steps.length - 1];
  if (step.task !== "pipeline") {
    if (!definitions[step.task].addedColumns?.includes(PREDICTION_COLUMN))
      throw new InputError(
        `A ${step.task} recipe has no model for --predict. Leave it out, or use evoprep export.`,
      );
    if (train) throw new InputError("This recipe holds its model, and needs no --train. Leave it out.");
    return (rewrite) => rewrite;
  }
  if (!train)
    throw new InputError(
      "A recipe holds none of your rows, so --predict needs --train with the table to train its model on.",
    );
  const { seed, weightColumn, fitted, pipeline: chosen } = step as PipelineStep;
  const { name: target, problem } = recipe.target;
  const categorical = fitted.intake.categories.map(({ name }) => name);
  const read = async (source: Source, own: ReadOptions): Promise<Table> => {
    const { table } = await readTable(source, { ...options, ...own, categorical });
    findColumns(namesOf(table.columns), keptColumns(recipe), quote(source.name));
    return table;
  };
  const [known, unknown] = [await read(train, { target }), await read(data, {})];
  const features = recipe.model.preparation.map((feature) => findColumn(known.columns, feature));
  const dataset = { ...toDataset(known, { target, problem, weightColumn }), features };
  const { model, modelOptions } = resolveModel(dataset.target, recipe.model.name, chosen.modelOptions);
  const pipeline = { ...chosen, modelOptions };
  const rows = { columns: unknown.columns, rows: range(unknown.rows) };
  return adding(predictByPipeline({ dataset, pipeline, model, seed }, rows), dataset.target, data.name);
}
