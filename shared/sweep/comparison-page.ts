import { mean } from "../core/numeric/arrays.ts";
import { count, figure } from "../core/wording.ts";
import { GAIN_HEADING, gainText } from "../report/gains.ts";
import { pageOf } from "../report/page.ts";
import type { Section } from "../report/section.ts";
import { type Comparison, contestsOf, type Standing } from "./comparison.ts";
import { rankText } from "./ranking-table.ts";

/** A contest's results, then the untouched table under each of their models. */
function scoreRows(contest: Standing[]): string[][] {
  const [{ table, metric }] = contest;
  const shown = (score?: number): string => (score === undefined ? "none" : `${metric} ${figure(score)}`);
  const results = contest.map((own) => [
    own.name,
    own.approach,
    shown(own.score),
    own.basis ?? "",
    gainText(own),
  ]);
  const places = contest.map((own) => rankText(own, contest));
  const heldOut = contest.filter(({ basis }) => basis === "held-out");
  const untouched = [...Map.groupBy(heldOut, ({ model }) => model)].map(([model, own]) => [
    "untouched",
    model,
    shown(mean(own.map(({ untouched = 0 }) => untouched))),
    "held-out",
    "",
  ]);
  return [...results, ...untouched].map((cells, at) => [
    table,
    String(contest[0].contest),
    places[at] ?? "",
    ...cells,
  ]);
}

export function comparisonSections({ standings, averageRanks, overlaps }: Comparison): Section[] {
  const scores = contestsOf(standings).flatMap(scoreRows);
  const ranks = averageRanks.map(({ approach, rank, results, tied }) => [
    approach,
    figure(rank),
    String(results),
    String(tied),
  ]);
  return [
    ...(ranks.length > 0
      ? [
          {
            heading: "Average ranks",
            table: { header: ["approach", "average rank", "results", "best or tied"], rows: ranks },
          },
        ]
      : []),
    {
      heading: "Scores",
      text: "Results are ranked within a contest, whose scores come from the same rows. A tied score is not clearly below the best.",
      table: {
        header: ["table", "contest", "rank", "result", "approach", "score", "basis", GAIN_HEADING],
        rows: scores,
      },
    },
    ...overlaps.map(
      ({ table, names, jaccard: values }): Section => ({
        heading: `Jaccard overlap of the columns kept from ${table}`,
        chart: { kind: "heat", labels: names, values },
      }),
    ),
  ];
}

function headlineOf({ averageRanks: [best, ...others] }: Comparison): string {
  if (!best) return "No two results were scored on the same rows";
  const level = others.filter(({ tied, results }) => tied === results);
  return level.length > 0
    ? `No clear winner: ${best.approach} is tied with ${count(level.length, "other approach", "other approaches")}`
    : `Best on average: ${best.approach}`;
}

export function comparisonPage(comparison: Comparison): string {
  const { standings } = comparison;
  const tables = new Set(standings.map(({ table }) => table)).size;
  const sentences = [
    "Results are ranked against those with the same metric on the same rows.",
    ...(standings.every(({ basis }) => basis === "held-out")
      ? []
      : [
          "A search's own score is optimistic and favours whatever overfits most, so it is never ranked with a held-out one. Run with --check to rank by held-out scores.",
        ]),
  ];
  return pageOf(
    `${count(standings.length, "result")} on ${count(tables, "table")}`,
    { headline: headlineOf(comparison), sentences, tone: "neutral" },
    comparisonSections(comparison),
  );
}
