// A pipeline in a recipe: what was chosen, for `export` and refitting, and what was fitted, for `apply`.
import * as z from "zod";
import type { Finding } from "../../core/chain/task-search.ts";
import { quote } from "../../core/errors.ts";
import { type Output, transform } from "../../core/operators/outputs.ts";
import { checkNamesFree, findColumns } from "../../formats/columns.ts";
import type { Rewrite } from "../../formats/rewrite.ts";
import { parameterValues } from "../../options/validation.ts";
import { levelOf } from "../common/levels.ts";
import type { Incoming } from "../definition.ts";
import { intakeNames, intakeReader } from "./search/intake.ts";
import type { PipelineAnswer } from "./search/method.ts";
import type { PipelineSettings } from "./search/pipeline.ts";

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
  numbers: z.array(z.string()),
  imputation: z.object({
    fills: numbers,
    regressions: z.array(z.object({ column: from, weights: numbers, offset: number })),
  }),
  categories: z.array(
    z.object({
      name: z.string(),
      fill: z.string().nullable(),
      ordinal: flag,
      levels: z.array(z.string().nullable()),
      pooled: flag,
    }),
  ),
});

/** Whether each transform reads only columns that the one before it makes, and the last makes those named. */
function fitsTogether({
  fitted: { intake, transforms },
  outputs,
}: {
  fitted: PipelineAnswer["fitted"];
  outputs: string[];
}): boolean {
  const widths = [intakeNames(intake), ...transforms].map(({ length }) => length);
  return (
    intake.imputation.fills.length === intake.numbers.length &&
    intake.imputation.regressions.every(
      ({ column, weights }) => column < intake.numbers.length && weights.length === intake.numbers.length,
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
    seed: z.string(),
    weightColumn: z.string().optional(),
    outputs: z.array(z.string()),
    fitted: z.object({ intake: intakeSchema, transforms: z.array(z.array(outputSchema)) }),
  })
  .refine(fitsTogether, { path: ["fitted"] });

export type PipelineStep = z.infer<typeof pipelineStepSchema>;

/** A column keeps its name through scaling. Bins and components are numbered. */
function namesAfter(names: string[], outputs: Output[]): string[] {
  let bin = 0;
  return outputs.map((output, place) => {
    if (output.kind === "mix") return `component ${place + 1}`;
    if (output.kind !== "within") return names[output.from];
    bin = output.low === undefined ? 1 : bin + 1;
    return `${names[output.from]}=bin ${bin}`;
  });
}

/** The names of the columns that the pipeline makes. None is one that the job's table carries through. */
export function outputNames({
  answer: { fitted },
  settings,
}: Finding<PipelineSettings, PipelineAnswer>): string[] {
  const { target, ignore = [], groupColumn, timeColumn, foldColumn, weightColumn } = settings;
  const taken = new Set(
    [target, ...ignore, groupColumn, timeColumn, foldColumn, weightColumn].map((name) => name?.toLowerCase()),
  );
  return fitted.transforms.reduce(namesAfter, intakeNames(fitted.intake)).map((name) => {
    let free = name;
    for (let copy = 2; taken.has(free.toLowerCase()); copy++) free = `${name} (${copy})`;
    taken.add(free.toLowerCase());
    return free;
  });
}

export function pipelineStep(finding: Finding<PipelineSettings, PipelineAnswer>): PipelineStep {
  const { answer, seed, settings } = finding;
  const { pipeline, fitted } = answer;
  return {
    task: "pipeline",
    pipeline,
    seed,
    weightColumn: settings.weightColumn,
    outputs: outputNames(finding),
    fitted,
  };
}

/** The new columns come first. The target, and any other column that is no feature, follow in their order. */
export function applyPipeline(
  { fitted, outputs }: PipelineStep,
  { names, fileName, numberOf }: Incoming,
): Rewrite {
  const { intake, transforms } = fitted;
  const numbers = findColumns(names, intake.numbers, quote(fileName));
  const categories = findColumns(
    names,
    intake.categories.map(({ name }) => name),
    quote(fileName),
  );
  const used = new Set([...numbers, ...categories]);
  const carried = [...names.keys()].filter((position) => !used.has(position));
  const carriedOf = (cells: string[]): string[] => carried.map((position) => cells[position]);
  checkNamesFree(carriedOf(names), outputs, quote(fileName));
  const read = intakeReader(intake);
  const known = intake.categories.map(({ levels }) => new Set(levels));
  const row = { rows: 1, columns: numbers.length, values: new Float64Array(numbers.length) };
  return {
    names: [...outputs, ...carriedOf(names)],
    computed: outputs,
    rowsFor(cells) {
      for (let column = 0; column < numbers.length; column++)
        row.values[column] = numberOf(cells[numbers[column]]);
      let matrix = read({
        numbers: row,
        levelAt: (category) => levelOf(cells[categories[category]], known[category]),
      });
      for (const made of transforms) matrix = transform(made, matrix);
      const written: string[] = [];
      for (let column = 0; column < matrix.columns; column++) written.push(String(matrix.values[column]));
      return [written.concat(carriedOf(cells))];
    },
  };
}
