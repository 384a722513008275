// Which chains could help, by the table, the model and the metric.

import { learners } from "../../core/learners/registry.ts";
import { metrics } from "../../core/metrics/registry.ts";
import type { ParameterValues } from "../../core/parameters.ts";
import { featureOfColumns } from "../../core/preparation/preparation.ts";
import { preparationFor } from "../../core/preparation/training-set.ts";
import type { Dataset } from "../../core/table/dataset.ts";
import { carriedNames } from "../../core/table/dataset.ts";
import { namesOf } from "../../core/table/table.ts";
import type { ResolvePart } from "../definition.ts";
import { tunableSettings } from "../pipeline/search/spaces.ts";
import { WEIGHT_COLUMN } from "../weight/index.ts";
import type { AutoSettings, PlannedChain, PlannedStep, Role } from "./search/settings.ts";
import { rolesInOrder } from "./search/settings.ts";

interface Effort {
  /** Of each trial. */
  folds: number;
  trialRows: number;
  pooling: Required<PlannedStep>["pooling"];
  /** On a long table, steps that seldom pay there are left out. */
  skips: boolean;
  /** The steps that are tried, with what they get beyond their task's defaults. */
  steps: Partial<Record<Role, ParameterValues>>;
}

/** Fewer than `construct` gives a linear model, since that is preferred for being simple. */
const MOST_NEW_COLUMNS = 30;
const ROWS = { sample: {}, weight: {} };

export const EFFORTS: Record<string, Effort> = {
  quick: {
    pooling: { seeds: 1, most: MOST_NEW_COLUMNS },
    folds: 3,
    trialRows: 3000,
    skips: true,
    steps: { construct: { rounds: 0, searchRows: 4000 } },
  },
  normal: {
    trialRows: 20_000,
    pooling: { seeds: 2, most: MOST_NEW_COLUMNS },
    folds: 3,
    skips: true,
    steps: {
      ...ROWS,
      construct: {},
      select: {},
      pipeline: {},
      tuning: { evaluations: 8, folds: 3 },
      averaging: { members: 5 },
    },
  },
  thorough: {
    pooling: { seeds: 6, most: 2 * MOST_NEW_COLUMNS },
    folds: 5,
    trialRows: 50_000,
    skips: false,
    steps: {
      ...ROWS,
      construct: { runs: 12 },
      select: {},
      pipeline: {},
      tuning: { evaluations: 24 },
      averaging: { members: 10 },
    },
  },
};

/** With more rows than this for each column, a useless column does little harm, and boosting's own settings do well. */
const ROWS_A_COLUMN = 100;
/** Past this, a linear model is no longer the simpler one. */
const MOST_COEFFICIENTS = 200;
/** Each member draws rows of its own. */
const MEMBERS_ROW_SHARE = 0.75;

/** These measure distances or densities, so scaling and fewer dimensions matter to them. */
const NEEDS_PIPELINE = ["knn", "mlp", "gnb"];

function rolesFor(dataset: Dataset, settings: AutoSettings, model: string): Role[] {
  const { calibrated, ignoresWeights } = learners[model];
  // Changing the rows bends the probabilities, so it can only help a metric of decisions.
  const decides = settings.problem === "classification" && !metrics[settings.metric].needsProbabilities;
  const needsPipeline = NEEDS_PIPELINE.includes(model);
  const hasRoom = ![...namesOf(dataset.features), ...carriedNames(settings)].includes(WEIGHT_COLUMN);
  const weighs = decides && calibrated && !ignoresWeights && hasRoom && !needsPipeline;
  const isLong =
    EFFORTS[settings.effort].skips && dataset.labelled.length > ROWS_A_COLUMN * dataset.features.length;
  const isUseful: Record<Role, boolean | undefined> = {
    construct: true,
    select: !isLong || settings.maxColumns !== undefined,
    sample: decides && !weighs,
    tuning: !needsPipeline && !(isLong && model === "boosting"),
    pipeline: needsPipeline,
    averaging: model === "boosting",
    weight: weighs,
  };
  return rolesInOrder(settings).filter((role) => isUseful[role]);
}

/** What the user set stays. */
function averaged(
  { rowShare }: ParameterValues,
  given?: ParameterValues,
  budget?: ParameterValues,
): ParameterValues {
  const options = { ...budget, rowShare: Math.min(Number(rowShare), MEMBERS_ROW_SHARE), stoppingFolds: 1 };
  return Object.fromEntries(Object.entries(options).filter(([name]) => given?.[name] === undefined));
}

export function planChains(dataset: Dataset, settings: AutoSettings, resolve: ResolvePart): PlannedChain[] {
  const { effort, keep, maxColumns, asked, problem } = settings;
  const isOpen = asked.shared.model === undefined && asked.shared.modelOptions === undefined;
  const simpler = problem === "regression" ? "linear" : "logistic";
  // A small sample favours the simpler model, so a quick job compares it on the whole table or not at all.
  const compares =
    isOpen &&
    (effort !== "quick" || dataset.labelled.length <= settings.trialRows) &&
    featureOfColumns(preparationFor(dataset, simpler)).length <= MOST_COEFFICIENTS;
  return [settings.model, ...(compares ? [simpler] : [])].map((model) => {
    const { modelOptions } = resolve({ task: "select", method: "none" }, model);
    const own: Partial<Record<Role, object>> = {
      construct: { maxNew: MOST_NEW_COLUMNS },
      select: { ...(keep && { keep }), ...(maxColumns && { maxColumns }) },
      tuning: { task: "pipeline", tuningShare: 1, finalists: 1 },
    };
    const steps = rolesFor(dataset, settings, model).flatMap((role): PlannedStep[] => {
      const required = role === "select" && maxColumns !== undefined;
      // The simpler model seldom wins, so it gets half as many seeds. With none, it gets no steps.
      const { pooling, steps: budgets } = EFFORTS[effort];
      const seeds = model === settings.model ? pooling.seeds : Math.floor(pooling.seeds / 2);
      const budget = seeds > 0 ? budgets[role] : undefined;
      const hasNothingToTune =
        role === "tuning" && tunableSettings(dataset, { ranges: "wide", model, modelOptions }).length === 0;
      if (!(budget || required) || hasNothingToTune) return [];
      if (role === "averaging")
        return [
          {
            role,
            modelOptions: averaged(modelOptions, asked.shared.modelOptions as ParameterValues, budget),
          },
        ];

      return [
        {
          role,
          required,
          pooling: role === "construct" ? { ...pooling, seeds } : undefined,
          settings: resolve({ task: role, ...own[role], ...budget }, model),
        },
      ];
    });
    return { model, modelOptions, steps };
  });
}
