import { InputError, quote, quoteList } from "../../core/errors.ts";
import { methodOf } from "../../core/experiment/layout.ts";
import { learners } from "../../core/learners/registry.ts";
import { DIRECT } from "../../core/methods/units.ts";
import { gather } from "../../core/numeric/arrays.ts";
import { randomStream } from "../../core/numeric/random.ts";
import { optimizers } from "../../core/optimizers/registry.ts";
import type { Settings } from "../../core/settings.ts";
import { checkHasFeatures, type Dataset, toDataset } from "../../core/table/dataset.ts";
import { looksLikeId } from "../../core/table/ids.ts";
import { findLeakage } from "../../core/table/leakage.ts";
import { kindOf } from "../../core/table/schema.ts";
import { checkFolds, crossValidation, mostFolds } from "../../core/table/splits.ts";
import type { Column } from "../../core/table/table.ts";
import { findName, namesOf, type Table } from "../../core/table/table.ts";
import { LevelFinder } from "../../formats/schema/levels.ts";
import { resolveScoring, usualMetric } from "../../options/decisions.ts";
import { resolveCheck } from "../../options/outer-folds.ts";
import { readSchema } from "../../options/reading.ts";
import { type ProblemOptions, pickOptions, problemSchema } from "../../options/schemas.ts";
import { checkTakesWeights, resolveModel } from "../../options/suitability.ts";
import { resolveParameters } from "../../options/validation.ts";
import type { ResolvePart } from "../../tasks/definition.ts";
import { definitions, searches } from "../../tasks/registry.ts";
import type { Request } from "./request.ts";
import { checkNotSynthesised, pooledLevelNotes, resolveRows } from "./rows.ts";

export const DEFAULT_MODEL = "boosting";

const ROWS_A_CODE = 5;
const MOST_GENES_A_GENERATION = 2 ** 27;

/** A request's settings, and what the user should know of the choices that were made for them. */
export interface Resolution {
  steps: Settings[];
  notes: string[];
}

function checkSize({ features, labelled }: Dataset, { task, method, population }: Settings): void {
  const genes = definitions[task].rowWiseMethods?.includes(method) ? labelled.length : features.length;
  if (genes * population <= MOST_GENES_A_GENERATION) return;
  throw new InputError(
    `A population of ${population} with ${genes} genes each is too large. ` +
      `Use --population ${Math.floor(MOST_GENES_A_GENERATION / genes)} or less.`,
  );
}

function setAside({ columns }: Table, { features }: Dataset, wanted: string[]): string[] {
  const names = namesOf(columns);
  const spared = new Set(wanted.map((name) => names[findName(names, name)]));
  return namesOf(features.filter((column) => !spared.has(column.name) && looksLikeId(column)));
}

/** Consecutive whole numbers, each of which comes several times. */
function mayBeCodes({ target, labelled }: Dataset): boolean {
  if (target.problem !== "regression" || labelled.some((row) => !Number.isInteger(target.values[row])))
    return false;
  const values = Float64Array.from(new Set(gather(target.values, labelled))).sort();
  return (
    values[values.length - 1] - values[0] === values.length - 1 &&
    labelled.length >= ROWS_A_CODE * values.length
  );
}

function spareColumns({ columns }: Table, setAside: string[], timeColumn: string | undefined): Column[] {
  const time = timeColumn === undefined ? -1 : findName(namesOf(columns), timeColumn);
  return columns.filter(
    ({ name, kind }, position) => position === time || (kind === "text" && setAside.includes(name)),
  );
}

function checkTargetIsNoId({ columns }: Table, dataset: Dataset): void {
  const { name, classes } = dataset.target;
  if (mostFolds(dataset) > 1 || !columns.some((column) => column.name === name && looksLikeId(column)))
    return;
  throw new InputError(
    `The target ${quote(name)} has ${classes.length} different values, like an id or free text. Check --target.`,
  );
}

/** The class that a user means, who may type 1.0 for 1, or true for True. */
function classNamed({ columns }: Table, target: string, typed: string): string {
  const column = columns[findName(namesOf(columns), target)];
  const levels = column.type === "category" ? column.levels : Array.from(new Set(column.values), String);
  const finder = new LevelFinder({ levels, type: kindOf(column) });
  return finder.findExactly(typed) < 0 ? (levels[finder.findRespelt(typed.trim())] ?? typed) : typed;
}

