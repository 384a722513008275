// Cheaper models that take the place of the user's, where only a ranking or a threshold is wanted.

import type { BoostingOptions } from "../learners/boosting/settings.ts";
import { whileSearching } from "../methods/scoring.ts";
import type { ModelSettings } from "../settings.ts";
import type { Problem } from "../table/dataset.ts";

/** How many times as long boosting's steps are in a trial. */
const TRIAL_PACE = 3;

export function linearModelFor(problem: Problem): string {
  return problem === "regression" ? "linear" : "logistic";
}

/** Any other learner stays as it is, even if it has options of the same names. */
function withBoosting(
  { model, modelOptions }: ModelSettings,
  options: Partial<BoostingOptions>,
): ModelSettings {
  return { model, modelOptions: model === "boosting" ? { ...modelOptions, ...options } : modelOptions };
}

/** One member's probabilities are spread like the mean of all the members, so one is enough to tune a threshold. */
export function modelForThreshold(model: ModelSettings): ModelSettings {
  return withBoosting(model, { members: 1 });
}

/**
 * For comparing whole chains. Boosting takes longer steps, but keeps its members, which may be what is compared. It
 * also keeps its refit on all the rows, or averaging would get the credit for what that gains.
 */
export function modelForTrial(model: ModelSettings): ModelSettings {
  const { refit, members } = model.modelOptions as BoostingOptions;
  return withBoosting(whileSearching({ hurries: true }, model, TRIAL_PACE), {
    refit,
    members,
    stoppingFolds: 1,
  });
}
