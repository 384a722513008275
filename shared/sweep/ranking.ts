// The one order of results, for a sweep's table, its report and `compare`.

import { ascending, groupBy } from "../core/numeric/arrays.ts";
import type { Result } from "../results/result.ts";

/** One cell of a finished sweep. It has a result or an error. */
export interface CellReport {
  /** From 1, as `--cell` takes it. */
  cell: number;
  data: string;
  varied: Record<string, unknown>;
  result?: Result;
  error?: string;
}

export interface Placing {
  /** Absent where there is no verdict, and the search scored nothing in the metric's units. */
  score?: number;
  basis?: "held-out" | "optimistic";
  /** Among results on the same table, target and metric. Equal scores share a rank. */
  rank: number;
  /** How many have that rank. */
  shared: number;
}

export interface RankedCell extends Omit<CellReport, "result">, Partial<Omit<Placing, "shared">> {
  target?: string;
  metric?: string;
}

const BASES = ["held-out", "optimistic", undefined];

function scoreOf({ verdict, score, options }: Result): Pick<Placing, "score" | "basis"> {
  if (verdict) return { score: verdict.score, basis: "held-out" };
  return score === null || options.objective ? {} : { score, basis: "optimistic" };
}

/** A held-out score always ranks above an optimistic one, as the two cannot be compared. */
function compare(first: Result, second: Result): number {
  const [one, other] = [scoreOf(first), scoreOf(second)];
  const lead = ascending(one.score ?? 0, other.score ?? 0);
  return BASES.indexOf(one.basis) - BASES.indexOf(other.basis) || (first.higherIsBetter ? -lead : lead);
}

/** Each table's rivals together, best first. */
export function rankResults<Entry extends { table: string; result: Result }>(
  entries: Entry[],
): (Entry & Placing)[] {
  const contests = groupBy(entries, ({ table, result: { options } }) =>
    JSON.stringify([table, options.target, options.metric]),
  );
  return [...contests.values()].flatMap((rivals) => {
    const sorted = rivals.toSorted((a, b) => compare(a.result, b.result));
    let passed = 0;
    return [...groupBy(sorted, ({ result }) => JSON.stringify(scoreOf(result))).values()].flatMap((tied) => {
      const place = { rank: passed + 1, shared: tied.length };
      passed += tied.length;
      return tied.map((entry) => ({ ...entry, ...scoreOf(entry.result), ...place }));
    });
  });
}

/** The cells that failed come last. */
export function rankCells(reports: CellReport[]): RankedCell[] {
  const finished = reports.flatMap(({ result, ...cell }) =>
    result ? { cell, table: cell.data, result } : [],
  );
  const ranked = rankResults(finished).map(({ cell, result: { options }, score, basis, rank }) => ({
    ...cell,
    target: options.target,
    metric: options.metric,
    ...(basis && { score, basis, rank }),
  }));
  return [...ranked, ...reports.filter(({ result }) => !result)];
}
