import { count, figure } from "../../core/wording.ts";
import type { Section } from "../../report/section.ts";
import type { Selection, SelectionSettings } from "./search/selection.ts";

const MOST_BARS = 40;

export interface SelectChanges {
  columns: { name: string; kept: boolean; shareOfRuns?: number }[];
  scoreBySize?: Selection["scoreBySize"];
  testScore?: number;
}

export function selectSections(
  { columns, scoreBySize, testScore }: SelectChanges,
  { metric, objective }: SelectionSettings,
): Section[] {
  const ranked = columns.toSorted((a, b) => (b.shareOfRuns ?? 0) - (a.shareOfRuns ?? 0));
  const kept = ranked.filter((column) => column.kept);
  const voted = columns[0].shareOfRuns !== undefined;
  const percent = (share = 0): number => Math.round(100 * share);
  const list: Section[] = [
    {
      heading: `Kept ${kept.length} of ${count(columns.length, "column")}`,
      brief: true,
      text:
        testScore === undefined
          ? undefined
          : `On the tenth of the rows that was held back, ${metric} was ${figure(testScore)}.`,
      table: {
        header: ["column", ...(voted ? ["chosen in"] : [])],
        rows: kept.map(({ name, shareOfRuns }) => [
          name,
          ...(voted ? [`${percent(shareOfRuns)}% of runs`] : []),
        ]),
      },
    },
  ];
  if (voted) {
    const bars = ranked.slice(0, MOST_BARS).map(({ name, kept, shareOfRuns }) => ({
      label: name,
      value: percent(shareOfRuns),
      series: kept ? "kept" : "dropped",
    }));
    list.push({
      heading: "How often each column was chosen",
      chart: { kind: "bars", axis: "% of runs", bars },
    });
  }
  if (scoreBySize) {
    const points = scoreBySize.map(({ size, score }) => ({ x: size, y: score, series: metric }));
    list.push({
      heading: "Score against size",
      text: "The search's own score for each number of columns. It saw these rows, so the curve is optimistic.",
      chart: { kind: "lines", x: "columns", y: objective ?? metric, logX: true, points, chosen: kept.length },
    });
  }
  return list;
}
