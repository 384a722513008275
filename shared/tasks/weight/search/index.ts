import type { Task } from "../../../core/chain/task-search.ts";
import { foldWinnersMethod } from "../../../core/methods/fold-winners.ts";
import { predictWith } from "../../../core/methods/scoring.ts";
import { directMethod } from "../../../core/methods/units.ts";
import { gather } from "../../../core/numeric/arrays.ts";
import { policyMethod } from "../../../core/policy/search.ts";
import type { Settings } from "../../../core/settings.ts";
import { paperWeighting } from "./paper.ts";
import { balancedWeights, equalWeights, weightingPolicy } from "./policy.ts";
import type { Weighting } from "./weighting.ts";

export const weighting: Task<Settings, Weighting> = {
  methods: {
    policy: policyMethod(weightingPolicy),
    paper: foldWinnersMethod(paperWeighting),
    none: directMethod(({ dataset }) => equalWeights(dataset)),
    balanced: directMethod(({ dataset }) => balancedWeights(dataset)),
  },
  predict: (finding, rows) =>
    predictWith(finding, rows, { weights: gather(finding.answer.weights, finding.dataset.labelled) }),
};
