import { metrics } from "../core/metrics/registry.ts";
import { groupBy, mean } from "../core/numeric/arrays.ts";
import type { Result } from "../job/result.ts";
import type { SelectChanges } from "../job/tasks/select.ts";
import { pageOf } from "./page.ts";
import type { Section } from "./section.ts";
import { count, figure } from "./wording.ts";

const MOST_OVERLAPS = 24;

export interface Entry {
  name: string;
  /** Equal for results on the same table. */
  table: string;
  /** By default, its methods, optimizers and model. */
  approach?: string;
  result: Result;
}

export interface Standing {
  name: string;
  table: string;
  /** What sets this result apart from the others on its table. */
  approach: string;
  metric: string;
  score: number | null;
  heldOut: boolean;
  /** Among results on the same table, target and metric. Ties share the mean of their ranks. */
  rank: number;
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
  const changes = steps.findLast(({ options }) => options.task === "select")?.changes as
    | SelectChanges
    | undefined;
  return changes?.columns.filter(({ kept }) => kept).map(({ name }) => name);
}

/** A held-out score is never ranked against a search's own. */
function rank(rivals: Entry[]): Standing[] {
  const scoreOf = ({ result }: Entry): number | null =>
    result.verdict?.score ?? (result.options.objective ? null : result.score);
  const { metric } = rivals[0].result.options;
  const sign = metrics[metric]?.higherIsBetter === false ? -1 : 1;
  const merits = rivals.map((entry) => sign * (scoreOf(entry) ?? -sign * Infinity));
  const sorted = merits.toSorted((a, b) => Number(a < b) - Number(a > b));
  const [first, last] = [
    new Map(sorted.map((merit, at) => [merit, at] as const).reverse()),
    new Map(sorted.map((merit, at) => [merit, at])),
  ];
  const standings = rivals.map((entry, at) => ({
    name: entry.name,
    table: entry.table,
    approach: entry.approach ?? approachOf(entry.result),
    metric,
    score: scoreOf(entry),
    heldOut: entry.result.verdict !== undefined,
    rank: 1 + ((first.get(merits[at]) ?? 0) + (last.get(merits[at]) ?? 0)) / 2,
    columns: keptBy(entry.result),
  }));
  return standings.sort((a, b) => a.rank - b.rank);
}

function jaccard(first: string[], second: string[]): number {
  const union = new Set([...first, ...second]).size;
  return (first.length + second.length - union) / union;
}

export function compareResults(entries: Entry[]): Comparison {
  const contestOf = ({ table, result }: Entry): string =>
    JSON.stringify([table, result.options.target, result.options.metric, !result.verdict]);
  const standings = [...groupBy(entries, contestOf).values()].flatMap(rank);
  const averageRanks = [...groupBy(standings, ({ approach }) => approach)]
    .map(([approach, own]) => ({ approach, rank: mean(own.map((each) => each.rank)), results: own.length }))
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
  const scores = standings.map(({ name, table, approach, metric, score, heldOut, rank }) => [
    table,
    String(rank),
    name,
    approach,
    score === null ? "none" : `${metric} ${figure(score)}`,
    heldOut ? "held out" : "the search's own",
  ]);
  const ranks = averageRanks.map(({ approach, rank, results }) => [approach, figure(rank), String(results)]);
  return [
    { heading: "Average ranks", table: { header: ["approach", "average rank", "results"], rows: ranks } },
    {
      heading: "Scores",
      table: { header: ["table", "rank", "result", "approach", "score", "kind of score"], rows: scores },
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
    "Results are ranked against those with the same table, target, metric and kind of score.",
    ...(standings.every(({ heldOut }) => heldOut)
      ? []
      : [
          "A search's own score is optimistic, and favours whatever overfits most. Run with --check to rank by held-out scores.",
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
