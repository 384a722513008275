import * as z from "zod";
import { linearModelFor } from "../../core/chain/quick-models.ts";
import { InputError } from "../../core/errors.ts";
import { bitStrings } from "../../core/optimizers/bit-strings.ts";
import { checkSuitsSpace } from "../../core/optimizers/registry.ts";
import type { ParameterValues } from "../../core/parameters.ts";
import type { Dataset, Problem } from "../../core/table/dataset.ts";
import { findName, namesOf } from "../../core/table/table.ts";
import { checkHasClasses, resolveModel } from "../../options/suitability.ts";
import { texts, wholeNumber } from "../../options/validation.ts";
import { firstPaper, PAPER_BUDGET, paperMetric } from "../common/paper-preset.ts";
import type { TaskDefinition } from "../definition.ts";
import type { SelectChanges } from "./report.ts";
import { selectChanges, selectSections } from "./report.ts";
import type { SelectStep } from "./search/index.ts";
import { search } from "./search/index.ts";
import type { Selection, SelectionSettings } from "./search/selection.ts";

/** The default budget of `sequential` is enough to add this many columns. */
const MOST_SEQUENTIAL_STEPS = 30;
/** A table is sampled down to about so many cells, but never below so many rows. */
const SAMPLE = { cells: 2_000_000, leastRows: 10_000 };
/** Hundreds of fits of these would take minutes, and a cheaper relative ranks subsets much as they would. */
const SEARCH_MODELS: Record<string, (problem: Problem) => [model: string, options?: ParameterValues]> = {
  forest: () => ["forest", { trees: 20 }],
  "ml-cart": () => ["cart"],
  mlp: (problem) => [linearModelFor(problem)],
};

/** A lone tree on a short table is cheap and noisy, so many searches vote. Together they see about so many rows. */
const VOTERS = { most: 12, rows: 10_000, evaluations: 300 };

/** The fourth paper's settings. It keeps "the top performers" as parents, which we take to be the better half. */
const DISTRIBUTED_GA = {
  method: "distributed-ga",
  model: "cart",
  optimizer: "ga",
  runs: 1,
  population: 150,
  evaluations: 150 * 150,
  optimizerOptions: {
    crossover: "alternating",
    crossoverRate: 1,
    mutationRate: 0.2,
    leastMutations: 0,
    elites: 2,
    elitism: "copy",
    tournament: 1,
    parentShare: 0.5,
  },
};

const stepSchema = z.object({ task: z.literal("select"), columns: z.array(z.string()).min(1) });

function checkMethod(
  { target }: Dataset,
  { method, optimizer, minColumns, maxColumns, keep }: SelectionSettings,
): void {
  if (method === "chi2") checkHasClasses(target, method);
  if (method === "distributed-ga") checkSuitsSpace(optimizer, bitStrings(1));
  if (method === "sequential" && (minColumns > 1 || keep.length >= maxColumns)) {
    throw new InputError(
      "--method sequential adds columns while they help, so it cannot take --min-columns, or a --keep that leaves no room.",
    );
  }
}

function votingBudget(dataset: Dataset, model = ""): Partial<SelectionSettings> {
  const { features, labelled, target } = dataset;
  const cheaper = SEARCH_MODELS[model]?.(target.problem);
  const voters = model === "cart" ? Math.min(VOTERS.most, Math.floor(VOTERS.rows / labelled.length)) : 0;
  const mostRows = Math.max(SAMPLE.leastRows, Math.round(SAMPLE.cells / features.length));
  return {
    folds: 3,
    runs: Math.max(1, voters),
    evaluations: voters > 0 ? VOTERS.evaluations : 30,
    optimizerOptions: { mutationRate: 0.1 },
    searchRows: labelled.length > mostRows ? mostRows : undefined,
    searchModel: cheaper && resolveModel(dataset, ...cheaper),
  };
}

function defaults(
  dataset: Dataset,
  { method = "votes", model }: Partial<SelectionSettings>,
): Partial<SelectionSettings> {
  const { features } = dataset;
  const budgets: Record<string, Partial<SelectionSettings>> = {
    votes: votingBudget(dataset, model),
    sequential: { folds: 5, evaluations: features.length * Math.min(features.length, MOST_SEQUENTIAL_STEPS) },
  };
  return {
    method,
    ...PAPER_BUDGET,
    ...budgets[method],
    keep: [],
    minColumns: 1,
    maxColumns: features.length,
  };
}

function checkLimits({ features }: Dataset, settings: SelectionSettings): SelectionSettings {
  const names = namesOf(features);
  const keep = [...new Set(settings.keep.map((name) => names[findName(names, name)]))];
  const { minColumns, maxColumns } = settings;
  if (keep.length > maxColumns)
    throw new InputError(`--keep names ${keep.length} columns, but --max-columns is ${maxColumns}.`);
  if (minColumns > Math.min(maxColumns, names.length)) {
    throw new InputError(
      `--min-columns is ${minColumns}, but at most ${Math.min(maxColumns, names.length)} can be kept.`,
    );
  }
  return { ...settings, keep };
}

const options = z.object({
  keep: texts.describe("Columns that are always kept"),
  minColumns: wholeNumber(1, 1e6).describe("The least number of columns to keep"),
  maxColumns: wholeNumber(1, 1e6).describe("The greatest number of columns to keep"),
});

const changesSchema = z.object({ columns: z.array(z.object({ name: z.string(), kept: z.boolean() })) });

export const selectTask: TaskDefinition<
  SelectionSettings,
  Selection,
  SelectStep,
  SelectChanges,
  typeof options
> = {
  description: "Search for the columns to keep",
  search,
  options,
  presets: {
    paper: firstPaper,
    "distributed-ga": (dataset) => ({ ...DISTRIBUTED_GA, metric: paperMetric(dataset) }),
  },
  staysSparse: true,
  defaults,
  check(dataset, settings) {
    checkMethod(dataset, settings);
    return checkLimits(dataset, settings);
  },
  stepSchema,
  changes: selectChanges,
  sections: selectSections,
  keptColumns: (changes) =>
    changesSchema.safeParse(changes).data?.columns.flatMap(({ name, kept }) => (kept ? name : [])),
  // The export reads only the columns that are used.
  exportStep: () => ({}),
};
