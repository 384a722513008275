// The first step of every recipe that `auto` finds. It changes no column, and may change the target's scale.

import type { Searches, TaskSearch } from "../../../core/chain/task-search.ts";
import type { Settings } from "../../../core/settings.ts";
import { search as construct } from "../../construct/search/index.ts";
import { search as pipeline } from "../../pipeline/search/index.ts";
import { search as sample } from "../../sample/search/index.ts";
import { search as select } from "../../select/search/index.ts";
import { search as weight } from "../../weight/search/index.ts";
import type { LogTarget } from "./log-target.ts";
import { logged, restored } from "./log-target.ts";

export interface AutoStep {
  task: "auto";
  logTarget?: LogTarget;
}

export const firstStep: TaskSearch<Settings, Pick<AutoStep, "logTarget">, AutoStep> = {
  methods: {},
  fit: ({ dataset, answer: { logTarget } }) => ({
    step: { task: "auto", logTarget },
    training: logTarget ? logged(dataset, logTarget) : dataset,
  }),
  refit: ({ logTarget }, context) => ({ ...context, answer: { logTarget } }),
  restore: ({ logTarget }, predictions) => (logTarget ? restored(logTarget, predictions) : predictions),
  rivals: () => ({}),
};

export const PARTS: Searches = { auto: firstStep, construct, select, sample, weight, pipeline };
