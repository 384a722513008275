import * as z from "zod";
import { InputError, unknownName } from "../../core/errors.ts";
import { checkSuitsSpace } from "../../core/optimizers/registry.ts";
import { MOST_NODES } from "../../core/programs/evaluator.ts";
import { GREATEST_SIZE, OPERATOR_NAMES } from "../../core/programs/tree.ts";
import { NAMED_STACKS, NO_SAMPLING, parseStack } from "../../core/samplers/stacks.ts";
import { checkTargetSize, type Dataset } from "../../core/table/dataset.ts";
import { findName, namesOf } from "../../core/table/table.ts";
import { PREDICTION_COLUMN } from "../../formats/prediction-columns.ts";
import { texts, wholeNumber } from "../../options/validation.ts";
import type { TaskDefinition } from "../definition.ts";
import { exportFormulas } from "./export.ts";
import { toLatex, toSympy } from "./notations.ts";
import { type GpChanges, gpChanges, gpSections } from "./report.ts";
import type { GpAnswer } from "./search/answer.ts";
import { emptyFormulas, type GpSettings, USUAL_NODES } from "./search/context.ts";
import { type GpStep, search } from "./search/index.ts";
import { gpStepSchema, suitsTarget } from "./step.ts";

const MOST_ROWS_UNSAMPLED = 20_000;
const LARGE_TABLE_SAMPLING = "sbs:20000:15,rss:4000:3";

/** `power` is only a short way to write a product, so it cannot be chosen. */
const PRIMITIVES: string[] = OPERATOR_NAMES.filter((name) => name !== "power");

const PAPER_BREEDING = { tournament: 4, crossoverRate: 0.5, mutationRate: 0.2, leastMutations: 0 };
const TERM_BREEDING = { tournament: 4, crossoverRate: 0.5, mutationRate: 0.7, leastMutations: 0 };

function defaults({ target, labelled }: Dataset, chosen: Partial<GpSettings>): Partial<GpSettings> {
  const { method = "terms", optimizer = "ga" } = chosen;
  const formulas = emptyFormulas(target).length;
  const common = {
    method,
    optimizer,
    folds: 2,
    depth: 3,
    maxNodes: USUAL_NODES,
    sampling: labelled.length > MOST_ROWS_UNSAMPLED ? LARGE_TABLE_SAMPLING : NO_SAMPLING,
    optimizerOptions: optimizer !== "ga" ? {} : method === "paper" ? PAPER_BREEDING : TERM_BREEDING,
  };
  if (method === "paper")
    return { ...common, runs: formulas, population: 200, evaluations: 30_000, terms: 1 };
  return { ...common, runs: Math.max(2, formulas), population: 100, evaluations: 2000, terms: 12 };
}

function checkScorecard({ target, features }: Dataset, settings: GpSettings): GpSettings {
  const { method, maxColumns = Infinity, keep } = settings;
  if (method !== "scorecard") {
    if (keep || settings.maxColumns)
      throw new InputError(
        "--keep and --max-columns are for --method scorecard. Add that, or leave them out.",
      );
    return settings;
  }
  if (target.classes.length !== 2)
    throw new InputError(
      "A scorecard needs a target of two classes. For others, use --max-nodes 1, which adds up single columns.",
    );
  const names = namesOf(features.filter(({ kind }) => kind !== "text"));
  const kept = keep && [...new Set(keep.map((name) => names[findName(names, name)]))];
  if (kept && kept.length > maxColumns)
    throw new InputError(`--keep names ${kept.length} columns, but --max-columns is ${maxColumns}.`);
  return { ...settings, keep: kept };
}

function check(dataset: Dataset, settings: GpSettings): GpSettings {
  const { target } = dataset;
  const { method, runs, sampling, blockPeriod, stopAt, terms, searchModel, objective } = settings;
  checkTargetSize(target, GREATEST_SIZE);
  checkSuitsSpace(settings.optimizer, {});
  parseStack(sampling, blockPeriod);
  const formulas = emptyFormulas(target).length;
  if (runs < formulas)
    throw new InputError(
      `Each of the ${formulas} classes needs a run of its own. Use --runs ${formulas} or more.`,
    );
  if (searchModel || objective)
    throw new InputError(
      "gp scores its own formulas, so it cannot use --search-model or --objective. Leave it out.",
    );
  if (method === "terms" && stopAt !== undefined) {
    throw new InputError(
      "--stop-at cannot end a term's search, which is not scored by the metric. Use --patience or --terms.",
    );
  }
  if (method === "paper" && terms > 1)
    throw new InputError("The paper's method evolves one tree. Leave --terms out, or use --method terms.");
  const unknown = settings.primitives?.find((name) => !PRIMITIVES.includes(name));
  if (unknown !== undefined) throw unknownName("primitive", unknown, PRIMITIVES);
  return checkScorecard(dataset, settings);
}

const options = z.object({
  sampling: z
    .string("must name a scheme")
    .describe(
      `The rows that candidates are scored on: ${[NO_SAMPLING, ...Object.keys(NAMED_STACKS)].join(", ")}, ` +
        "or levels as SAMPLER:SIZE:PERIOD,...",
    ),
  blockPeriod: wholeNumber(1, 1e9).describe("Generations between renewals of the top level's rows"),
  terms: wholeNumber(1, 100).describe("The greatest number of trees that a formula adds up"),
  maxNodes: wholeNumber(1, MOST_NODES).describe("The greatest size of a tree"),
  depth: wholeNumber(1, 8).describe("The greatest depth of the first generation's trees"),
  primitives: texts.min(1, "must name some").describe(`What formulas are made of: ${PRIMITIVES.join(", ")}`),
  laws: wholeNumber(0, 1e9).describe("For a number: the candidates of each search for a law, or 0 for none"),
  maxColumns: wholeNumber(1, 100).describe("The most columns of a scorecard (default: 8)"),
  keep: texts.describe("Columns that a scorecard must have"),
});

export const gpTask: TaskDefinition<GpSettings, GpAnswer, GpStep, GpChanges, typeof options> = {
  description: "Find a formula or a scorecard that predicts the target",
  search,
  options,
  presets: {
    paper: ({ target }) => ({
      method: "paper",
      model: "cart",
      metric: target.problem === "classification" ? "accuracy" : "mse",
      sampling: NO_SAMPLING,
    }),
  },
  defaults,
  check,
  addedColumns: [PREDICTION_COLUMN],

  stepSchema: gpStepSchema,
  suits: suitsTarget,
  endsChain: true,

  changes: gpChanges,
  sections: gpSections,
  exportStep: exportFormulas,
  notations: { sympy: { write: toSympy }, latex: { write: toLatex } },
  alternatives: ({ front = [], ...step }) =>
    front.map(({ inputs, formulas }) => ({ ...step, inputs, formulas })),
};
