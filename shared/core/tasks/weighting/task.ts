import { directMethod } from "../../experiment/units.ts";
import { gather } from "../../numeric/arrays.ts";
import type { Settings } from "../../settings.ts";
import { foldWinnersMethod } from "../fold-winners.ts";
import { predictWith } from "../model.ts";
import { policyMethod } from "../policy/search.ts";
import type { Task } from "../task.ts";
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
