import * as z from "zod";
import type { FittedStep } from "../../core/chain/task-search.ts";
import { InputError } from "../../core/errors.ts";
import { checkSuitsSpace } from "../../core/optimizers/registry.ts";
import { countsMisses } from "../../core/samplers/active-sample.ts";
import { NO_SAMPLING, parseStack } from "../../core/samplers/stacks.ts";
import type { Dataset } from "../../core/table/dataset.ts";
import type { NumberColumn } from "../../core/table/table.ts";
import { namesOf } from "../../core/table/table.ts";
import { arranged, numberCell } from "../../formats/arrange.ts";
import { wholeNumber } from "../../options/validation.ts";
import type { TaskDefinition } from "../definition.ts";
import { exportConstruction } from "./export.ts";
import type { ConstructChanges } from "./report.ts";
import { constructChanges, constructSections } from "./report.ts";
import type { ConstructAnswer } from "./search/answer.ts";
import type { ConstructStep } from "./search/index.ts";
import { search } from "./search/index.ts";
import type { ConstructSettings } from "./search/settings.ts";
import { suitsTrees } from "./search/settings.ts";
import { FAMILIES } from "./search/sources.ts";
import { constructStepSchema } from "./step.ts";

/** A longer table is sampled down to this for the search. The columns are then made for all its rows. */
const SEARCH_ROWS = 40_000;
/** On a longer table, formulas evolve on random subsets of the rows. */
const MOST_ROWS_UNSAMPLED = 12_000;
const LONG_TABLE_SAMPLING = "rss:8000:5";
const MOST_NEW = { trees: 30, linear: 60 };

const FAMILY_RULE = `must list some of ${FAMILIES.join(", ")}`;

function defaults(
  { labelled }: Dataset,
  { model = "", optimizer = "ga" }: Partial<ConstructSettings>,
): Partial<ConstructSettings> {
  const forTrees = suitsTrees({ model });
  return {
    method: "evolve",
    optimizer,
    optimizerOptions:
      optimizer === "ga" ? { tournament: 4, crossoverRate: 0.1, mutationRate: 0.9, leastMutations: 0 } : {},
    population: 30,
    evaluations: 240,
    runs: 6,
    folds: 2,
    rounds: forTrees ? 2 : 4,
    maxNodes: forTrees ? 11 : 9,
    maxNew: MOST_NEW[forTrees ? "trees" : "linear"],
    without: [],
    searchRows: labelled.length > SEARCH_ROWS ? SEARCH_ROWS : undefined,
    sampling: labelled.length > MOST_ROWS_UNSAMPLED ? LONG_TABLE_SAMPLING : NO_SAMPLING,
  };
}

function check(_dataset: Dataset, settings: ConstructSettings): ConstructSettings {
  checkSuitsSpace(settings.optimizer, {});
  if (countsMisses(parseStack(settings.sampling)))
    throw new InputError("A new column misses no row, so --sampling cannot use dss here. Use rss or sbs.");
  if (settings.objective !== undefined || settings.stopAt !== undefined)
    throw new InputError(
      "construct scores its formulas against the model's errors, so it cannot use --objective or --stop-at. Leave it out.",
    );
  return settings;
}

const options = z.object({
  maxNew: wholeNumber(1, 200).describe(
    "The greatest number of columns to add (default: 30, or 60 for a linear model)",
  ),
  without: z
    .array(z.enum(FAMILIES, FAMILY_RULE), FAMILY_RULE)
    .describe(`Families of columns to switch off: ${FAMILIES.join(", ")}`),
  rounds: wholeNumber(0, 20).describe("Rounds of evolving formulas, each on what the last left"),
  maxNodes: wholeNumber(3, 63).describe("The greatest size of a formula"),
  sampling: z.string("must name a scheme").describe("The rows that formulas are evolved on, as in gp"),
});

export const constructTask: TaskDefinition<
  ConstructSettings,
  ConstructAnswer,
  ConstructStep,
  ConstructChanges,
  typeof options
> = {
  description: "Evolve new columns that make the model better",
  search,
  mostNewColumns: ({ maxNew }) => maxNew,
  options,
  presets: {},
  defaults,
  readsSpare: () => true,
  check,
  stepSchema: constructStepSchema,
  output({ dataset, fitted }, names) {
    const { step, training } = fitted() as FittedStep<ConstructStep>;
    const made = training.features.slice(step.keeps.length) as NumberColumn[];
    const outputs = { features: namesOf(dataset.features), keeps: step.keeps, makes: namesOf(made) };
    return arranged(names, outputs, (row) => made.map(({ values }) => numberCell(values[row])));
  },
  changes: constructChanges,
  sections: constructSections,
  exportStep: exportConstruction,
};
