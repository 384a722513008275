import type { Part } from "../export/exporter.ts";
import { exportLearner } from "../export/learners.ts";
import { exportFixedPreparation } from "../export/preparation.ts";
import { type Code, Script, tuple } from "../export/python.ts";
import { exporters } from "../export/registry.ts";
import type { Recipe } from "./recipe.ts";

const DOCSTRING = `An unfitted pipeline, written by evoprep from a recipe.

    table = pandas.read_csv(...)
    model = build_pipeline().fit(table.drop(columns=TARGET), table[TARGET])
`;

/** A Python file whose `build_pipeline()` makes the recipe's steps and its model afresh. */
export function exportToSklearn(recipe: Recipe): string {
  const script = new Script();
  const context = { script, recipe };
  script.constant("TARGET", recipe.target.name);
  const parts = recipe.steps.map((step) => exporters[step.task](step as never, context));
  const { preparation = exportFixedPreparation(context), last }: Part = Object.assign({}, ...parts);
  const learner = (): Code => exportLearner(context);
  const steps = [
    ...preparation,
    ...parts.flatMap((part) => part.steps ?? []),
    ["model", last ? last(learner) : learner()],
  ];
  // Only imbalanced-learn's pipeline can hold a sampler, which it runs while fitting alone.
  const library = script.uses("imblearn") ? "imblearn" : "sklearn";
  const pipeline = script.call(
    `${library}.pipeline.Pipeline`,
    {},
    steps.map((step) => tuple(...step)),
  );
  script.defineReturning("build_pipeline()", pipeline);
  return script.text(DOCSTRING);
}
