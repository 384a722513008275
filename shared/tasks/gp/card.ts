// A scorecard's formula, as the tables that people read.
import { range, sum } from "../../core/numeric/arrays.ts";
import { inputsUsed, isCall } from "../../core/programs/tree.ts";
import type { Column } from "../../core/table/table.ts";
import { alignColumns } from "../../core/wording.ts";
import { DAY_MILLISECONDS } from "../../formats/instants.ts";
import type { Section } from "../../report/section.ts";
import { type FormulaModel, probabilityOf, type Term } from "./search/formula.ts";
import { hasBlankNumbers, type Input } from "./search/inputs.ts";
import { LOG_ODDS_A_POINT, POINTS_TO_DOUBLE } from "./search/scorecard/method.ts";

interface Bin {
  text: string;
  points: number;
}

export interface Scorecard {
  /** In each column, the fewest points are 0. */
  columns: { name: string; bins: Bin[] }[];
  /** The class whose odds the points raise, and the least total at which it is predicted. */
  label: string;
  cutOff: number;
  probabilities: { points: number; probability: number }[];
}

const pointsOf = ({ weight }: Term): number => Math.round(weight / LOG_ODDS_A_POINT);

function numberBins(
  terms: Term[],
  { fill, origin = 0 }: { fill: number; origin?: number },
  column: Column,
): Bin[] {
  const cuts = terms.map(({ tree }) => (isCall(tree) ? Number(tree.operands[1]) : 0));
  const shown = cuts.map((cut) =>
    column.kind === "date"
      ? new Date((cut + origin) * DAY_MILLISECONDS).toISOString().replace(/T00:00:00.000Z|\.\d+Z/, "")
      : String(cut + origin),
  );
  const blank = hasBlankNumbers(column)
    ? cuts.filter((cut) => Math.fround(fill - origin) > Math.fround(cut)).length
    : -1;
  return Array.from(range(cuts.length + 1), (bin) => {
    const ends = [bin > 0 && `over ${shown[bin - 1]}`, bin < cuts.length && `up to ${shown[bin]}`];
    const text = column.kind === "boolean" ? String(bin > 0) : ends.filter(Boolean).join(", ");
    return {
      text: bin === blank ? `${text}, or blank` : text,
      points: sum(terms.slice(0, bin).map(pointsOf)),
    };
  });
}

function levelText(input: Input): string {
  if (!("level" in input)) return "a rare or new level";
  return input.level === null ? "blank" : JSON.stringify(input.level);
}

export function scorecardOf(
  { inputs, formulas: [formula] }: FormulaModel,
  features: Column[],
  classes: string[],
): Scorecard {
  const inputOf = ({ tree }: Term): Input => inputs[inputsUsed([tree])[0]];
  let atZero = formula.intercept;
  const columns = Array.from(
    Map.groupBy(formula.terms, (term) => inputOf(term).column),
    ([name, terms]) => {
      const input = inputOf(terms[0]);
      const levels = (): Bin[] => [
        ...Array.from(Map.groupBy(terms, pointsOf), ([points, own]) => ({
          text: own.map((term) => levelText(inputOf(term))).join(", "),
          points,
        })).sort((a, b) => a.points - b.points),
        { text: "anything else", points: 0 },
      ];
      const bins =
        "fill" in input
          ? numberBins(terms, input, features.find((column) => column.name === name) as Column)
          : levels();
      const least = Math.min(...bins.map(({ points }) => points));
      atZero += least * LOG_ODDS_A_POINT;
      return { name, bins: bins.map(({ text, points }) => ({ text, points: points - least })) };
    },
  );
  const most = sum(columns.map(({ bins }) => Math.max(...bins.map(({ points }) => points))));
  const totals = Array.from(range(Math.ceil(most / POINTS_TO_DOUBLE) + 1), (at) =>
    Math.min(most, at * POINTS_TO_DOUBLE),
  );
  return {
    columns,
    label: classes[formula.label as number],
    cutOff: Math.floor((formula.threshold - atZero) / LOG_ODDS_A_POINT) + 1,
    probabilities: totals.map((points) => ({
      points,
      probability: probabilityOf(atZero + points * LOG_ODDS_A_POINT),
    })),
  };
}

export function scorecardSections({ columns, label, cutOff, probabilities }: Scorecard): Section[] {
  const name = JSON.stringify(label);
  const rows = columns.flatMap((column) =>
    column.bins.map(({ text, points }, at) => [at === 0 ? column.name : "", text, String(points)]),
  );
  const chances = probabilities.map(({ points, probability }) => [
    String(points),
    `${(100 * probability).toFixed(1)}%`,
  ]);
  return [
    {
      heading: "The scorecard",
      text: `Add up a row's points. From ${cutOff} on, it is predicted to be ${name}.`,
      // The terminal would shorten a table.
      code: alignColumns([["column", "value", "points"], ...rows]).join("\n"),
      brief: true,
    },
    {
      heading: "From points to a probability",
      text: `Every ${POINTS_TO_DOUBLE} points double the odds.`,
      table: { header: ["points", `chance of ${name}`], rows: chances },
      brief: true,
    },
  ];
}
