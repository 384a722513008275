// What sampling and weighting share: both search for a policy by default.
import * as z from "zod";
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
});

/** The rule is searched on at most this many rows, and then applied to all. */
const SEARCH_ROWS = 2500;

export function policyDefaults(
  { labelled }: Dataset,
  { method = "policy" }: Partial<Settings>,
): Partial<Settings> {
  if (method !== "policy") return { method, ...PAPER_BUDGET };
  const searchRows = labelled.length > SEARCH_ROWS ? SEARCH_ROWS : undefined;
  return { method, optimizer: "ga", folds: 4, runs: 2, population: 8, evaluations: 24, searchRows };
}

export function policySections(
  { method, problem }: Settings,
  policy?: z.infer<typeof policySchema>,
): Section[] {
  if (method !== "policy") return [];
  if (!policy) return [{ heading: "No rule scored better than changing nothing", brief: true }];
  const rows: [string, number, boolean][] = [
    ["balance: 0 leaves the classes' shares, 1 evens them", policy.balance, problem === "classification"],
    ["rows dropped, as a multiple of those that look mislabelled", policy.cleanCommon, true],
    ["the same, in rare classes", policy.cleanRare, problem === "classification"],
    ["synthetic rows for each row, in every class", policy.fill, policy.fill > 0],
  ];
  const shown = rows
    .filter(([, , applies]) => applies)
    .map(([name, value]) => [name, figure(Number(value.toFixed(2)))]);
  return [{ heading: "The rule that was chosen", table: { header: ["setting", "value"], rows: shown } }];
}
