import * as z from "zod";
import { chainThreshold, inputsFor, transformsOf } from "../core/chain/chain.ts";
import type { Recipe } from "../core/chain/recipe.ts";
import { preparationFor } from "../core/preparation/training-set.ts";
import { schemaOf } from "../core/table/schema.ts";
import { namesOf } from "../core/table/table.ts";
import type { Reduction } from "../job/reduce.ts";
import { readSchema } from "../options/reading.ts";
import { preparationSchema } from "../options/stored.ts";
import { parameterValues } from "../options/validation.ts";
import { definitions, searches } from "../tasks/registry.ts";
import { outputsOf } from "./arrangement.ts";
import { recipeFromVersion1 } from "./migrations.ts";
import { parseStored } from "./stored-json.ts";

export const RECIPE_FILE = "recipe.json";
const FORMAT = "evoprep-recipe";
const FORMAT_VERSION = 2;

const [text, flag] = [z.string().optional(), z.boolean().optional()];
const names = z.array(z.string());

const columnSchema = z.object({
  name: z.string(),
  type: z.enum(["number", "category", "boolean", "date", "text"]),
  levels: names.optional(),
  unit: text,
  dateOrder: readSchema.shape.dateOrder,
  blanks: flag,
  whole: flag,
  digits: z.int().optional(),
  withinOne: flag,
  farFromZero: flag,
});

const frameSchema = z.object({
  format: z.literal(FORMAT),
  version: z.literal(FORMAT_VERSION),
  target: z.object({ name: z.string(), problem: z.enum(["classification", "regression"]), classes: names }),
  schema: z.object({
    decimal: readSchema.shape.decimal,
    separator: text,
    sheet: text,
    missing: names.optional(),
    columns: z.array(columnSchema),
    partial: flag,
  }),
  columns: names,
  training: z.object({
    metric: z.string(),
    cost: z.object({ fn: z.number(), fp: z.number() }).optional(),
    seed: z.number(),
    positive: text,
    weightColumn: text,
    groupColumn: text,
    timeColumn: text,
  }),
  model: z.object({
    name: z.string(),
    options: parameterValues,
    preparation: z.array(preparationSchema),
    threshold: z.number().optional(),
  }),
});

/** The table's columns that reach the model, as they are or through a step. Features lead, in their order. */
export function featuresUsed({ steps, columns }: Pick<Recipe, "steps" | "columns">): string[] {
  const transforms = transformsOf(steps, searches);
  const used = new Set(inputsFor(transforms, outputsOf(transforms, columns).keeps));
  return [...new Set([...columns, ...used])].filter((name) => used.has(name));
}

/** With `count`, of only the first steps. */
export function recipeOf({ findings, table }: Reduction, count = findings.length): Recipe {
  const { features, target } = findings[0].dataset;
  const { settings, fitted } = findings[count - 1];
  const { training, modelOptions = settings.modelOptions } = fitted();
  const { metric, cost, seed, weightColumn, groupColumn, timeColumn } = findings[0].settings;
  const chain = findings.slice(0, count).map((finding) => finding.fitted());
  const steps = chain.map(({ step }) => step) as Recipe["steps"];
  const columns = namesOf(features);
  return {
    format: FORMAT,
    version: FORMAT_VERSION,
    target: { name: target.name, problem: target.problem, classes: target.classes },
    schema: schemaOf(table, [target.name, ...featuresUsed({ steps, columns })]),
    columns,
    training: {
      metric,
      cost,
      seed,
      positive: target.classes.length === 2 ? target.classes[target.positive] : undefined,
      weightColumn,
      groupColumn,
      timeColumn,
    },
    steps,
    model: {
      name: settings.model,
      options: modelOptions,
      preparation: preparationFor(training, settings.model),
      threshold:
        count === findings.length
          ? chainThreshold(chain, [findings[0], findings[count - 1]], searches)
          : undefined,
    },
  };
}

/** Whether the steps agree with the rest of the recipe, as they may not after an edit. */
function isConsistent(recipe: Recipe): boolean {
  const described = new Set(namesOf(recipe.schema.columns));
  return (
    recipe.steps.every((step) => definitions[step.task].suits?.(step, recipe) ?? true) &&
    featuresUsed(recipe).every((name) => described.has(name))
  );
}

export function parseRecipe(json: string, fileName: string): Recipe {
  const steps = z.array(z.union(Object.values(definitions).map(({ stepSchema }) => stepSchema))).min(1);
  return parseStored(
    json,
    { name: fileName, kind: "recipe", version: FORMAT_VERSION, fromVersion1: recipeFromVersion1 },
    frameSchema.extend({ steps }).refine((recipe) => isConsistent(recipe as Recipe), {
      path: ["steps"],
      when: ({ issues }) => issues.length === 0,
    }),
  ) as Recipe;
}
