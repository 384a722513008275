// `apply`: new rows as the recipe's steps leave them. It never resamples or weights, which belong to training.

import { inputsFor, transformsOf } from "../core/chain/chain.ts";
import type { Recipe } from "../core/chain/recipe.ts";
import { range } from "../core/numeric/arrays.ts";
import type { ColumnSchema } from "../core/table/schema.ts";
import { arranged } from "../formats/arrange.ts";
import type { OutputFormat } from "../formats/file-names.ts";
import type { Rewrite } from "../formats/rewrite.ts";
import { rewriteTable, withAddition } from "../formats/rewrite.ts";
import type { LaterTable } from "../formats/schema/later-table.ts";
import { openLaterTable, readAgainst, readBatch } from "../formats/schema/later-table.ts";
import type { ReadOptions, Source } from "../formats/source.ts";
import { searches } from "../tasks/registry.ts";
import { madeCells, outputsOf } from "./arrangement.ts";
import type { StoredModel } from "./model.ts";
import { endsInModel, estimatorOf } from "./model.ts";
import type { Written } from "./predict.ts";
import { expectationOf, predictionsFor, withUnseenCheck } from "./predict.ts";
import { featuresUsed } from "./recipe.ts";

export function changesNewRows({ steps }: Recipe): boolean {
  return steps.some(({ task }) => searches[task].transformOf || searches[task].estimatorOf);
}

function transformed(table: LaterTable, { recipe, tables }: StoredModel, computedFrom: Set<string>): Rewrite {
  const transforms = transformsOf(recipe.steps, searches, tables);
  const outputs = outputsOf(transforms, recipe.columns);
  // Under format 1, a number that is only copied was never checked.
  const only = recipe.schema.partial
    ? ({ name, type }: ColumnSchema): boolean => type !== "number" || computedFrom.has(name)
    : undefined;
  let [start, cellsOf] = [0, (_row: number): string[] => []];
  return {
    ...arranged(table.reader.names, outputs, (row) => cellsOf(row - start)),
    begin(batch, first) {
      const columns = readBatch(table, batch, { only });
      start = first;
      if (outputs.makes.length > 0)
        cellsOf = madeCells(transforms, outputs.makes, { columns, rows: range(batch.rows.length) });
    },
  };
}

/**
 * With a model, its predictions and probabilities follow. A recipe that is itself a model adds its predictions in
 * any case. `stored` needs more than its recipe only if a step uses tables.
 */
export async function applyRecipe(
  stored: StoredModel,
  source: Source,
  {
    model,
    format,
    ...options
  }: ReadOptions & { model?: StoredModel; format: OutputFormat; allowUnseen?: boolean },
): Promise<Written> {
  const { recipe } = stored;
  const own = endsInModel(recipe) ? stored : undefined;
  const needed = own ? estimatorOf(own).reads : featuresUsed(recipe);
  const computedFrom = new Set(own ? needed : inputsFor(transformsOf(recipe.steps, searches), []));
  const { schema } = recipe;
  const table = await openLaterTable(source, { schema, needed }, options);
  let rewrite = transformed(table, stored, computedFrom);
  const predicting = model ?? own;
  if (predicting) {
    // A model that was refitted has levels of its own.
    const scored = await readAgainst(table, expectationOf(predicting));
    rewrite = withAddition(rewrite, predictionsFor(scored, predicting, model !== undefined));
  }
  return withUnseenCheck(rewriteTable(table, rewrite, format), { table, recipe, ...options });
}
