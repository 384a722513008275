// The rows whose labels are probably wrong, for a person to check.

import type { Finding } from "../../core/chain/task-search.ts";
import { argsort } from "../../core/numeric/arrays.ts";
import type { PolicyFinding } from "../../core/policy/policy.ts";
import type { Settings } from "../../core/settings.ts";
import { figure } from "../../core/wording.ts";
import { asText, formatCsv } from "../../formats/csv-writing.ts";
import type { Section } from "../../report/section.ts";

const SUSPECTS_FILE = "suspects.csv";
const MOST_SHOWN = 20;
/** The report lists a row only if its label is less likely than this. */
const GREATEST_CHANCE = 0.25;

export interface Suspect {
  /** From 1. */
  row: number;
  label: string | number;
  predicted: string | number;
  chance: number;
}

/** The likeliest wrong label first. A row that no model could judge comes last. */
function suspectsOf(
  { dataset: { target, labelled }, answer: { suspects } }: Finding<Settings, PolicyFinding>,
  most = Infinity,
): Suspect[] {
  if (!suspects) return [];
  const chances = suspects.chances.map((chance) => (Number.isNaN(chance) ? 1 : chance));
  return argsort(chances)
    .slice(0, most)
    .map((at) => {
      const [own, predicted] = [target.values[labelled[at]], suspects.predictions[at]];
      return {
        row: labelled[at] + 1,
        label: target.classes[own] ?? own,
        predicted:
          target.classes[predicted] ?? (Number.isNaN(predicted) ? "" : Number(predicted.toPrecision(6))),
        chance: Number(chances[at].toPrecision(3)),
      };
    });
}

export function suspectsFile(finding: Finding<Settings, PolicyFinding>): Record<string, string> {
  if (!finding.answer.suspects) return {};
  const rows = suspectsOf(finding).map((suspect) => Object.values(suspect).map(asText));
  return { [SUSPECTS_FILE]: formatCsv([["source_row", "label", "predicted", "label_chance"], ...rows]) };
}

export function firstSuspects(finding: Finding<Settings, PolicyFinding>): Suspect[] {
  return suspectsOf(finding, MOST_SHOWN).filter(({ chance }) => chance < GREATEST_CHANCE);
}

export function suspectSections(suspects: Suspect[]): Section[] {
  if (suspects.length === 0) return [];
  const text = (value: string | number): string => (typeof value === "number" ? figure(value) : value);
  return [
    {
      heading: "Labels to check",
      text: `Models that never saw these rows found their labels least likely. A row can be unusual and still right. ${SUSPECTS_FILE} ranks all the rows.`,
      table: {
        header: ["row", "label", "predicted", "chance of the label"],
        rows: suspects.map(({ row, label, predicted, chance }) => [
          String(row),
          text(label),
          text(predicted),
          figure(chance),
        ]),
      },
    },
  ];
}