function resolveStep(
  dataset: Dataset,
  shared: ProblemOptions,
  usualScore: string,
  { preset, task, ...given }: Request["steps"][number],
): Settings {
  const definition = definitions[task];
  const { target } = dataset;
  const bundle = preset ? definition.presets[preset](dataset) : {};
  const asked = { ...bundle, ...shared, ...given } as Partial<Settings>;
  const common = { model: DEFAULT_MODEL, seed: 0 };
  const usual = { ...common, ...definition.defaults(dataset, { ...common, ...asked }), ...bundle };
  const { searchModelOptions, ...chosen } = { ...usual, ...asked } as Settings & {
    searchModelOptions?: Settings["modelOptions"];
  };
  // A preset's or a task's settings for its optimizer mean nothing to another.
  const optimizerDefaults = chosen.optimizer === usual.optimizer ? usual.optimizerOptions : undefined;
  const model = resolveModel(dataset, chosen.model, chosen.modelOptions);

  const settings: Settings = {
    ...chosen,
    ...model,
    ...resolveScoring(dataset, { threshold: usual.threshold, ...shared }, usual.metric ?? usualScore),
    hurries: (!preset && learners[model.model].hurried !== undefined) || undefined,
    task,
    asked: { shared, step: { preset, ...given } },
    target: target.name,
    problem: target.problem,
    searchModel: given.searchModel
      ? resolveModel(dataset, given.searchModel, searchModelOptions, "--search-model")
      : usual.searchModel,
    optimizerOptions: resolveParameters(chosen.optimizer, optimizers[chosen.optimizer].parameters, {
      ...optimizerDefaults,
      ...given.optimizerOptions,
    }),
  };
  if (dataset.weights) checkTakesWeights(settings);
  if (
    methodOf(settings, searches)
      .stages(settings)
      .some(({ name }) => name !== DIRECT)
  )
    checkFolds(dataset, asked.folds ?? 2);
  checkSize(dataset, settings);
  const { metric, threshold } = settings;
  const resolvePart: ResolvePart = (step, name) =>
    resolveStep(dataset, { ...shared, metric, threshold, model: name }, usualScore, step);
  return definition.check?.(dataset, settings, resolvePart) ?? settings;
}

/** Fills in the defaults, and refuses whatever cannot work on this table. */
export function resolveRequest(table: Table, request: Request, tested = false): Resolution {
  const { use = [], ...shared } = pickOptions(problemSchema, request.shared);
  const { target } = request.shared;
  if (shared.positive !== undefined) shared.positive = classNamed(table, target, shared.positive);
  const byPreset = request.steps.some(({ preset }) => preset);
  const whole = toDataset(table, { ...shared, target });
  checkTargetIsNoId(table, whole);
  const ids = setAside(table, whole, [
    ...use,
    ...request.steps.flatMap(({ keep }) => (keep ?? []) as string[]),
  ]);
  const notes =
    ids.length > 0
      ? [
          `Set aside as ids or free text, and carried through: ${quoteList(ids)}. --use overrides this, and learns from a text's words.`,
        ]
      : [];
  if (!shared.problem && mayBeCodes(whole))
    notes.push(
      `The target ${quote(whole.target.name)} is taken for a number. If its values are codes, use --problem classification.`,
    );
  const ignore = [...(shared.ignore ?? []), ...ids];
  const spare = request.steps.some((step) => definitions[step.task].readsSpare?.(step as Partial<Settings>))
    ? spareColumns(table, ids, shared.timeColumn)
    : undefined;
  const used = { ...whole, spare, features: whole.features.filter(({ name }) => !ids.includes(name)) };
  checkHasFeatures(used);
  const { dataset, ...ofRows } = resolveRows(used, notes, !byPreset || Boolean(shared.check));
  const classMetric = request.steps.flatMap(({ task }) => definitions[task].classMetric ?? []).at(0);
  const metric = (dataset.target.problem === "classification" && classMetric) || usualMetric(dataset.target);
  const added = request.steps.flatMap(({ task }) => definitions[task].addedColumns ?? []);
  const taken = namesOf(table.columns).find((name) => added.includes(name));
  if (taken !== undefined)
    throw new InputError(`The table already has a column ${quote(taken)}. Rename or remove it.`);

  const steps: Settings[] = [];
  for (const step of request.steps) {
    // A preset may choose the model and the metric; the first step's choice holds for the whole chain.
    const settled = steps[0] && {
      model: steps[0].model,
      modelOptions: steps[0].modelOptions,
      metric: steps[0].metric,
    };
    steps.push(
      resolveStep(
        dataset,
        { ...shared, ...settled, ...ofRows, ignore, ...(spare && { spare: namesOf(spare) }) },
        metric,
        step,
      ),
    );
  }
  const [{ seed }] = steps;
  if (dataset.groups || dataset.times) crossValidation(dataset, 2, randomStream(seed));
  const check = tested ? 0 : resolveCheck(dataset, shared.check ?? (byPreset ? 0 : undefined), seed, notes);
  if (check > 0) checkNotSynthesised(dataset);
  notes.push(...pooledLevelNotes(dataset, steps[0].model));
  const leaking = byPreset ? [] : namesOf(findLeakage(dataset));
  if (leaking.length > 0) {
    notes.push(
      `Alone, ${quoteList(leaking)} all but gives the target away. If it is not known when you predict, leave it out with --ignore.`,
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
