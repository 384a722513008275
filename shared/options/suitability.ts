import { InputError, quote } from "../core/errors.ts";
import { learners } from "../core/learners/registry.ts";
import { metrics } from "../core/metrics/registry.ts";
import type { ParameterValues } from "../core/parameters.ts";
import type { ModelSettings, Settings } from "../core/settings.ts";
import type { Dataset, Target } from "../core/table/dataset.ts";
import { resolveParameters } from "./validation.ts";

function namesWhere<Entry>(registry: Record<string, Entry>, suits: (entry: Entry) => boolean): string[] {
  return Object.keys(registry).filter((name) => suits(registry[name]));
}

function checkSuits(flag: string, name: string, suitable: string[], target: Target): void {
  if (suitable.includes(name)) return;
  throw new InputError(
    `${flag} ${name} does not do ${target.problem}, which is the problem for the target ${quote(target.name)}. ` +
      `Choose one of ${suitable.join(", ")}, or set --problem.`,
  );
}

/** A pasted list of a library's parameters has some, such as its threads, that mean nothing here. */
function withoutInert(model: string, given: ParameterValues): ParameterValues {
  const { inertSettings } = learners[model];
  if (!inertSettings) return given;
  const active = Object.entries(given).filter(([name, value]) => {
    if (value === "None") return false;
    if (!Object.hasOwn(inertSettings, name)) return true;
    const allowed = inertSettings[name];
    if (allowed.length === 0 || allowed.includes(value)) return false;
    throw new InputError(
      `The ${model} setting ${name} must be one of ${allowed.join(", ")}, not ${quote(String(value))}.`,
    );
  });
  return Object.fromEntries(active);
}

export function resolveModel(
  { target, labelled }: Dataset,
  model: string,
  given: ParameterValues = {},
  flag = "--model",
): ModelSettings {
  checkSuits(
    flag,
    model,
    namesWhere(learners, ({ problems }) => problems.includes(target.problem)),
    target,
  );
  const { parameters, defaultsFor } = learners[model];
  return {
    model,
    modelOptions: resolveParameters(
      model,
      parameters,
      withoutInert(model, given),
      defaultsFor?.(labelled.length),
    ),
  };
}

export function checkMetric(target: Target, metric: string): void {
  checkSuits(
    "--metric",
    metric,
    namesWhere(metrics, ({ problem }) => problem === target.problem),
    target,
  );
}

export function checkTakesWeights({
  model,
  searchModel,
  problem,
}: Pick<Settings, "model" | "searchModel" | "problem">): void {
  const able = namesWhere(
    learners,
    (learner) => !learner.ignoresWeights && learner.problems.includes(problem),
  );
  const unable = [model, searchModel?.model ?? model].find((name) => !able.includes(name));
  if (unable)
    throw new InputError(`The model ${unable} cannot take row weights. Choose one of ${able.join(", ")}.`);
}

export function checkHasClasses({ problem, name }: Target, method: string): void {
  if (problem === "regression")
    throw new InputError(`--method ${method} needs classes, but the target ${quote(name)} is a number.`);
}
