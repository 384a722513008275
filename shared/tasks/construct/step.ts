// The constructed columns in a recipe. Their statistics are in model.bin.

import * as z from "zod";
import { MOST_NODES } from "../../core/programs/evaluator.ts";
import { inputsUsed, sizeOf } from "../../core/programs/tree.ts";
import { treeSchema } from "../../options/stored.ts";
import { PERIODS } from "./search/cells.ts";
import { MOST_DECIMALS } from "./search/columns.ts";
import { MOST_NEIGHBOUR_COLUMNS } from "./search/neighbours.ts";
import { DATE_PARTS, TEXT_MEASURES } from "./search/sources.ts";

const [column, names, label] = [z.string(), z.array(z.string()), z.string().optional()];
const part = z.enum(DATE_PARTS);
const keys = z.array(z.object({ column, part: part.optional() })).min(1);

const sourceSchema = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("number"), column }),
  z.object({ kind: z.literal("level"), column, level: z.string().nullable() }),
  z.object({ kind: z.literal("part"), column, part }),
  z.object({
    kind: z.literal("wave"),
    column,
    part: part.refine((own) => own in PERIODS),
    turns: z.int(),
    cosine: z.boolean(),
  }),
  z.object({ kind: z.literal("gap"), column, since: column }),
  z.object({ kind: z.literal("measure"), column, measure: z.enum(TEXT_MEASURES) }),
  z.object({ kind: z.literal("word"), column, word: z.string() }),
  z.object({ kind: z.literal("share"), keys }),
  z.object({ kind: z.literal("mean"), keys, column: column.optional(), smoothing: z.number().min(0), label }),
  z.object({
    kind: z.literal("neighbours"),
    columns: names.min(1).max(MOST_NEIGHBOUR_COLUMNS),
    count: z.int().min(1),
    per: column.optional(),
    label,
  }),
  z.object({
    kind: z.literal("score"),
    numbers: names,
    logarithms: names,
    levels: names,
    words: names,
    penalty: z.number().positive(),
    multiplies: z.boolean().optional(),
    label,
  }),
]);

export const constructStepSchema = z
  .object({
    task: z.literal("construct"),
    keeps: names,
    sources: z.array(sourceSchema),
    columns: z.array(
      z.object({
        name: column,
        tree: treeSchema,
        decimals: z.int().min(-MOST_DECIMALS).max(MOST_DECIMALS),
        range: z.tuple([z.number(), z.number()]).optional(),
      }),
    ),
  })
  .refine(({ sources, columns }) =>
    columns.every(({ tree }) => {
      const inputs = inputsUsed([tree]);
      return sizeOf(tree) <= MOST_NODES && inputs.length > 0 && inputs.every((at) => at < sources.length);
    }),
  );
