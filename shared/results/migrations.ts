// Format 1, as release 0.1.0 wrote it, to format 2. The result is then checked as any file of format 2 is.
import * as z from "zod";

/** In format 1, "boosting" meant XGBoost's defaults. */
const modelNamed = (name: string): string => (name === "boosting" ? "xgboost" : name);

const levels = z.array(z.string().nullable());

const pipelineStep = z.looseObject({
  task: z.literal("pipeline"),
  seed: z.string(),
  weightColumn: z.string().optional(),
  fitted: z.looseObject({
    intake: z.object({
      numbers: z.array(z.string()),
      imputation: z.object({ fills: z.array(z.number()), regressions: z.unknown() }),
      categories: z.array(z.looseObject({ name: z.string(), fill: z.string().nullable(), levels })),
    }),
  }),
});

const recipeSchema = z.looseObject({
  target: z.looseObject({ problem: z.string() }),
  steps: z.array(
    z.union([pipelineStep, z.looseObject({ task: z.enum(["select", "sample", "weight", "gp"]) })]),
  ),
  model: z.looseObject({
    name: z.string(),
    preparation: z.array(z.looseObject({ name: z.string(), type: z.string(), levels: levels.optional() })),
  }),
});

function migratePipeline({
  seed: _,
  weightColumn: __,
  fitted,
  ...step
}: z.infer<typeof pipelineStep>): object {
  const { numbers, imputation, categories } = fitted.intake;
  const columns = [
    ...numbers.map((name, at) => ({ name, type: "number", fill: imputation.fills[at] })),
    ...categories.map(({ fill, ...category }) => ({
      ...category,
      type: "category",
      fill: fill ?? undefined,
    })),
  ];
  return { ...step, fitted: { ...fitted, intake: { columns, regressions: imputation.regressions } } };
}

/** Its schema is partial: only the model's features were described, with a date as a category. */
export const recipeFromVersion1 = recipeSchema.transform(({ steps, model, ...recipe }) => {
  const pipeline = steps.find((step) => step.task === "pipeline");
  const columns = model.preparation.map(({ name, type, levels: common }) => {
    const encoded =
      pipeline?.fitted.intake.categories.find((category) => category.name === name)?.levels ?? [];
    return {
      name,
      type,
      levels: common && [...new Set([...common, ...encoded])].filter((level) => level !== null),
    };
  });
  return {
    ...recipe,
    version: 2,
    schema: { columns, partial: true },
    training: {
      metric: recipe.target.problem === "regression" ? "mse" : "f1",
      seed: Number(pipeline?.seed.split(" ")[0] ?? 0),
      weightColumn: pipeline?.weightColumn,
    },
    steps: steps.map((step) =>
      step.task === "pipeline" ? migratePipeline(step) : step.task === "gp" ? { ...step, digits: 7 } : step,
    ),
    model: { ...model, name: modelNamed(model.name) },
  };
});

const named = z.looseObject({ model: z.string().transform(modelNamed) });
const options = named.extend({ searchModel: named.optional() });

export const resultFromVersion1 = z
  .looseObject({ options, steps: z.array(z.looseObject({ options })) })
  .transform((result) => ({ ...result, version: 2 }));
