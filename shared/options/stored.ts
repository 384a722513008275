// The parts of a recipe that more than one task stores.

import * as z from "zod";
import type { Preparation } from "../core/preparation/preparation.ts";
import {
  GREATEST_EXPONENT,
  GREATEST_SIZE,
  OPERATOR_NAMES,
  OPERATORS,
  type Tree,
} from "../core/programs/tree.ts";

export const preparationSchema: z.ZodType<Preparation> = z.discriminatedUnion("type", [
  z.object({
    name: z.string(),
    type: z.literal("number"),
    fill: z.number().optional(),
    unused: z.boolean().optional(),
  }),
  z.object({
    name: z.string(),
    type: z.literal("category"),
    levels: z.array(z.string().nullable()),
    pooled: z.boolean(),
    fill: z.string().optional(),
    ordinal: z.boolean().optional(),
    native: z.boolean().optional(),
  }),
  z.object({ name: z.string(), type: z.literal("text"), words: z.array(z.string()) }),
]);

export const constantSchema = z.number().min(-GREATEST_SIZE).max(GREATEST_SIZE);

const exponentSchema = z.int().min(2).max(GREATEST_EXPONENT);

export const treeSchema: z.ZodType<Tree> = z.lazy(() =>
  z.union([
    constantSchema,
    z.object({ input: z.int().min(0) }),
    z
      .object({ operator: z.enum(OPERATOR_NAMES), operands: z.array(treeSchema) })
      .refine(({ operator, operands }) => operands.length === OPERATORS[operator])
      .refine(
        ({ operator, operands }) => operator !== "power" || exponentSchema.safeParse(operands[1]).success,
      ),
  ]),
);
