import * as z from "zod";
import { InputError, quote } from "../core/errors.ts";
import { fitPreparation } from "../core/table/preparation.ts";
import { namesOf } from "../core/table/table.ts";
import type { Reduction } from "./reduce.ts";

const FORMAT = "evoprep-recipe";
const FORMAT_VERSION = 1;

const names = z.array(z.string());

const recipeSchema = z.object({
  format: z.literal(FORMAT),
  version: z.literal(FORMAT_VERSION),
  target: z.object({ name: z.string(), problem: z.enum(["classification", "regression"]), classes: names }),
  /** The features that the job was given. */
  columns: names,
  steps: z.array(
    z.discriminatedUnion("task", [
      z.object({ task: z.literal("select"), columns: names.min(1) }),
      z.object({ task: z.literal(["sample", "weight"]) }),
    ]),
  ),
  model: z.object({
    name: z.string(),
    options: z.record(z.string(), z.union([z.number(), z.string(), z.boolean()])),
    preparation: z.array(
      z.discriminatedUnion("type", [
        z.object({ name: z.string(), type: z.literal("number"), fill: z.number() }),
        z.object({
          name: z.string(),
          type: z.literal("category"),
          levels: z.array(z.string().nullable()),
          pooled: z.boolean(),
        }),
      ]),
    ),
  }),
});

export type Recipe = z.infer<typeof recipeSchema>;

export function recipeOf({ experiment: { dataset, settings }, answer }: Reduction): Recipe {
  const { features, target, labelled } = dataset;
  const kept = features.filter((_, feature) => answer.task !== "select" || answer.features[feature]);
  return {
    format: FORMAT,
    version: FORMAT_VERSION,
    target: { name: target.name, problem: target.problem, classes: target.classes },
    columns: namesOf(features),
    steps: [answer.task === "select" ? { task: answer.task, columns: namesOf(kept) } : { task: answer.task }],
    model: {
      name: settings.model,
      options: settings.modelOptions,
      preparation: fitPreparation(kept, labelled),
    },
  };
}

export function parseRecipe(text: string, fileName: string): Recipe {
  let json: { format?: unknown; version?: unknown } | undefined;
  try {
    json = JSON.parse(text);
  } catch {
    json = undefined;
  }
  if (json?.format !== FORMAT) {
    throw new InputError(
      `${quote(fileName)} is not a recipe, or is damaged. Give the recipe.json of a job's results.`,
    );
  }
  if (typeof json.version === "number" && json.version > FORMAT_VERSION) {
    throw new InputError(
      `${quote(fileName)} was written by a newer evoprep (format ${json.version}). Upgrade to read it.`,
    );
  }
  const { data, error } = recipeSchema.safeParse(json);
  if (error) {
    throw new InputError(
      `${quote(fileName)} is damaged at ${quote(error.issues[0].path.join("."))}. Run its job again.`,
    );
  }
  return data;
}
