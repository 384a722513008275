import { groupBy, mean } from "../core/numeric/arrays.ts";
import { count, figure } from "../core/wording.ts";
import { pageOf } from "../report/page.ts";
import type { Section } from "../report/section.ts";
import type { Result } from "../results/result.ts";
import { definitions } from "../tasks/registry.ts";
import type { Placing } from "./ranking.ts";
import { rankResults } from "./ranking.ts";

const MOST_OVERLAPS = 24;

export interface Entry {
  name: string;
  /** Equal for results on the same table. */
  table: string;
  /** By default, its methods, optimizers and model. */
  approach?: string;
  result: Result;
}

export interface Standing extends Placing {
  name: string;
  table: string;
  /** What sets this result apart from the others on its table. */
  approach: string;
  metric: string;
  columns?: string[];
}

export interface Comparison {
  standings: Standing[];
  averageRanks: { approach: string; rank: number; results: number }[];
  /** For each table, between the results that select columns. */
  overlaps: { table: string; names: string[]; jaccard: number[][] }[];
}

function approachOf({ steps, options }: Result): string {
  const methods = steps.map(({ options: { task, method, optimizer }, score }) =>
    [task, method, ...(score === null ? [] : [optimizer])].join(" "),
  );
  return `${methods.join(" + ")}, ${options.model}`;
}

function keptBy({ steps }: Result): string[] | undefined {
  return steps
    .map(({ options, changes }) => definitions[options.task]?.keptColumns?.(changes))
    .findLast(Boolean);
}

function jaccard(first: string[], second: string[]): number {
  const union = new Set([...first, ...second]).size;
  return (first.length + second.length - union) / union;
}

export function compareResults(entries: Entry[]): Comparison {
  const standings = rankResults(entries).map(({ result, approach = approachOf(result), ...placed }) => ({
    ...placed,
    approach,
    metric: result.options.metric,
    columns: keptBy(result),
  }));
  // So that ties leave the ranks' total as it is, each counts as the middle of the places that it fills.
  const middleOf = ({ rank, shared }: Standing): number => rank + (shared - 1) / 2;
  const averageRanks = [...groupBy(standings, ({ approach }) => approach)]
    .map(([approach, own]) => ({ approach, rank: mean(own.map(middleOf)), results: own.length }))
    .sort((a, b) => a.rank - b.rank);
  const overlaps = [
    ...groupBy(
      standings.filter(({ columns }) => columns),
      ({ table }) => table,
    ),
  ]
    .filter(([, own]) => own.length > 1)
    .map(([table, own]) => {
      const best = own.slice(0, MOST_OVERLAPS);
      const values = best.map((row) =>
        best.map((column) => jaccard(row.columns ?? [], column.columns ?? [])),
      );
      return { table, names: best.map(({ name }) => name), jaccard: values };
    });
  return { standings, averageRanks, overlaps };
}

export function comparisonSections({ standings, averageRanks, overlaps }: Comparison): Section[] {
  const scores = standings.map(({ name, table, approach, metric, score, basis, rank }) => [
    table,
    String(rank),
    name,
    approach,
    score === undefined ? "none" : `${metric} ${figure(score)}`,
    basis ?? "",
  ]);
  const ranks = averageRanks.map(({ approach, rank, results }) => [approach, figure(rank), String(results)]);
  return [
    { heading: "Average ranks", table: { header: ["approach", "average rank", "results"], rows: ranks } },
    {
      heading: "Scores",
      table: { header: ["table", "rank", "result", "approach", "score", "basis"], rows: scores },
    },
    ...overlaps.map(
      ({ table, names, jaccard: values }): Section => ({
        heading: `Jaccard overlap of the columns kept from ${table}`,
        chart: { kind: "heat", labels: names, values },
      }),
    ),
  ];
}

export function comparisonPage(comparison: Comparison): string {
  const { standings, averageRanks } = comparison;
  const tables = new Set(standings.map(({ table }) => table)).size;
  const sentences = [
    "Results are ranked against those with the same table, target and metric.",
    ...(standings.every(({ basis }) => basis === "held-out")
      ? []
      : [
          "A search's own score is optimistic and favours whatever overfits most, so it ranks below any held-out one. Run with --check to rank by held-out scores.",
        ]),
  ];
  const lead = {
    headline: `Best on average: ${averageRanks[0].approach}`,
    sentences,
    tone: "neutral" as const,
  };
  return pageOf(
    `${count(standings.length, "result")} on ${count(tables, "table")}`,
    lead,
    comparisonSections(comparison),
  );
}
