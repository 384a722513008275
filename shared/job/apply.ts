import { InputError, quote, quoteList } from "../core/errors.ts";
import { keepColumns, type Rewrite } from "../formats/rewrite.ts";
import type { Recipe } from "./recipe.ts";

/** The features that a model gets once the recipe's steps are done, in their order in training. */
export function keptColumns({ columns, steps }: Recipe): string[] {
  return steps.findLast((step) => step.task === "select")?.columns ?? columns;
}

export function findColumns(names: string[], wanted: string[], tableName: string): number[] {
  const positions = new Map(names.map((name, position) => [name, position]));
  const absent = wanted.filter((name) => !positions.has(name));
  if (absent.length > 0) {
    throw new InputError(
      `${tableName} lacks ${quoteList(absent)}, which the recipe needs. Columns are matched by name.`,
    );
  }
  return wanted.map((name) => positions.get(name) as number);
}

/**
 * Leaves out the features that the recipe dropped. The kept ones take their places in training order,
 * while the target and any column that the recipe never saw pass through where they are.
 */
export function applyRecipe(recipe: Recipe, names: string[], fileName: string): Rewrite {
  const kept = findColumns(names, keptColumns(recipe), quote(fileName));
  const [features, isKept] = [new Set(recipe.columns), new Set(kept)];
  let next = 0;
  const positions = names.flatMap((name, position) => {
    if (isKept.has(position)) return kept[next++];
    return features.has(name) ? [] : position;
  });
  return keepColumns(names, positions);
}
