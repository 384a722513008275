// One learner under three sets of names and defaults.

import type { ParameterValues } from "../../parameters.ts";
import type { Fold, Keeping, Learner, LearnerContext } from "../learner.ts";
import { wholeFold } from "../learner.ts";
import { predictOutputs } from "../outputs.ts";
import { treePredicting } from "../trees/tree-predictions.ts";

import type { BoostedTrees } from "./booster.ts";
import { Booster } from "./booster.ts";
import type { Library } from "./libraries.ts";
import { LIGHTGBM, parametersOf, settingsOf, XGBOOST } from "./libraries.ts";
import type { BoostingOptions } from "./settings.ts";
import { defaultsFor, hurried, OWN_PARAMETERS } from "./settings.ts";

function boostingUnder(library?: Library): Omit<Learner, "parameters"> {
  const boosterFor = (fold: Fold, context: LearnerContext): Booster =>
    new Booster(fold, { ...context, parameters: settingsOf(context.parameters, library) });
  const keep: Keeping<ParameterValues, BoostedTrees> = {
    fit(rows, context) {
      const [fold, training] = wholeFold(rows);
      return boosterFor(fold, context).keep(training);
    },
    ...treePredicting<BoostedTrees>(
      ({ starts }) => starts,
      ({ outputs }, totals, rows) => predictOutputs(outputs, totals, rows),
    ),
  };
  return {
    problems: ["classification", "regression"],
    calibrated: true,
    native: true,
    splits: true,
    inertSettings: library?.inert,
    keep,
    prepare(fold, context) {
      const booster = boosterFor(fold, context);
      return (training) => booster.fit(training);
    },
  };
}

export const boosting: Learner = {
  ...boostingUnder(),
  parameters: OWN_PARAMETERS,
  defaultsFor,
  hurried: (options, pace) => hurried(options as BoostingOptions, pace),
};
export const xgboost: Learner = { ...boostingUnder(XGBOOST), parameters: parametersOf(XGBOOST) };
export const lightgbm: Learner = { ...boostingUnder(LIGHTGBM), parameters: parametersOf(LIGHTGBM) };
