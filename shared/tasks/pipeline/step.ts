// A pipeline in a recipe: what was chosen, for `export` and refitting, and what was fitted, for `apply`.

import * as z from "zod";
import { preparedNames } from "../../core/preparation/preparation.ts";
import { preparationSchema } from "../../options/stored.ts";
import { parameterValues } from "../../options/validation.ts";
import { numbersOf } from "./search/intake.ts";
import type { PipelineStep } from "./search/step.ts";

const [number, flag, count] = [z.number(), z.boolean(), z.int().min(1)];
const numbers = z.array(number);
const spread = z.number().positive();
const from = z.int().min(0);

const operationSchema = z.discriminatedUnion("operator", [
  z.object({ operator: z.literal("standard"), centre: flag, scale: flag }),
  z.object({ operator: z.literal(["power", "min-max"]) }),
  z.object({ operator: z.literal("robust"), tail: number, centre: flag, scale: flag }),
  z.object({ operator: z.literal("bins"), bins: count, strategy: z.string(), encode: z.string() }),
  z.object({ operator: z.literal("threshold"), threshold: number }),
  z.object({ operator: z.literal("pca"), components: count }),
  z.object({ operator: z.literal("best"), columns: count }),
  z.object({ operator: z.literal("pca+best"), components: count, columns: count }),
  z.object({ operator: z.literal("near-miss"), neighbours: count }),
  z.object({ operator: z.literal("smote"), neighbours: count, seed: z.uint32() }),
  z.object({ operator: z.literal("condensed"), seed: z.uint32() }),
]);

const outputSchema = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("copy"), from }),
  z.object({ kind: z.literal("scale"), from, centre: number, spread }),
  z.object({ kind: z.literal("power"), from, lambda: number, centre: number, spread }),
  z.object({ kind: z.literal("bin"), from, edges: numbers }),
  z.object({ kind: z.literal("within"), from, low: number.optional(), high: number.optional() }),
  z.object({ kind: z.literal("above"), from, threshold: number }),
  z.object({ kind: z.literal("mix"), weights: numbers, offset: number }),
]);

const intakeSchema = z.object({
  columns: z.array(preparationSchema),
  regressions: z.array(z.object({ column: from, weights: numbers, offset: number })),
});

/** Whether each transform reads only columns that the one before it makes, and the last makes those named. */
function fitsTogether({
  fitted: { intake, transforms },
  outputs,
}: Pick<PipelineStep, "fitted" | "outputs">): boolean {
  const numberCount = numbersOf(intake).length;
  const widths = [intake.columns.flatMap(preparedNames), ...transforms].map(({ length }) => length);
  return (
    intake.regressions.every(
      ({ column, weights }) => column < numberCount && weights.length === numberCount,
    ) &&
    outputs.length === widths.at(-1) &&
    transforms.every((made, at) =>
      made.every((output) =>
        output.kind === "mix" ? output.weights.length === widths[at] : output.from < widths[at],
      ),
    )
  );
}

export const pipelineStepSchema = z
  .object({
    task: z.literal("pipeline"),
    pipeline: z.object({
      intake: z.object({ impute: z.string(), fillsCategories: flag, encode: z.string() }),
      operations: z.array(operationSchema),
      modelOptions: parameterValues,
    }),

    outputs: z.array(z.string()),
    fitted: z.object({ intake: intakeSchema, transforms: z.array(z.array(outputSchema)) }),
  })
  .refine(fitsTogether, { path: ["fitted"] });
