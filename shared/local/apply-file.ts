import { existsSync } from "node:fs";
import { mkdir, readFile } from "node:fs/promises";
import { basename, dirname } from "node:path";
import { InputError } from "../core/errors.ts";
import { outputFormatOf } from "../formats/file-names.ts";
import { rewriteTable } from "../formats/rewrite.ts";
import type { ReadOptions } from "../formats/source.ts";
import { applyRecipe } from "../job/apply.ts";
import { readSchema } from "../job/read-options.ts";
import { parseRecipe, type Recipe } from "../job/recipe.ts";
import { parseOptions } from "../job/validation.ts";
import { checkIsFile, fileSource, writeWhole } from "./files.ts";

export async function readRecipe(path: string): Promise<Recipe> {
  await checkIsFile(path);
  return parseRecipe(new TextDecoder().decode(await readFile(path)), basename(path));
}

/** Writes `file` to the new file `out`, as the recipe transforms it. */
export async function applyToFile(
  recipe: Recipe,
  file: string,
  out: string,
  given: ReadOptions = {},
): Promise<void> {
  const options = parseOptions(readSchema, given);
  const format = outputFormatOf(basename(out));
  const source = await fileSource(file);
  if (existsSync(out))
    throw new InputError(`${out} exists already, and is never overwritten. Choose another --out.`);
  await mkdir(dirname(out), { recursive: true });
  await writeWhole(
    out,
    rewriteTable(
      source,
      options,
      (names, numberOf) => applyRecipe(recipe, names, source.name, { numberOf }),
      format,
    ),
  );
}
