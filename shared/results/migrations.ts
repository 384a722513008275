// Format 1, as release 0.1.0 wrote it, to format 2. The result is then checked as any file of format 2 is.
import * as z from "zod";

/** In format 1, "boosting" meant XGBoost's defaults. */
const modelNamed = (name: string): string => (name === "boosting" ? "xgboost" : name);

const XGBOOST_NAMES: Record<string, string> = {
  rounds: "n_estimators",
  learningRate: "learning_rate",
  maxDepth: "max_depth",
  minChildWeight: "min_child_weight",
  lambda: "reg_lambda",
};

function optionsNamed(model: string, options: unknown): unknown {
  if (model !== "boosting" || typeof options !== "object" || !options) return options;
  return Object.fromEntries(
    Object.entries(options).map(([name, value]) => [XGBOOST_NAMES[name] ?? name, value]),
  );
}

/** Format 1 wrote a formula's predictions to this many significant digits. */
const FORMULA_DIGITS = 7;

const levels = z.array(z.string().nullable());

const pipelineStep = z.looseObject({
  task: z.literal("pipeline"),
  seed: z.string(),
  weightColumn: z.string().optional(),
  pipeline: z.looseObject({}),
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

function migratePipeline(
  { seed: _, weightColumn: __, fitted, pipeline, ...step }: z.infer<typeof pipelineStep>,
  model: string,
): object {
  const { numbers, imputation, categories } = fitted.intake;
  const columns = [
    ...numbers.map((name, at) => ({ name, type: "number", fill: imputation.fills[at] })),
    ...categories.map(({ fill, ...category }) => ({
      ...category,
      type: "category",
      fill: fill ?? undefined,
    })),
  ];
  return {
    ...step,
    pipeline: { ...pipeline, modelOptions: optionsNamed(model, pipeline.modelOptions) },
    fitted: { ...fitted, intake: { columns, regressions: imputation.regressions } },
  };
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
    steps: steps.map((step) => {
      if (step.task === "pipeline") return migratePipeline(step, model.name);
      return step.task === "gp" ? { ...step, digits: FORMULA_DIGITS } : step;
    }),
    model: { ...model, name: modelNamed(model.name), options: optionsNamed(model.name, model.options) },
  };
});

const named = z.looseObject({ model: z.string() });
const renamed = <Named extends z.infer<typeof named>>(own: Named): Named => ({
  ...own,
  model: modelNamed(own.model),
  modelOptions: optionsNamed(own.model, own.modelOptions),
});
const options = named.extend({ searchModel: named.transform(renamed).optional() }).transform(renamed);

const tuned = z.looseObject({ pipeline: z.looseObject({}) });

function withTunedRenamed<Changes extends z.infer<typeof tuned>>(changes: Changes): Changes {
  return {
    ...changes,
    pipeline: { ...changes.pipeline, modelOptions: optionsNamed("boosting", changes.pipeline.modelOptions) },
  };
}

const pipelineChanges = tuned
  .extend({ prototypes: z.array(tuned.transform(withTunedRenamed)) })
  .transform(withTunedRenamed);
const step = z.looseObject({ options }).transform((own) => {
  const changes = own.options.model === "xgboost" && pipelineChanges.safeParse(own.changes).data;
  return changes ? { ...own, changes } : own;
});

export const resultFromVersion1 = z
  .looseObject({ options, steps: z.array(step) })
  .transform((result) => ({ ...result, version: 2 }));
