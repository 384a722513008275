// Finds a job's recipe and model, given its folder or any one of them.

import { existsSync, statSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Recipe } from "../core/chain/recipe.ts";
import { InputError, quote } from "../core/errors.ts";
import type { StoredModel } from "../results/model.ts";
import { decodeModel, MODEL_FILE, modelOfRecipe } from "../results/model.ts";
import { parseRecipe, RECIPE_FILE } from "../results/recipe.ts";
import { RESULT_FILE } from "../results/result-file.ts";
import { checkIsFile, readTextFile } from "./files.ts";

async function readModelFile(path: string): Promise<StoredModel> {
  await checkIsFile(path);
  return decodeModel(await readFile(path), basename(path));
}

const isFolder = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;

export async function readRecipe(given: string): Promise<Recipe> {
  const inFolder = [RECIPE_FILE, MODEL_FILE].map((name) => join(given, name)).find(existsSync);
  const path = inFolder ?? given;
  if (isFolder(path))
    throw new InputError(
      `${quote(given)} holds no ${RECIPE_FILE}. Give a job's folder; for a sweep, run the cell with --cell.`,
    );
  return path.endsWith(".bin")
    ? (await readModelFile(path)).recipe
    : parseRecipe(await readTextFile(path), basename(path));
}

/** For a recipe's own file, the model beside it is taken only if it holds that very recipe. */
export async function readModel(given: string): Promise<StoredModel> {
  const path = basename(given) === RESULT_FILE ? dirname(given) : given;
  if (!isFolder(path) && !path.endsWith(".json")) return readModelFile(path);
  const beside = join(isFolder(path) ? path : dirname(path), MODEL_FILE);
  const model = existsSync(beside) ? await readModelFile(beside) : undefined;
  if (model && isFolder(path)) return model;
  const recipe = await readRecipe(path);
  return model && isDeepStrictEqual(model.recipe, recipe) ? model : modelWithout(recipe);
}

/** The model of a recipe that has no model.bin. */
export function modelWithout(recipe: Recipe): StoredModel {
  const model = modelOfRecipe(recipe);
  if (model) return model;
  throw new InputError(
    `This recipe has no ${MODEL_FILE} with it, and holds none of your rows. Name the table to train its model on with --train.`,
  );
}
