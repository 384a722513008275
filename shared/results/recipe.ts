import * as z from "zod";
import { fitPreparation } from "../core/table/preparation.ts";
import { namesOf } from "../core/table/table.ts";
import type { Reduction } from "../job/reduce.ts";
import { parameterValues } from "../options/validation.ts";
import { definitions } from "../tasks/registry.ts";
import { tasks } from "../tasks/searches.ts";
import { parseStored } from "./stored-json.ts";

export const RECIPE_FILE = "recipe.json";
const FORMAT = "evoprep-recipe";
const FORMAT_VERSION = 1;

const names = z.array(z.string());

const frameSchema = z.object({
  format: z.literal(FORMAT),
  version: z.literal(FORMAT_VERSION),
  target: z.object({ name: z.string(), problem: z.enum(["classification", "regression"]), classes: names }),
  /** The features that the job was given. */
  columns: names,
  model: z.object({
    name: z.string(),
    options: parameterValues,
    /** For the features that are left after any selection. */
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

/** A recipe apart from its steps. */
export type RecipeFrame = z.infer<typeof frameSchema>;

export interface Recipe extends RecipeFrame {
  /** Each has the form that its task gives it. */
  steps: { task: string; [field: string]: unknown }[];
}

export function recipeOf({ findings }: Reduction): Recipe {
  const { features, target, labelled } = findings[0].dataset;
  const last = findings[findings.length - 1];
  const kept = (tasks[last.settings.task].narrow?.(last) ?? last.dataset).features;
  return {
    format: FORMAT,
    version: FORMAT_VERSION,
    target: { name: target.name, problem: target.problem, classes: target.classes },
    columns: namesOf(features),
    steps: findings.map(
      (finding) => definitions[finding.settings.task].recipeStep(finding) as Recipe["steps"][number],
    ),
    model: {
      name: last.settings.model,
      options: definitions[last.settings.task].tunedModel?.(last) ?? last.settings.modelOptions,
      preparation: fitPreparation(kept, labelled),
    },
  };
}

function isOfAPiece(recipe: RecipeFrame & { steps: unknown[] }): boolean {
  return (recipe as Recipe).steps.every((step) => definitions[step.task].suits?.(step, recipe) ?? true);
}

export function parseRecipe(text: string, fileName: string): Recipe {
  const steps = z.array(z.union(Object.values(definitions).map(({ stepSchema }) => stepSchema))).min(1);
  return parseStored(
    text,
    { name: fileName, kind: "recipe", version: FORMAT_VERSION },
    frameSchema.extend({ steps }).refine(isOfAPiece, { path: ["steps"] }),
  ) as Recipe;
}
