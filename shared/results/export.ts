import { inputsFor, transformsOf } from "../core/chain/chain.ts";
import type { Recipe } from "../core/chain/recipe.ts";
import { InputError } from "../core/errors.ts";
import { learners } from "../core/learners/registry.ts";
import type { ColumnSchema } from "../core/table/schema.ts";
import type { ExportContext, NamedStep, Part } from "../export/exporter.ts";
import { asSubclass } from "../export/exporter.ts";
import { exportLearner, withThreshold } from "../export/learners.ts";
import { exportFixedPreparation, exportNativePreparation, exportOrigins } from "../export/preparation.ts";
import { type Code, Script, tuple } from "../export/python.ts";
import { exportReading } from "../export/reading.ts";
import { definitions, searches } from "../tasks/registry.ts";
import { outputsOf } from "./arrangement.ts";

const DOCSTRING = `An unfitted pipeline, written by evoprep from a recipe.

    table = pandas.read_csv(...)
    model = build_pipeline().fit(table.drop(columns=TARGET), table[TARGET])
`;

/** The columns that reach the step at this position and that the model needs, with `more` of the table's. */
function columnsAt(recipe: Recipe, position: number, more: string[]): ColumnSchema[] {
  const { steps, schema, columns } = recipe;
  const { keeps, makes } = outputsOf(transformsOf(steps, searches), columns);
  const last = steps[steps.length - 1];
  const wanted = searches[last.task].estimatorOf?.(last).reads ?? [...keeps, ...makes];
  const needed = new Set([...inputsFor(transformsOf(steps.slice(position), searches), wanted), ...more]);
  const made = transformsOf(steps.slice(0, position), searches).flatMap((transform) => transform.makes);
  const own = schema.columns.filter(({ name }) => !made.includes(name));
  return [...own, ...made.map((name): ColumnSchema => ({ name, type: "number" }))].filter(({ name }) =>
    needed.has(name),
  );
}

/** A recipe's formula in the notation `to`. */
export function exportFormula(recipe: Recipe, to: string): string {
  const last = recipe.steps[recipe.steps.length - 1];
  const notation = definitions[last.task].notations?.[to];
  if (!notation) throw new InputError(`--to ${to} is for the formulas of gp. Use --to sklearn.`);
  return notation.write(last, recipe);
}

/** A Python file whose `build_pipeline()` makes the recipe's steps and its model afresh. */
export function exportToSklearn(recipe: Recipe): string {
  const script = new Script();
  const contextAt = (position: number, more: string[] = []): ExportContext => ({
    script,
    recipe,
    position,
    columns: columnsAt(recipe, position, more),
  });
  script.constant("TARGET", recipe.target.name);
  const parts = recipe.steps.map((step, at) => definitions[step.task].exportStep(step, contextAt(at)));
  const alsoRead = parts.flatMap((part) => part.reads ?? []);
  const reading = exportReading(contextAt(0, alsoRead));
  const { preparation: own, needsNumbers, last, subclass, around }: Part = Object.assign({}, ...parts);
  // A last step that brings its own preparation takes the columns that reach it, not those that it makes.
  const context = contextAt(recipe.steps.length - (own ? 1 : 0));
  const native = !own && !needsNumbers && learners[recipe.model.name]?.native;
  const preparation = own ?? (native ? exportNativePreparation : exportFixedPreparation)(context);
  const learner = (): Code =>
    withThreshold(subclass ? asSubclass(exportLearner(context), subclass) : exportLearner(context), context);
  // A formula is fitted already, so nothing may prepare its columns.
  const between = (): NamedStep[] => [
    ...preparation,
    ...parts.flatMap((part) => part.steps ?? []),
    ...(native ? [] : exportOrigins(context)),
  ];
  const steps: NamedStep[] = [
    reading,
    ...parts.flatMap((part) => part.before ?? []),
    ...(last ? [] : between()),
    ["model", last ?? learner()],
  ];
  // Steps must have different names, and a chain may sample twice.
  const named = steps.map(([name, step], at) =>
    tuple(steps.findIndex(([other]) => other === name) < at ? `${name}${at}` : name, step),
  );
  // Only imbalanced-learn's pipeline can hold a sampler, which it runs while fitting alone.
  const library = script.uses("imblearn") ? "imblearn" : "sklearn";
  const pipeline = script.call(`${library}.pipeline.Pipeline`, {}, named);
  script.defineReturning("build_pipeline()", around?.(pipeline) ?? pipeline);
  return script.text(DOCSTRING);
}
