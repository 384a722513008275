import * as z from "zod";
import { InputError } from "../../core/errors.ts";
import type { PolicyFinding } from "../../core/policy/policy.ts";
import type { Sample } from "../../core/resampling/sample.ts";
import { childrenByRow } from "../../core/resampling/sample.ts";
import { count, grouped } from "../../core/wording.ts";
import { ORIGINS_FILE } from "../../formats/origins-file.ts";
import { checkHasClasses } from "../../options/suitability.ts";
import { type GroupChange, groupChanges, groupSection } from "../common/groups.ts";
import { firstPaper } from "../common/paper-preset.ts";
import { policyDefaults, policySchema, policySections } from "../common/policy.ts";
import { firstSuspects, type Suspect, suspectSections, suspectsFile } from "../common/suspects.ts";
import type { TaskDefinition } from "../definition.ts";
import { exportSampling } from "./export.ts";
import { originsCsv, sampledRows } from "./output.ts";
import type { SampleStep } from "./search/index.ts";
import { search } from "./search/index.ts";
import type { SamplingSettings } from "./search/settings.ts";

const stepSchema = z.object({
  task: z.literal("sample"),
  method: z.string(),
  underSampleOnly: z.boolean(),
  policy: policySchema.optional(),
});

const ADDING_METHODS = ["smote", "borderline", "smote-tomek", "smote-enn"];

export interface SampleChanges {
  rowsDropped: number;
  rowsCopied: number;
  rowsSynthesised: number;
  groups: GroupChange[];
  policy: PolicyFinding["policy"];
  suspects: Suspect[];
}

const options = z.object({
  underSampleOnly: z.boolean("must be true or false").describe("Only drop rows; add none"),
});

export const sampleTask: TaskDefinition<
  SamplingSettings,
  Sample & PolicyFinding,
  SampleStep,
  SampleChanges,
  typeof options
> = {
  description: "Search for the rows to drop, copy and synthesise",
  search,
  options,
  presets: { paper: firstPaper },
  defaults: (dataset, chosen) => ({
    ...policyDefaults(dataset, chosen),
    underSampleOnly: false,
  }),
  check({ target }, settings) {
    const { method, underSampleOnly } = settings;
    if (!["policy", "paper", "none"].includes(method)) checkHasClasses(target, method);
    if (underSampleOnly && ADDING_METHODS.includes(method))
      throw new InputError(`--method ${method} adds rows, which --under-sample-only forbids.`);
    return settings;
  },

  stepSchema,
  classMetric: "f1",
  rowWiseMethods: ["paper"],
  output: sampledRows,
  extraFiles: (finding) => ({ [ORIGINS_FILE]: originsCsv(finding.answer), ...suspectsFile(finding) }),

  changes(finding) {
    const { dataset, answer } = finding;
    return {
      suspects: firstSuspects(finding),
      policy: answer.policy,
      rowsDropped: answer.counts.filter((copies) => copies === 0).length,
      rowsCopied: answer.counts.filter((copies) => copies > 1).length,
      rowsSynthesised: answer.synthetic?.parents.length ?? 0,
      groups: groupChanges(
        dataset,
        childrenByRow(answer).map((children, row) => children.length + answer.counts[row]),
      ),
    };
  },
  sections: ({ rowsDropped, rowsCopied, rowsSynthesised, groups, policy, suspects }, settings) => [
    groupSection(
      `Dropped ${count(rowsDropped, "row")}, copied ${grouped(rowsCopied)} and synthesised ${grouped(rowsSynthesised)}`,
      "rows",
      groups,
    ),
    ...policySections(settings, policy),
    ...suspectSections(suspects),
  ],
  exportStep: exportSampling,
};
