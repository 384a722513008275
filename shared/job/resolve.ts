import { InputError, quoteList } from "../core/errors.ts";
import { methodOf } from "../core/experiment/layout.ts";
import { DIRECT } from "../core/experiment/units.ts";
import { randomStream } from "../core/numeric/random.ts";
import { optimizers } from "../core/optimizers/registry.ts";
import type { Settings } from "../core/settings.ts";
import { type Dataset, toDataset } from "../core/table/dataset.ts";
import { findGiveaways } from "../core/table/giveaways.ts";
import { looksLikeId } from "../core/table/ids.ts";
import { checkFolds, crossValidation, mostFolds, verdictSplits } from "../core/table/splits.ts";
import { findName, namesOf, type Table } from "../core/table/table.ts";
import { checkNamesFree } from "./columns.ts";
import { type ProblemOptions, pickOptions, problemSchema } from "./options.ts";
import { readSchema } from "./read-options.ts";
import type { Request } from "./request.ts";
import { checkMetric, checkTakesWeights, resolveModel } from "./suitability.ts";
import { definitions } from "./tasks/registry.ts";
import { resolveParameters } from "./validation.ts";

export const DEFAULT_MODEL = "cart";

const [USUAL_CHECK, FINER_CHECK] = [5, 10];
/** Fewer rows would leave ten folds too small, and more would make them slow. */
const FINER_CHECK_ROWS = { least: 1000, most: 5000, leastAClass: 100 };
const MOST_GENES_A_GENERATION = 2 ** 27;

/** A request's settings, and what the user should know of the choices that were made for them. */
export interface Resolution {
  steps: Settings[];
  notes: string[];
}

function checkSize({ features, labelled }: Dataset, { task, method, population }: Settings): void {
  const genes =
    method === "paper" && (task === "sample" || task === "weight") ? labelled.length : features.length;
  if (genes * population <= MOST_GENES_A_GENERATION) return;
  throw new InputError(
    `A population of ${population} with ${genes} genes each is too large. ` +
      `Use --population ${Math.floor(MOST_GENES_A_GENERATION / genes)} or less.`,
  );
}

/** Five folds estimate their own spread badly, and the interval pays for that. */
function defaultCheck(dataset: Dataset): number {
  const { least, most, leastAClass } = FINER_CHECK_ROWS;
  const [rows, allowed] = [dataset.labelled.length, mostFolds(dataset)];
  return rows >= least && rows <= most && allowed >= leastAClass
    ? FINER_CHECK
    : Math.min(USUAL_CHECK, allowed);
}

/** The outer folds that the table allows. Asking for too many is an error; the default gives way. */
function resolveCheck(dataset: Dataset, asked: number | undefined, seed: number, notes: string[]): number {
  if (asked === 0) return 0;
  if (asked === 1) throw new InputError("--check needs at least 2 folds, or 0 to skip the verdict.");
  if (asked && !dataset.folds) checkFolds(dataset, asked, "--check");
  for (let folds = asked ?? defaultCheck(dataset); folds >= 2; folds--) {
    const splits = verdictSplits(dataset, folds, seed);
    const searchable = splits.every(({ train }) => mostFolds({ ...dataset, labelled: train }) >= 2);
    if (searchable && (dataset.folds ? splits.length >= 2 : splits.length === folds)) return splits.length;
    if (asked) break;
  }
  const cause = "the rows cannot be split so that every outer fold has enough of every class";
  if (asked) throw new InputError(`--check ${asked} cannot work: ${cause}. Lower it, or use 0.`);
  notes.push(`There will be no verdict: ${cause}.`);
  return 0;
}

function setAside(
  table: Table,
  { use = [], ...options }: ProblemOptions & { target: string },
  wanted: string[],
): string[] {
  const names = namesOf(table.columns);
  const spared = new Set([...use, ...wanted].map((name) => names[findName(names, name)]));
  return namesOf(
    toDataset(table, options).features.filter((column) => !spared.has(column.name) && looksLikeId(column)),
  );
}

