import * as z from "zod";
import { InputError } from "../../core/errors.ts";
import { learners } from "../../core/learners/registry.ts";
import type { Dataset } from "../../core/table/dataset.ts";
import { usualFolds } from "../../core/table/splits.ts";
import { texts, wholeNumber } from "../../options/validation.ts";
import type { TaskDefinition } from "../definition.ts";
import { exportPipeline } from "./export.ts";
import { type PipelineChanges, pipelineSections } from "./report.ts";
import { search } from "./search/index.ts";
import { numbersOf } from "./search/intake.ts";
import type { PipelineAnswer } from "./search/method.ts";
import type { PipelineSettings } from "./search/pipeline.ts";
import { leavesAsIs } from "./search/pipeline.ts";
import { checkPrototype, derivePrototypes, RULE_SETS } from "./search/prototypes.ts";
import { tunedSettings } from "./search/spaces.ts";
import type { PipelineStep } from "./search/step.ts";
import { outputNames } from "./search/step.ts";
import { pipelineStepSchema } from "./step.ts";
import { tunableSettings } from "./tunable.ts";

/** By default, a search reads about this many cells in all, within these budgets. */
const CELLS_A_SEARCH = 1e7;
const [LEAST_BUDGET, GREATEST_BUDGET] = [40, 400];

/** A fit of boosting reads each cell many times. */
const BOOSTING_COST = 8;
const SEARCH_ROWS = 10_000;

const SHARE_RULE = "must be a number from 0 to 1";

function defaults(
  dataset: Dataset,
  { optimizer = "tpe", model = "" }: Partial<PipelineSettings>,
): Partial<PipelineSettings> {
  const { features, labelled } = dataset;
  const cells = CELLS_A_SEARCH / (learners[model].native ? BOOSTING_COST : 1);
  const affordable = Math.round(cells / (features.length * Math.min(SEARCH_ROWS, labelled.length)));
  return {
    method: "prototypes",
    optimizer,
    // These two lose nothing by short generations, and a timed search can end only between generations.
    population: optimizer === "tpe" || optimizer === "random" ? 2 : 10,
    evaluations: Math.max(LEAST_BUDGET, Math.min(GREATEST_BUDGET, affordable)),
    folds: Math.max(2, usualFolds(dataset)),
    runs: 1,
    searchRows: labelled.length > SEARCH_ROWS ? SEARCH_ROWS : undefined,
    rules: Object.keys(RULE_SETS),
    prototypes: [],
    ranges: "wide",
    splitting: "shuffled",
    tuningShare: 0.3,
    finalists: 2,
    tuned: [],
  };
}

function paperPreset({ target }: Dataset): Partial<PipelineSettings> {
  return {
    ...(target.problem === "classification"
      ? { model: "gnb", metric: "balanced-accuracy" }
      : { model: "cart", metric: "mse" }),
    optimizer: "tpe",
    evaluations: 2000,
    folds: 10,
    searchRows: undefined,
    ranges: "paper",
    splitting: "in-order",
    tuningShare: 0.5,
    finalists: 1,
  };
}

/** Under the paper's ranges, which tune the number of trees, a forest starts from the least of them. */
function standInFor(settings: PipelineSettings): PipelineSettings["searchModel"] {
  const { model, modelOptions, searchModel } = settings;
  const { trees } = tunedSettings(settings);
  return searchModel ?? (trees && { model, modelOptions: { ...modelOptions, trees: trees[0] } });
}

function check(_: Dataset, asked: PipelineSettings): PipelineSettings {
  const settings = { ...asked, tuned: tunableSettings(asked) };
  if (settings.objective !== undefined)
    throw new InputError(
      "--objective weighs the columns and rows that are kept, so it cannot rank pipelines. Leave it out.",
    );
  const derived = derivePrototypes(settings.rules);
  const given = settings.prototypes.length > 0 ? settings.prototypes : derived;
  given.forEach(checkPrototype);
  // A numeric target has no classes to rebalance.
  const usable = given.map((prototype) =>
    settings.problem === "regression" ? prototype.replace("R", "") || "IE" : prototype,
  );
  return { ...settings, prototypes: [...new Set(usable)], searchModel: standInFor(settings) };
}

const options = z.object({
  rules: texts.describe(
    "What orders the steps: NF for N before F, N/D for never both, or framework, heuristic, learnt (default: those three)",
  ),
  prototypes: texts.describe(
    "Orders of steps to search, such as IENF, in place of those that the rules give",
  ),
  ranges: z
    .enum(["paper", "wide"], "must be paper or wide")
    .describe("The operators' and the model's ranges: paper or wide"),
  splitting: z
    .enum(["shuffled", "in-order"], "must be shuffled or in-order")
    .describe("How rows are dealt to folds: shuffled or in-order"),
  tuningShare: z
    .number(SHARE_RULE)
    .min(0, SHARE_RULE)
    .max(1, SHARE_RULE)
    .describe("The share of the budget that tunes the model"),
  finalists: wholeNumber(1, 100).describe("How many of the best pipelines the model is tuned for"),
});

export const pipelineTask: TaskDefinition<
  PipelineSettings,
  PipelineAnswer,
  PipelineStep,
  PipelineChanges,
  typeof options
> = {
  description: "Search for the preprocessing steps, and tune the model for them",
  search,
  options,
  presets: { paper: paperPreset },
  defaults,
  check,

  stepSchema: pipelineStepSchema,
  endsChain: true,

  changes(finding) {
    const { fitted, ...answer } = finding.answer;
    const numbers = numbersOf(fitted.intake).length;
    const made = leavesAsIs(answer.pipeline)
      ? fitted.intake.columns.length
      : outputNames(fitted, finding.settings).length;
    return { ...answer, columns: { numbers, categories: fitted.intake.columns.length - numbers, made } };
  },
  sections: pipelineSections,
  exportStep: exportPipeline,
};
