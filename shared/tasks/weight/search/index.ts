import type { TaskSearch } from "../../../core/chain/task-search.ts";
import { foldWinnersMethod } from "../../../core/methods/fold-winners.ts";
import type { Method } from "../../../core/methods/method.ts";
import { directMethod } from "../../../core/methods/units.ts";
import { answerAgain } from "../../../core/policy/again.ts";
import type { Policy, PolicyFinding } from "../../../core/policy/policy.ts";
import { policyMethod } from "../../../core/policy/search.ts";
import type { Weighting } from "../../../core/resampling/weights.ts";
import { balancedWeights, equalWeights, weighted } from "../../../core/resampling/weights.ts";
import type { Settings } from "../../../core/settings.ts";
import { rebalancingRivals } from "../../../core/verdict/rebalancing.ts";
import { paperWeighting } from "./paper.ts";
import { weightingPolicy } from "./policy.ts";

export interface WeightStep {
  task: "weight";
  method: string;
  policy?: Policy;
}

const methods: Record<string, Method<Settings, Weighting>> = {
  policy: policyMethod(weightingPolicy),
  paper: foldWinnersMethod(paperWeighting),
  none: directMethod(({ dataset }) => equalWeights(dataset)),
  balanced: directMethod(({ dataset }) => balancedWeights(dataset)),
};

export const search: TaskSearch<Settings, Weighting & PolicyFinding, WeightStep> = {
  methods,
  fit: ({ dataset, answer, settings: { method } }) => ({
    step: { task: "weight", method, policy: answer.policy },
    training: weighted(dataset, answer),
  }),
  refit(step, context) {
    const own = { ...context, settings: { ...context.settings, method: step.method } };
    return { ...own, answer: answerAgain(step, own, { scheme: weightingPolicy, methods }) };
  },
  rivals: rebalancingRivals,
};