function resolveStep(
  dataset: Dataset,
  shared: ProblemOptions,
  { preset, task, ...given }: Request["steps"][number],
): Settings {
  const definition = definitions[task];
  const { target } = dataset;
  const bundle = preset ? definition.presets[preset](dataset) : {};
  const asked = { ...bundle, ...shared, ...given } as Partial<Settings>;
  const common = {
    model: DEFAULT_MODEL,
    metric: target.problem === "classification" ? "f1" : "mse",
    seed: 0,
  };
  const usual = { ...common, ...definition.defaults(dataset, { ...common, ...asked }), ...bundle };
  const { searchModelOptions, ...chosen } = { ...usual, ...asked } as Settings & {
    searchModelOptions?: Settings["modelOptions"];
  };
  // A preset's or a task's settings for its optimizer mean nothing to another.
  const optimizerDefaults = chosen.optimizer === usual.optimizer ? usual.optimizerOptions : undefined;
  const model = resolveModel(target, chosen.model, chosen.modelOptions);
  checkMetric(target, chosen.metric);
  const settings: Settings = {
    ...chosen,
    ...model,
    task,
    asked: { shared: {}, step: { preset, ...given } },
    target: target.name,
    problem: target.problem,
    searchModel: given.searchModel
      ? resolveModel(target, given.searchModel, searchModelOptions, "--search-model")
      : usual.searchModel,
    optimizerOptions: resolveParameters(chosen.optimizer, optimizers[chosen.optimizer].parameters, {
      ...optimizerDefaults,
      ...given.optimizerOptions,
    }),
  };
  if (dataset.weights) checkTakesWeights(settings);
  if (
    methodOf(settings)
      .stages(settings)
      .some(({ name }) => name !== DIRECT)
  )
    checkFolds(dataset, asked.folds ?? 2);
  checkSize(dataset, settings);
  return definition.check?.(dataset, settings) ?? settings;
}

/** Fills in the defaults, and refuses whatever cannot work on this table. */
export function resolveRequest(table: Table, request: Request, tested = false): Resolution {
  const { use, ...shared } = pickOptions(problemSchema, request.shared);
  const { target } = request.shared;
  const byPreset = request.steps.some(({ preset }) => preset);
  const ids = setAside(
    table,
    { ...shared, use, target },
    request.steps.flatMap(({ keep }) => (keep ?? []) as string[]),
  );
  const notes =
    ids.length > 0
      ? [`Set aside as ids or free text, and carried through: ${quoteList(ids)}. --use overrides this.`]
      : [];
  const ignore = [...(shared.ignore ?? []), ...ids];
  const dataset = toDataset(table, { ...shared, target, ignore });
  checkNamesFree(
    namesOf(table.columns),
    request.steps.flatMap(({ task }) => definitions[task].addedColumns ?? []),
    "The table",
  );

  const steps: Settings[] = [];
  for (const step of request.steps) {
    // A preset may choose the model and the metric; the first step's choice holds for the whole chain.
    const settled = steps[0] && {
      model: steps[0].model,
      modelOptions: steps[0].modelOptions,
      metric: steps[0].metric,
    };
    steps.push(resolveStep(dataset, { ...shared, ...settled, ignore }, step));
  }
  const [{ seed }] = steps;
  if (dataset.groups || dataset.times) crossValidation(dataset, 2, randomStream(seed));
  const check = tested ? 0 : resolveCheck(dataset, shared.check ?? (byPreset ? 0 : undefined), seed, notes);
  const giveaways = byPreset ? [] : namesOf(findGiveaways(dataset));
  if (giveaways.length > 0) {
    notes.push(
      `Alone, ${quoteList(giveaways)} all but gives the target away. If it is not known when you predict, leave it out with --ignore.`,
    );
  }
  const asked = {
    target,
    ...pickOptions(problemSchema, request.shared),
    ...pickOptions(readSchema, request.shared),
  };
  return {
    steps: steps.map((settings) => ({ ...settings, check, asked: { ...settings.asked, shared: asked } })),
    notes,
  };
}
