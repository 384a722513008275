import { InputError, quote } from "../core/errors.ts";
import { learners } from "../core/learners/registry.ts";
import { metrics } from "../core/metrics/registry.ts";
import { optimizers } from "../core/optimizers/registry.ts";
import type { ParameterValues } from "../core/parameters.ts";
import type { Settings } from "../core/settings.ts";
import { type Dataset, type Target, toDataset } from "../core/table/dataset.ts";
import { checkFolds } from "../core/table/splits.ts";
import type { Table } from "../core/table/table.ts";
import type { TaskName } from "../core/tasks/registry.ts";
import { pickOptions, type SearchOptions, searchSchema } from "./options.ts";
import { defaultsFor, PRESETS } from "./presets.ts";
import { resolveParameters } from "./validation.ts";

const MOST_GENES_A_GENERATION = 2 ** 27;

function checkSuits<Entry>(
  flag: string,
  name: string,
  registry: Record<string, Entry>,
  target: Target,
  suits: (entry: Entry) => boolean,
): void {
  if (suits(registry[name])) return;
  const others = Object.keys(registry).filter((other) => suits(registry[other]));
  throw new InputError(
    `${flag} ${name} does not do ${target.problem}, which is the problem for the target ${quote(target.name)}. ` +
      `Choose one of ${others.join(", ")}, or set --problem.`,
  );
}

export function resolveModel(target: Target, model: string, given?: ParameterValues): ParameterValues {
  checkSuits("--model", model, learners, target, (learner) => learner.problems.includes(target.problem));
  return resolveParameters(model, learners[model].parameters, given);
}

function checkSize({ features, labelled }: Dataset, { task, population }: Settings): void {
  const genes = task === "select" ? features.length : labelled.length;
  if (genes * population <= MOST_GENES_A_GENERATION) return;
  throw new InputError(
    `A population of ${population} with ${genes} genes each is too large. ` +
      `Use --population ${Math.floor(MOST_GENES_A_GENERATION / genes)} or less.`,
  );
}

/** Fills in the defaults, and refuses whatever cannot work on this table. */
export function resolveSettings(
  task: TaskName,
  table: Table,
  options: SearchOptions & { target: string },
): Settings {
  const dataset = toDataset(table, options);
  const { target } = dataset;
  const { problem } = target;
  const { preset, ...given } = pickOptions(searchSchema, options);
  const chosen = {
    ...defaultsFor(problem),
    ...(preset ? PRESETS[preset](problem) : {}),
    ...Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined)),
  };
  const { model, optimizer } = chosen;
  checkSuits("--metric", chosen.metric, metrics, target, (metric) => metric.problem === problem);
  const settings: Settings = {
    task,
    target: target.name,
    problem,
    ...chosen,
    modelOptions: resolveModel(target, model, given.modelOptions),
    optimizerOptions: resolveParameters(optimizer, optimizers[optimizer].parameters, given.optimizerOptions),
  };
  checkFolds(dataset, settings.folds);
  checkSize(dataset, settings);
  return settings;
}
