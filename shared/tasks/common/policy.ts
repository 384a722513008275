// What sampling and weighting share: both search for a policy by default.
import * as z from "zod";
import type { Policy } from "../../core/policy/policy.ts";
import type { Settings } from "../../core/settings.ts";
import type { Dataset } from "../../core/table/dataset.ts";
import { figure } from "../../core/wording.ts";
import type { Section } from "../../report/section.ts";
import { PAPER_BUDGET } from "./paper-preset.ts";

export const policySchema = z.object({
  balance: z.number(),
  cleanCommon: z.number(),
  cleanRare: z.number(),
  fill: z.number(),
  // A recipe of version 1 has none of these.
  fade: z.number().default(0),
  editing: z.literal([0, 1, 2]).default(0),
  copies: z.number().default(0),
  borderline: z.number().default(0),
});

/** The rule is searched on at most this many rows, and then applied to all. */
const SEARCH_ROWS = 4000;

export function policyDefaults(
  { labelled }: Dataset,
  { method = "policy" }: Partial<Settings>,
): Partial<Settings> {
  if (method !== "policy") return { method, ...PAPER_BUDGET };
  const searchRows = labelled.length > SEARCH_ROWS ? SEARCH_ROWS : undefined;
  return { method, optimizer: "ga", folds: 3, runs: 1, population: 6, evaluations: 12, searchRows };
}

export function policySections({ method, problem }: Settings, policy?: Policy): Section[] {
  if (method !== "policy") return [];
  if (!policy) return [{ heading: "No rule scored better than changing nothing", brief: true }];
  const rows: [string, number, boolean][] = [
    ["balance: 0 leaves the classes' shares, 1 evens them", policy.balance, problem === "classification"],
    ["rows dropped, as a multiple of those that look mislabelled", policy.cleanCommon, true],
    ["the same, in rare classes", policy.cleanRare, problem === "classification"],
    ["fade: how steeply a doubtful row counts for less", policy.fade, true],
    [
      "common classes lose their Tomek links (1), or rows with a neighbour of another class (2)",
      policy.editing,
      policy.editing > 0,
    ],
    ["new rows for each row, in every class", policy.fill, policy.fill > 0],
    ["the share of new rows that are copies", policy.copies, policy.copies > 0],
    ["how far synthesis keeps to the class boundary", policy.borderline, policy.borderline > 0],
  ];
  const shown = rows
    .filter(([, , applies]) => applies)
    .map(([name, value]) => [name, figure(Number(value.toFixed(2)))]);
  return [{ heading: "The rule that was chosen", table: { header: ["setting", "value"], rows: shown } }];
}
