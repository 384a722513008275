import type { Recipe } from "../core/chain/recipe.ts";
import { learners } from "../core/learners/registry.ts";
import type { NamedStep, Part } from "../export/exporter.ts";
import { asSubclass } from "../export/exporter.ts";
import { exportLearner, withThreshold } from "../export/learners.ts";
import { exportFixedPreparation, exportNativePreparation, exportOrigins } from "../export/preparation.ts";
import { type Code, Script, tuple } from "../export/python.ts";
import { exportReading } from "../export/reading.ts";
import { definitions } from "../tasks/registry.ts";
import { endsInModel, estimatorOf } from "./model.ts";
import { featuresUsed } from "./recipe.ts";

const DOCSTRING = `An unfitted pipeline, written by evoprep from a recipe.

    table = pandas.read_csv(...)
    model = build_pipeline().fit(table.drop(columns=TARGET), table[TARGET])
`;

/** A Python file whose `build_pipeline()` makes the recipe's steps and its model afresh. */
export function exportToSklearn(recipe: Recipe): string {
  const script = new Script();
  const used = new Set(endsInModel(recipe) ? estimatorOf({ recipe }).reads : featuresUsed(recipe));
  const context = { script, recipe, columns: recipe.schema.columns.filter(({ name }) => used.has(name)) };
  script.constant("TARGET", recipe.target.name);
  const reading = exportReading(context);
  const parts = recipe.steps.map((step) => definitions[step.task].exportStep(step, context));
  const { preparation: own, needsNumbers, last, subclass }: Part = Object.assign({}, ...parts);
  const native = !own && !needsNumbers && learners[recipe.model.name]?.native;
  const preparation = own ?? (native ? exportNativePreparation : exportFixedPreparation)(context);
  const learner = (): Code =>
    withThreshold(subclass ? asSubclass(exportLearner(context), subclass) : exportLearner(context), context);
  // A formula is fitted already, so nothing may come between it and the columns.
  const between = (): NamedStep[] => [
    ...parts.flatMap((part) => part.before ?? []),
    ...preparation,
    ...parts.flatMap((part) => part.steps ?? []),
    ...(native ? [] : exportOrigins(context)),
  ];
  const steps: NamedStep[] = [reading, ...(last ? [] : between()), ["model", last ?? learner()]];
  // Steps must have different names, and a chain may sample twice.
  const named = steps.map(([name, step], at) =>
    tuple(steps.findIndex(([other]) => other === name) < at ? `${name}${at}` : name, step),
  );
  // Only imbalanced-learn's pipeline can hold a sampler, which it runs while fitting alone.
  const library = script.uses("imblearn") ? "imblearn" : "sklearn";
  const pipeline = script.call(`${library}.pipeline.Pipeline`, {}, named);
  script.defineReturning("build_pipeline()", pipeline);
  return script.text(DOCSTRING);
}
