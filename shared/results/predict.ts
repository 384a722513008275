// `predict`: the input's columns, then the prediction and each class's probability.

import type { Recipe } from "../core/chain/recipe.ts";
import { range } from "../core/numeric/arrays.ts";
import { namesOf } from "../core/table/table.ts";
import type { OutputFormat } from "../formats/file-names.ts";
import { predictionCells, predictionColumns } from "../formats/prediction-columns.ts";
import type { Addition } from "../formats/rewrite.ts";
import { appendToCsv, rewriteTable, unchangedRows, withAddition } from "../formats/rewrite.ts";
import type { LaterTable } from "../formats/schema/later-table.ts";
import { openLaterTable, readBatch } from "../formats/schema/later-table.ts";
import type { Unseen } from "../formats/schema/reader.ts";
import type { Expectation, ReadOptions, Source } from "../formats/source.ts";
import type { StoredModel } from "./model.ts";
import { estimatorOf } from "./model.ts";

/** A file on its way out. `unseen` is complete once all its content has been taken. */
export interface Written {
  content: AsyncIterable<string | Uint8Array>;
  unseen(): Unseen[];
}

export function expectationOf(model: StoredModel): Expectation {
  return { schema: model.recipe.schema, needed: estimatorOf(model).reads };
}

export function predictionsFor(table: LaterTable, model: StoredModel, withProbabilities: boolean): Addition {
  const { classes } = model.recipe.target;
  const { predict, digits } = estimatorOf(model);
  return {
    names: predictionColumns(withProbabilities ? classes : []),
    cellsFor(batch) {
      if (batch.rows.length === 0) return [];
      const rows = { columns: readBatch(table, batch), rows: range(batch.rows.length) };
      return predictionCells(predict(rows), { classes, digits, withProbabilities });
    },
  };
}

/** Ends in an error if most of a column's cells were unseen levels. */
export function withUnseenCheck(
  parts: Written["content"],
  { table: { reader }, recipe, allowUnseen }: { table: LaterTable; recipe: Recipe; allowUnseen?: boolean },
): Written {
  async function* content(): Written["content"] {
    yield* parts;
    if (!allowUnseen) reader.checkSeen("go on with --allow-unseen");
  }
  // Format 1 did not record the rare levels, so it cannot tell them from new ones.
  const pooled = recipe.schema.partial
    ? recipe.model.preparation.filter((each) => "pooled" in each && each.pooled)
    : [];
  return {
    content: content(),
    unseen: () => reader.unseen.filter(({ column }) => !namesOf(pooled).includes(column)),
  };
}

export async function predictTable(
  model: StoredModel,
  source: Source,
  { format, ...options }: ReadOptions & { format: OutputFormat; allowUnseen?: boolean },
): Promise<Written> {
  const table = await openLaterTable(source, expectationOf(model), options);
  const addition = predictionsFor(table, model, true);
  const parts =
    format === "csv"
      ? appendToCsv(table, addition)
      : rewriteTable(table, withAddition(unchangedRows(table.grid.names), addition), format);
  return withUnseenCheck(parts, { table, recipe: model.recipe, ...options });
}
