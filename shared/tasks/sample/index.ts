import * as z from "zod";
import type { Finding } from "../../core/chain/task-search.ts";
import { InputError } from "../../core/errors.ts";
import { GREATEST } from "../../core/policy/policy.ts";
import { between, nearer, type Sample, type SamplingSettings } from "../../core/resampling/sample.ts";
import { count, grouped } from "../../core/wording.ts";
import { formatCsv } from "../../formats/csv.ts";
import type { Rewrite } from "../../formats/rewrite.ts";
import { checkHasClasses } from "../../options/suitability.ts";
import { type GroupChange, groupChanges, groupSection } from "../common/groups.ts";
import { firstPaper } from "../common/paper-preset.ts";
import { policyDefaults, policySchema, policySections } from "../common/policy.ts";
import type { Incoming, TaskDefinition } from "../definition.ts";

const stepSchema = z.object({
  task: z.literal("sample"),
  method: z.string(),
  underSampleOnly: z.boolean(),
  policy: policySchema.optional(),
});

export type SampleStep = z.infer<typeof stepSchema>;

/** Rows are synthesised to fill gaps only while the table is small enough to have gaps. */
const MOST_ROWS_FILLED = 20_000;
const ADDING_METHODS = ["smote", "borderline", "smote-tomek", "smote-enn"];

interface SampleChanges {
  rowsDropped: number;
  rowsCopied: number;
  rowsSynthesised: number;
  groups: GroupChange[];
  policy: Sample["policy"];
}

/** For each row of the table, the new rows that follow it in the output. */
export function childrenByRow({ counts, synthetic }: Sample): number[][] {
  const children = Array.from(counts, (): number[] => []);
  synthetic?.parents.forEach((parent, child) => {
    children[parent].push(child);
  });
  return children;
}

/** A new row's mixed cells, by column name. Its other cells, an id for one, are its parent's. */
export function mixedCells(
  { dataset, answer }: Finding<SamplingSettings, Sample>,
  child: number,
): Map<string, string | number | null> {
  const { parents, neighbours, gaps } = answer.synthetic as Required<Sample>["synthetic"];
  const [parent, neighbour, gap] = [parents[child], neighbours[child], gaps[child]];
  const { features, target } = dataset;
  const mixed =
    target.problem === "regression" ? [...features, { ...target, type: "number" as const }] : features;
  return new Map(
    mixed.map((column) => {
      if (column.type === "category")
        return [column.name, column.levels[column.codes[nearer(parent, neighbour, gap)]] ?? null];
      const value = between(column.values[parent], column.values[neighbour], gap);
      return [column.name, Number.isNaN(value) ? null : value];
    }) as [string, string | number | null][],
  );
}

function output(finding: Finding<SamplingSettings, Sample>, { names }: Incoming): Rewrite {
  const children = childrenByRow(finding.answer);
  return {
    names,
    rowsFor: (cells, row) => [
      ...Array(finding.answer.counts[row] ?? 0).fill(cells),
      ...(children[row] ?? []).map((child) => {
        const mixed = mixedCells(finding, child);
        return names.map((name, column) => (mixed.has(name) ? String(mixed.get(name) ?? "") : cells[column]));
      }),
    ],
  };
}

function originsOf(sample: Sample): string {
  const rows = childrenByRow(sample).flatMap((children, row) => [
    ...Array(sample.counts[row]).fill([String(row + 1), ""]),
    ...children.map((child) => [String(row + 1), String((sample.synthetic?.neighbours[child] ?? 0) + 1)]),
  ]);
  return formatCsv([["source_row", "mixed_with_row"], ...rows]);
}

export const sampleTask: TaskDefinition<SamplingSettings, Sample, SampleStep, SampleChanges> = {
  description: "Search for the rows to drop, copy and synthesise",
  options: z.object({
    underSampleOnly: z.boolean("must be true or false").describe("Only drop rows; add none"),
  }),
  presets: { paper: firstPaper },
  defaults: (dataset, chosen) => ({
    ...policyDefaults(dataset, chosen),
    underSampleOnly: false,
    mostFill: chosen.underSampleOnly || dataset.labelled.length > MOST_ROWS_FILLED ? 0 : GREATEST.fill,
  }),
  check({ target }, settings) {
    const { method, underSampleOnly } = settings;
    if (!["policy", "paper", "none"].includes(method)) checkHasClasses(target, method);
    if (underSampleOnly && ADDING_METHODS.includes(method))
      throw new InputError(`--method ${method} adds rows, which --under-sample-only forbids.`);
    return settings;
  },

  stepSchema,
  recipeStep: ({ answer: { policy }, settings: { method, underSampleOnly } }) => ({
    task: "sample",
    method,
    underSampleOnly,
    policy,
  }),
  output,
  extraFiles: ({ answer }) => ({ "origins.csv": originsOf(answer) }),

  changes: ({ dataset, answer }) => ({
    policy: answer.policy,
    rowsDropped: answer.counts.filter((copies) => copies === 0).length,
    rowsCopied: answer.counts.filter((copies) => copies > 1).length,
    rowsSynthesised: answer.synthetic?.parents.length ?? 0,
    groups: groupChanges(
      dataset,
      childrenByRow(answer).map((children, row) => children.length + answer.counts[row]),
    ),
  }),
  sections: ({ rowsDropped, rowsCopied, rowsSynthesised, groups, policy }, settings) => [
    groupSection(
      `Dropped ${count(rowsDropped, "row")}, copied ${grouped(rowsCopied)} and synthesised ${grouped(rowsSynthesised)}`,
      "rows",
      groups,
    ),
    ...policySections(settings, policy),
  ],
};
