// The formulas in a recipe, and the predictions that they add to a table.

import * as z from "zod";
import type { Finding } from "../../core/chain/task-search.ts";
import { quote } from "../../core/errors.ts";
import { range } from "../../core/numeric/arrays.ts";
import { checkNamesFree, findColumns, PREDICTION_COLUMN, predictionColumns } from "../../formats/columns.ts";
import type { Rewrite } from "../../formats/rewrite.ts";
import type { RecipeFrame } from "../../results/recipe.ts";
import { levelOf } from "../common/levels.ts";
import type { ApplyOptions, Incoming } from "../definition.ts";
import type { GpAnswer } from "./search/answer.ts";
import type { GpSettings } from "./search/context.ts";
import { MOST_NODES } from "./search/evaluator.ts";
import { predictorOf, predictRows } from "./search/formula.ts";
import { type Input, levelValue, numberValue } from "./search/inputs.ts";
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
        z.object({ column: z.string(), fill: constant }),
        z.object({ column: z.string(), level }),
        z.object({ column: z.string(), otherThan: z.array(level) }),
      ]),
    ),
    formulas: z.array(formulaSchema).min(1),
  })
  .refine(({ inputs, formulas }) =>
    formulas.every(({ terms }) =>
      terms.every(
        ({ tree }) => sizeOf(tree) <= MOST_NODES && inputsUsed([tree]).every((at) => at < inputs.length),
      ),
    ),
  );

export type GpStep = z.infer<typeof gpStepSchema>;

/** One formula for a number or for either of two classes, and else one for each class in order. */
export function suitsTarget({ formulas }: GpStep, { target: { classes } }: RecipeFrame): boolean {
  const labels = formulas.map(({ label }) => label).join();
  return classes.length === 2 ? labels === "0" || labels === "1" : labels === [...classes.keys()].join();
}

function predictionText(classes: string[], value: number): string {
  // Trees compute in 32-bit floats, so further digits would be noise.
  return classes.length > 0 ? classes[value] : String(Number(value.toPrecision(7)));
}

export function applyFormulas(
  step: GpStep,
  { names, fileName, numberOf }: Incoming,
  { recipe, predict }: { recipe: RecipeFrame } & ApplyOptions,
): Rewrite {
  const { classes } = recipe.target;
  const shown = predict ? classes : [];
  const added = predictionColumns(shown);
  checkNamesFree(names, added, quote(fileName));
  const columns = findColumns(
    names,
    step.inputs.map(({ column }) => column),
    quote(fileName),
  );
  const columnOf = new Map(step.inputs.map((input, at) => [input, columns[at]]));
  const levels = new Set(
    step.inputs.flatMap((input) =>
      "fill" in input ? [] : "level" in input ? [input.level] : input.otherThan,
    ),
  );
  const valueIn = (cells: string[], input: Input): number => {
    const cell = cells[columnOf.get(input) as number];
    return "fill" in input ? numberValue(input, numberOf(cell)) : levelValue(input, levelOf(cell, levels));
  };
  const predictRow = predictorOf(step, 1, shown.length > 0);
  return {
    names: [...names, ...added],
    rowsFor(cells) {
      const { values, probabilities } = predictRow((input, lanes) => {
        lanes[0] = valueIn(cells, input);
      });
      return [[...cells, predictionText(classes, values[0]), ...Array.from(probabilities, String)]];
    },
  };
}

/** The job's own table is in memory, so it is predicted a column at a time. */
export function predictOwnTable(
  { dataset, answer }: Finding<GpSettings, GpAnswer>,
  { names }: Incoming,
): Rewrite {
  const { features, target } = dataset;
  const { values } = predictRows(answer, { columns: features, rows: range(target.values.length) }, false);
  return {
    names: [...names, PREDICTION_COLUMN],
    rowsFor: (cells, row) => [[...cells, predictionText(target.classes, values[row])]],
  };
}
