// `--train`: the recipe's choices, fitted on other rows with no search.

import { fitChain, refitSteps } from "../core/chain/chain.ts";
import type { Recipe } from "../core/chain/recipe.ts";
import { seedOf } from "../core/chain/task-search.ts";
import { learners } from "../core/learners/registry.ts";
import type { MethodContext } from "../core/methods/method.ts";
import { metrics } from "../core/metrics/registry.ts";
import type { Settings } from "../core/settings.ts";
import { toDataset } from "../core/table/dataset.ts";
import type { ColumnSchema, Schema } from "../core/table/schema.ts";
import { schemaOf } from "../core/table/schema.ts";
import { findName, namesOf } from "../core/table/table.ts";
import { readLabelledTable } from "../formats/schema/later-table.ts";
import type { ReadOptions, Source } from "../formats/source.ts";
import { resolveRows } from "../job/ingest/rows.ts";
import { resolveModel } from "../options/suitability.ts";
import { searches } from "../tasks/registry.ts";
import type { StoredModel } from "./model.ts";
import { missingPart } from "./model.ts";
import { featuresUsed } from "./recipe.ts";

/** A recipe of format 1 describes only the features. */
function withRoles({
  schema,
  target: { name, problem, classes },
  training: { weightColumn },
}: Recipe): Schema {
  if (!schema.partial) return schema;
  const isNumber = problem === "regression" || classes.every((label) => String(Number(label)) === label);
  const target: ColumnSchema = isNumber
    ? { name, type: "number" }
    : { name, type: "category", levels: classes };
  const weights: ColumnSchema[] = weightColumn === undefined ? [] : [{ name: weightColumn, type: "number" }];
  return { ...schema, columns: [...schema.columns, target, ...weights] };
}

export async function refitModel(recipe: Recipe, source: Source, options: ReadOptions): Promise<StoredModel> {
  const { name: target, problem } = recipe.target;
  const { weightColumn, groupColumn, timeColumn, seed } = recipe.training;
  const schema = withRoles(recipe);
  const names = namesOf(schema.columns);
  const roles = [weightColumn, groupColumn, timeColumn].flatMap((name) =>
    name === undefined ? [] : names[findName(names, name)],
  );
  const features = featuresUsed(recipe);
  const needed = [...new Set([...features, ...roles])];
  const { table } = await readLabelledTable(source, { schema, needed }, { ...options, target });
  if (!Object.hasOwn(learners, recipe.model.name)) missingPart("model", recipe.model.name);
  if (!Object.hasOwn(metrics, recipe.training.metric)) missingPart("metric", recipe.training.metric);
  const spare = features.filter((name) => !recipe.columns.includes(name));
  const given = toDataset(table, { ...recipe.training, target, problem, ignore: spare, spare });
  const { dataset } = resolveRows(given, [], true);
  const model = resolveModel(dataset, recipe.model.name, recipe.model.options);

  // A step that is fitted without a search reads no other settings.
  const settings = { ...recipe.training, ...model, target, problem } as Settings;
  const contextAt = (step: number): MethodContext => ({ dataset, settings, seed: seedOf(seed, 0, step) });
  const classes = dataset.target.classes;
  const fitted = refitSteps(recipe.steps, dataset, contextAt, searches);
  const { steps, preparation, ...learnt } = fitChain(fitted, contextAt(fitted.length - 1), searches);
  const seen = new Map(schemaOf(table, features).columns.map((column) => [column.name, column]));
  const columns = schema.columns.map((column) => ({
    ...column,
    levels: seen.get(column.name)?.levels ?? column.levels,
    blanks: seen.get(column.name)?.blanks ?? column.blanks,
  }));
  return {
    ...learnt,
    recipe: {
      ...recipe,
      target: { name: target, problem, classes },
      schema: { ...schema, columns },
      steps: steps as Recipe["steps"],
      model: { ...recipe.model, preparation },
    },
  };
}
