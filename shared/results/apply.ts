import { quote } from "../core/errors.ts";
import { findColumns } from "../formats/columns.ts";
import { parsePlainNumber } from "../formats/numbers.ts";
import type { Rewrite } from "../formats/rewrite.ts";
import type { ApplyOptions, Incoming } from "../tasks/definition.ts";
import { definitions } from "../tasks/registry.ts";
import type { Recipe } from "./recipe.ts";

/** The features that the recipe needs. */
export function keptColumns({ model }: Recipe): string[] {
  return model.preparation.map(({ name }) => name);
}

export function changesNewRows({ steps }: Recipe): boolean {
  return steps.some(({ task }) => definitions[task].apply);
}

/** One rewrite after another. A step that returns nothing leaves the table as it is. */
export function chainRewrites(table: Incoming, steps: ((table: Incoming) => Rewrite | undefined)[]): Rewrite {
  let whole: Rewrite | undefined;
  for (const step of steps) {
    const first = whole;
    const next = step({ ...table, names: first?.names ?? table.names });
    if (!first || !next) whole = first ?? next;
    else
      whole = {
        ...next,
        reads: first.reads,
        computed: [...(first.computed ?? []), ...(next.computed ?? [])],
        rowsFor: (cells, row) => first.rowsFor(cells, row).flatMap((each) => next.rowsFor(each, row)),
      };
  }
  return whole ?? { names: table.names, rowsFor: (cells) => [cells] };
}

/** Selects and transforms, but never resamples or weights: those belong to training. */
export function applyRecipe(
  recipe: Recipe,
  names: string[],
  fileName: string,
  { numberOf = parsePlainNumber, ...options }: ApplyOptions & Partial<Pick<Incoming, "numberOf">> = {},
): Rewrite {
  // A step that changes new rows finds the columns that it reads, which for a formula are often few.
  if (!changesNewRows(recipe)) findColumns(names, keptColumns(recipe), quote(fileName));
  return chainRewrites(
    { names, fileName, numberOf },
    recipe.steps.map(
      (step) => (table) => definitions[step.task].apply?.(step, table, { recipe, ...options }),
    ),
  );
}
