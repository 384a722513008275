import * as z from "zod";
import type { Finding } from "../../core/chain/task-search.ts";
import type { Settings } from "../../core/settings.ts";
import { count } from "../../core/wording.ts";
import { checkHasClasses, checkTakesWeights } from "../../options/suitability.ts";
import { type GroupChange, groupChanges, groupSection } from "../common/groups.ts";
import { firstPaper } from "../common/paper-preset.ts";
import { policyDefaults, policySchema, policySections } from "../common/policy.ts";
import type { TaskDefinition } from "../definition.ts";
import type { Weighting } from "./search/weighting.ts";

const WEIGHT_COLUMN = "sample_weight";

const stepSchema = z.object({
  task: z.literal("weight"),
  method: z.string(),
  policy: policySchema.optional(),
});

export type WeightStep = z.infer<typeof stepSchema>;

interface WeightChanges {
  rowsAtZero: number;
  groups: GroupChange[];
  policy: Weighting["policy"];
}

/** The weights that were found, times the user's own. */
export function finalWeights({ dataset, answer }: Finding<Settings, Weighting>): Float64Array {
  const own = (row: number): number =>
    dataset.weights && dataset.weights[row] >= 0 ? dataset.weights[row] : 1;
  return answer.weights.map((weight, row) => weight * own(row));
}

export const weightTask: TaskDefinition<Settings, Weighting, WeightStep, WeightChanges> = {
  description: "Search for a weight for each row",
  options: z.object({}),
  presets: { paper: firstPaper },
  defaults: policyDefaults,
  check({ target }, settings) {
    if (settings.method === "balanced") checkHasClasses(target, settings.method);
    checkTakesWeights(settings);
    return settings;
  },
  addedColumns: [WEIGHT_COLUMN],

  stepSchema,
  recipeStep: ({ answer: { policy }, settings: { method } }) => ({ task: "weight", method, policy }),
  output(finding, { names }) {
    const weights = finalWeights(finding);
    return { names: [...names, WEIGHT_COLUMN], rowsFor: (cells, row) => [[...cells, String(weights[row])]] };
  },

  changes: (finding) => ({
    policy: finding.answer.policy,
    rowsAtZero: finding.answer.weights.filter((weight) => weight === 0).length,
    groups: groupChanges(finding.dataset, finalWeights(finding), finding.dataset.weights),
  }),
  sections: ({ rowsAtZero, groups, policy }, settings) => [
    groupSection(`Weighted the rows; ${count(rowsAtZero, "row")} at zero`, "weight", groups),
    ...policySections(settings, policy),
  ],
};
