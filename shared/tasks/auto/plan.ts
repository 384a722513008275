// Which chains could help, by the table, the model and the metric.

import { linearModelFor } from "../../core/chain/quick-models.ts";
import { learners } from "../../core/learners/registry.ts";
import { metrics } from "../../core/metrics/registry.ts";
import type { ParameterValues } from "../../core/parameters.ts";
import { featureOfColumns } from "../../core/preparation/preparation.ts";
import { preparationFor } from "../../core/preparation/training-set.ts";
import type { Dataset } from "../../core/table/dataset.ts";
import { carriedNames } from "../../core/table/dataset.ts";
import { namesOf } from "../../core/table/table.ts";
import type { ResolvePart } from "../definition.ts";
import { tunableSettings } from "../pipeline/tunable.ts";
import { WEIGHT_COLUMN } from "../weight/index.ts";
import { EFFORTS, MOST_NEW_COLUMNS } from "./efforts.ts";
import type { AutoSettings, PlannedChain, PlannedStep, Role } from "./search/settings.ts";
import { isShort, rolesInOrder } from "./search/settings.ts";

/** With more rows than this for each column, a useless column does little harm, and boosting's own settings do well. */
const ROWS_A_COLUMN = 100;

/** Past this, a linear model is no longer the simpler one. */
const MOST_COEFFICIENTS = 200;
/** The most rows that a round of an averaged model draws, so that its members differ. */
const MEMBERS_ROW_SHARE = 0.75;

/** These measure distances or densities, so scaling and fewer dimensions matter to them. */
const NEEDS_PIPELINE = ["knn", "mlp", "gnb"];

function rolesFor(dataset: Dataset, settings: AutoSettings, model: string): Role[] {
  const { calibrated, ignoresWeights } = learners[model];
  // Resampling and weights distort the probabilities, so they can only help a metric of predicted classes.
  const decides = settings.problem === "classification" && !metrics[settings.metric].needsProbabilities;
  const needsPipeline = NEEDS_PIPELINE.includes(model);
  const isNameFree = ![...namesOf(dataset.features), ...carriedNames(settings)].includes(WEIGHT_COLUMN);
  const weighs = decides && calibrated && !ignoresWeights && isNameFree && !needsPipeline;
  const isLong =
    EFFORTS[settings.effort].skipsOnLongTables &&
    dataset.labelled.length > ROWS_A_COLUMN * dataset.features.length;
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

/** The simpler model seldom wins, so it gets half as many seeds. With none, it gets no steps. */
function seedsFor(dataset: Dataset, { effort, model: own }: AutoSettings, model: string): number {
  const { seeds, shortTableSeeds } = EFFORTS[effort];
  return Math.floor((isShort(dataset) ? shortTableSeeds : seeds) / (model === own ? 1 : 2));
}

/** It changes no option that the user set, and is left out if the user set `members`. */
function averagingStep({ asked, modelOptions }: AutoSettings, budget?: ParameterValues): PlannedStep[] {
  const given = (asked.shared.modelOptions ?? {}) as ParameterValues;
  const options = {
    ...budget,
    rowShare: Math.min(Number(modelOptions.rowShare), MEMBERS_ROW_SHARE),
    stoppingFolds: 1,
  };
  const open = Object.entries(options).filter(([name]) => given[name] === undefined);
  return given.members === undefined ? [{ role: "averaging", modelOptions: Object.fromEntries(open) }] : [];
}

function planChain(
  dataset: Dataset,
  settings: AutoSettings,
  model: string,
  resolve: ResolvePart,
): PlannedChain {
  const { effort, keep, maxColumns, asked } = settings;
  const { modelOptions } = resolve({ task: "select", method: "none" }, model);
  const seeds = seedsFor(dataset, settings, model);
  const own: Partial<Record<Role, object>> = {
    construct: { maxNew: MOST_NEW_COLUMNS, ...(keep && { keep }) },
    select: { ...(keep && { keep }), ...(maxColumns && { maxColumns }) },
    tuning: { task: "pipeline", tuningShare: 1, finalists: 1 },
  };
  const canTune = tunableSettings({ ranges: "wide", model, asked }).length > 0;
  const steps = rolesFor(dataset, settings, model).flatMap((role): PlannedStep[] => {
    const required = role === "select" && maxColumns !== undefined;
    const budget = seeds > 0 ? EFFORTS[effort].steps[role] : undefined;
    if (!(budget || required) || (role === "tuning" && !canTune)) return [];
    if (role === "averaging") return averagingStep(settings, budget);
    const pooling = role === "construct" ? { seeds, most: EFFORTS[effort].mostNew } : undefined;
    return [{ role, required, pooling, settings: resolve({ task: role, ...own[role], ...budget }, model) }];
  });
  return { model, modelOptions, steps };
}

export function planChains(dataset: Dataset, settings: AutoSettings, resolve: ResolvePart): PlannedChain[] {
  const { asked, problem, trialRows } = settings;
  const simpler = linearModelFor(problem);
  const compares =
    asked.shared.model === undefined &&
    asked.shared.modelOptions === undefined &&
    // A small sample favours the simpler model, so the least effort compares it on the whole table or not at all.
    (seedsFor(dataset, settings, simpler) > 0 || dataset.labelled.length <= trialRows) &&
    featureOfColumns(preparationFor(dataset, simpler)).length <= MOST_COEFFICIENTS;
  return [settings.model, ...(compares ? [simpler] : [])].map((model) =>
    planChain(dataset, settings, model, resolve),
  );
}
