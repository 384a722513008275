import * as z from "zod";
import type { Finding } from "../../core/chain/task-search.ts";
import type { PolicyFinding } from "../../core/policy/policy.ts";
import type { Weighting } from "../../core/resampling/weights.ts";
import type { Settings } from "../../core/settings.ts";
import { count } from "../../core/wording.ts";
import { appending } from "../../formats/rewrite.ts";
import { checkHasClasses, checkTakesWeights } from "../../options/suitability.ts";
import { type GroupChange, groupChanges, groupSection } from "../common/groups.ts";
import { firstPaper } from "../common/paper-preset.ts";
import { policyDefaults, policySchema, policySections } from "../common/policy.ts";
import { firstSuspects, type Suspect, suspectSections, suspectsFile } from "../common/suspects.ts";
import type { TaskDefinition } from "../definition.ts";
import { exportWeighting } from "./export.ts";
import type { WeightStep } from "./search/index.ts";
import { search } from "./search/index.ts";

export const WEIGHT_COLUMN = "sample_weight";

const stepSchema = z.object({
  task: z.literal("weight"),
  method: z.string(),
  policy: policySchema.optional(),
});

export interface WeightChanges {
  rowsAtZero: number;
  groups: GroupChange[];
  policy: PolicyFinding["policy"];
  suspects: Suspect[];
}

/** The weights that were found, times the user's own. */
export function finalWeights({ fitted }: Finding): Float64Array {
  return fitted().training.weights as Float64Array;
}

const options = z.object({});

export const weightTask: TaskDefinition<
  Settings,
  Weighting & PolicyFinding,
  WeightStep,
  WeightChanges,
  typeof options
> = {
  description: "Search for a weight for each row",
  search,
  options,
  presets: { paper: firstPaper },
  defaults: policyDefaults,
  check({ target }, settings) {
    if (settings.method === "balanced") checkHasClasses(target, settings.method);
    checkTakesWeights(settings);
    return settings;
  },
  addedColumns: [WEIGHT_COLUMN],

  stepSchema,
  classMetric: "f1",
  rowWiseMethods: ["paper"],
  endsChain: true,
  output(finding, names) {
    const weights = finalWeights(finding);
    return appending(names, [WEIGHT_COLUMN], (row) => [String(weights[row])]);
  },

  extraFiles: suspectsFile,

  changes: (finding) => ({
    suspects: firstSuspects(finding),
    policy: finding.answer.policy,
    rowsAtZero: finding.answer.weights.filter((weight) => weight === 0).length,
    groups: groupChanges(finding.dataset, finalWeights(finding), finding.dataset.weights),
  }),
  sections: ({ rowsAtZero, groups, policy, suspects }, settings) => [
    groupSection(`Weighted the rows; ${count(rowsAtZero, "row")} at zero`, "weight", groups),
    ...policySections(settings, policy),
    ...suspectSections(suspects),
  ],
  exportStep: exportWeighting,
};
