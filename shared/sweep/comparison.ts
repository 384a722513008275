import { mean } from "../core/numeric/arrays.ts";

import type { Result } from "../results/result.ts";
import { keptColumnsOf } from "../results/result.ts";
import type { Placing } from "./ranking.ts";
import { rankResults } from "./ranking.ts";
import { valueText } from "./ranking-table.ts";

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
  model: string;
  columns?: string[];
}

export interface Comparison {
  standings: Standing[];
  averageRanks: { approach: string; rank: number; results: number; tied: number }[];
  /** For each table, between the results that select columns. */
  overlaps: { table: string; names: string[]; jaccard: number[][] }[];
}

function approachOf({ steps, options }: Result): string {
  const methods = steps.map(({ options: { task, method, optimizer }, score }) =>
    [task, method, ...(score === null ? [] : [optimizer])].join(" "),
  );
  return `${methods.join(" + ")}, ${options.model}`;
}

function jaccard(first: string[], second: string[]): number {
  const union = new Set([...first, ...second]).size;
  return (first.length + second.length - union) / union;
}

function settingsOf({ steps }: Result): Map<string, string> {
  const flat = steps.flatMap(
    ({ options: { modelOptions, optimizerOptions, seed: _, target: __, ...options } }) =>
      Object.entries({ ...options, ...modelOptions, ...optimizerOptions }),
  );
  return new Map(
    Array.from(
      Map.groupBy(flat, ([name]) => name),
      ([name, values]) => [name, [...new Set(values.map(([, value]) => valueText(value)))].join("/")],
    ),
  );
}

/** Names each result's approach, with any setting in which results of that approach differ on one table. */
function withApproaches(entries: Entry[]): Required<Entry>[] {
  const varied = new Map<string, Set<string>>();
  for (const alike of Map.groupBy(entries, ({ table, result }) =>
    JSON.stringify([table, result.options.target, approachOf(result)]),
  ).values()) {
    const all = alike.map(({ result }) => settingsOf(result));
    const names = all.flatMap((own) =>
      [...own.keys()].filter(
        (name) => own.get(name) !== all[0].get(name) || !all.every((other) => other.has(name)),
      ),
    );
    const approach = approachOf(alike[0].result);
    varied.set(approach, new Set([...(varied.get(approach) ?? []), ...names]));
  }
  return entries.map((entry) => {
    const [approach, settings] = [approachOf(entry.result), settingsOf(entry.result)];
    const own = [...(varied.get(approach) ?? [])]
      .sort()
      .flatMap((name) => (settings.get(name) ? `${name} ${settings.get(name)}` : []));
    return { ...entry, approach: entry.approach ?? [approach, ...own].join(", ") };
  });
}

export function contestsOf(standings: Standing[]): Standing[][] {
  return [...Map.groupBy(standings, ({ contest }) => contest).values()];
}

function averageRanksOf(standings: Standing[]): Comparison["averageRanks"] {
  // So that ties leave the ranks' total as it is, each counts as the middle of the places that it fills.
  const middleOf = ({ rank, shared }: Standing): number => rank + (shared - 1) / 2;
  // A result with no rival on its rows has won nothing.
  const contested = contestsOf(standings)
    .filter((contest) => contest.length > 1 && contest[0].basis)
    .flat();
  return [...Map.groupBy(contested, ({ approach }) => approach)]
    .map(([approach, own]) => ({
      approach,
      rank: mean(own.map(middleOf)),
      results: own.length,
      tied: own.filter(({ tied }) => tied).length,
    }))
    .sort((a, b) => a.rank - b.rank);
}

function overlapsOf(standings: Standing[]): Comparison["overlaps"] {
  const selections = standings.filter(({ columns }) => columns);
  return [...Map.groupBy(selections, ({ table }) => table)]
    .filter(([, own]) => own.length > 1)
    .map(([table, own]) => {
      const best = own.slice(0, MOST_OVERLAPS);
      const values = best.map((row) =>
        best.map((column) => jaccard(row.columns ?? [], column.columns ?? [])),
      );
      return { table, names: best.map(({ name }) => name), jaccard: values };
    });
}

export function compareResults(entries: Entry[]): Comparison {
  const standings = rankResults(
    entries.every(({ approach }) => approach) ? (entries as Required<Entry>[]) : withApproaches(entries),
  ).map(({ result, ...placed }) => ({
    ...placed,
    model: result.options.model,
    metric: result.options.metric,
    columns: keptColumnsOf(result.steps),
  }));
  return { standings, averageRanks: averageRanksOf(standings), overlaps: overlapsOf(standings) };
}
