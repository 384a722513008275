// The formulas in a recipe.

import * as z from "zod";
import type { RecipeFrame } from "../../core/chain/recipe.ts";
import { MOST_NODES } from "./search/evaluator.ts";
import type { GpStep } from "./search/index.ts";
import { GREATEST_SIZE, inputsUsed, OPERATOR_NAMES, OPERATORS, sizeOf, type Tree } from "./search/tree.ts";

const constant = z.number().min(-GREATEST_SIZE).max(GREATEST_SIZE);
const level = z.string().nullable();

const treeSchema: z.ZodType<Tree> = z.lazy(() =>
  z.union([
    constant,
    z.object({ input: z.int().min(0) }),
    z
      .object({ operator: z.enum(OPERATOR_NAMES), operands: z.array(treeSchema) })
      .refine(({ operator, operands }) => operands.length === OPERATORS[operator]),
  ]),
);

const formulaSchema = z.object({
  label: z.int().min(0).optional(),
  intercept: z.number(),
  terms: z.array(z.object({ weight: z.number(), tree: treeSchema })),
  threshold: z.number(),
});

export const gpStepSchema = z
  .object({
    task: z.literal("gp"),
    inputs: z.array(
      z.union([
        z.object({ column: z.string(), fill: constant, origin: constant.optional() }),
        z.object({ column: z.string(), word: z.string() }),
        z.object({ column: z.string(), level }),
        z.object({ column: z.string(), otherThan: z.array(level) }),
      ]),
    ),
    formulas: z.array(formulaSchema).min(1),
    digits: z.int().min(1).max(17),
  })
  .refine(({ inputs, formulas }) =>
    formulas.every(({ terms }) =>
      terms.every(
        ({ tree }) => sizeOf(tree) <= MOST_NODES && inputsUsed([tree]).every((at) => at < inputs.length),
      ),
    ),
  );

/** One formula for a number or for either of two classes, and else one for each class in order. */
export function suitsTarget({ formulas }: GpStep, { target: { classes } }: RecipeFrame): boolean {
  const labels = formulas.map(({ label }) => label).join();
  return classes.length === 2 ? labels === "0" || labels === "1" : labels === [...classes.keys()].join();
}
