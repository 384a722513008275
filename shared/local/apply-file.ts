import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { InputError } from "../core/errors.ts";
import { outputFormatOf } from "../formats/file-names.ts";
import { type Rewrite, rewriteTable } from "../formats/rewrite.ts";
import type { ReadOptions } from "../formats/source.ts";
import { readSchema } from "../options/reading.ts";
import { parseOptions } from "../options/validation.ts";
import { applyRecipe } from "../results/apply.ts";
import { predictRecipe } from "../results/predict.ts";
import { parseRecipe, RECIPE_FILE, type Recipe } from "../results/recipe.ts";
import type { ApplyOptions } from "../tasks/definition.ts";
import { checkIsNew, fileSource, readTextFile, writeNew } from "./files.ts";

/** From its file, or from a job's folder. */
export async function readRecipe(given: string): Promise<Recipe> {
  const path = existsSync(join(given, RECIPE_FILE)) ? join(given, RECIPE_FILE) : given;
  return parseRecipe(await readTextFile(path), basename(path));
}

/** Writes `file` to the new file `out`, as the recipe transforms it. */
export async function applyToFile(
  recipe: Recipe,
  file: string,
  out: string,
  { predict, train, ...given }: ReadOptions & ApplyOptions & { train?: string } = {},
): Promise<void> {
  const options = { ...parseOptions(readSchema, given), trainedOn: recipe.columns };
  if (train !== undefined && !predict)
    throw new InputError("--train is only for --predict. Add that, or leave it out.");
  const format = outputFormatOf(basename(out));
  const source = await fileSource(file);
  checkIsNew(out);
  const sources = { data: source, train: train === undefined ? undefined : await fileSource(train) };
  const finish = predict ? await predictRecipe(recipe, sources, options) : (rewrite: Rewrite) => rewrite;
  await writeNew(
    out,
    rewriteTable(
      source,
      options,
      (names, numberOf) => finish(applyRecipe(recipe, names, source.name, { numberOf, predict })),
      format,
    ),
  );
}
