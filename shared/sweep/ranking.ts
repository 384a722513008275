// The one order of results, for a sweep's table, its report and `compare`.

import { ascending } from "../core/numeric/arrays.ts";
import type { Estimate, FoldScore } from "../core/verdict/intervals.ts";
import { gainsOver, reachOf } from "../core/verdict/intervals.ts";
import type { Verdict } from "../core/verdict/verdict.ts";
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

export interface Placing extends Partial<Estimate> {
  /** Absent where there is no verdict, and the search scored nothing in the metric's units. */
  score?: number;
  basis?: "held-out" | "optimistic";
  /** The untouched model's score on the same rows, which the gain and its interval are over. */
  untouched?: number;
  /** From 1. Results share one if their scores are of the same kind, and come from the same rows. */
  contest: number;
  /** Within its contest. Equal scores share a rank. */
  rank: number;
  /** How many have that rank. */
  shared: number;
  /** Its held-out score is the best, or not clearly below that. */
  tied?: boolean;
}

export interface RankedCell extends Omit<CellReport, "result">, Partial<Omit<Placing, "shared">> {
  target?: string;
  metric?: string;
}

const BASES = ["held-out", "optimistic", undefined];

function scoreOf({ verdict, score, options }: Result): Omit<Placing, "contest" | "rank" | "shared"> {
  if (!verdict) return score === null || options.objective ? {} : { score, basis: "optimistic" };
  const { gain, low, high, score: untouched } = verdict.untouched;
  return { score: verdict.score, basis: "held-out", untouched, gain, low, high };
}

/** Equal for results whose scores can be set against each other. */
function contestOf(table: string, result: Result & { input?: { test?: string } }): string {
  const { options, verdict, scoredRows } = result;
  const { target, metric, cost, task, method, seed, folds, searchRows } = options;
  const roles = [options.groupColumn, options.timeColumn, options.foldColumn, options.weightColumn];
  // A search's own score comes from its own splits. Format 1 did not record a verdict's rows.
  const rows = verdict
    ? (scoredRows?.rows ?? [verdict.rows, result.input?.test])
    : [task, method, seed, folds, searchRows];
  const { positiveClass } = result.table;
  return JSON.stringify([table, target, metric, cost, positiveClass, roles, scoreOf(result).basis, rows]);
}

function foldScoresOf({ scores, withoutBlocks }: Verdict): FoldScore[] {
  return scores.map((score, fold) => ({ score, withoutBlocks: withoutBlocks?.[fold] ?? [] }));
}

/** On the same folds, the two are compared row for row, which tells smaller differences apart. */
function tiesWith(best: Result, { verdict, scoredRows }: Result): boolean | undefined {
  if (!verdict || !best.verdict) return undefined;
  const [ours, theirs] = [verdict, best.verdict].map(foldScoresOf);
  const paired = scoredRows !== undefined && scoredRows.folds === best.scoredRows?.folds;
  const reach = paired ? reachOf(gainsOver(ours, theirs, 1)) : Math.hypot(reachOf(ours), reachOf(theirs));
  return Math.abs(verdict.score - best.verdict.score) <= reach;
}

/** Grouped by contest, with the best of each first. A table's held-out contests come before its others. */
export function rankResults<Entry extends { table: string; result: Result }>(
  entries: Entry[],
): (Entry & Placing)[] {
  const basisOf = ({ result }: Entry): number => BASES.indexOf(scoreOf(result).basis);
  const inOrder = [...Map.groupBy(entries, ({ table }) => table).values()].flatMap((own) =>
    own.toSorted((a, b) => basisOf(a) - basisOf(b)),
  );
  return [...Map.groupBy(inOrder, ({ table, result }) => contestOf(table, result)).values()].flatMap(
    (rivals, contest) => {
      const lossOf = ({ result }: Entry): number =>
        (result.higherIsBetter ? -1 : 1) * (scoreOf(result).score ?? 0);
      const sorted = rivals.toSorted((a, b) => ascending(lossOf(a), lossOf(b)));
      let passed = 0;
      return [...Map.groupBy(sorted, lossOf).values()].flatMap((equal) => {
        const place = { contest: contest + 1, rank: passed + 1, shared: equal.length };
        passed += equal.length;
        return equal.map((entry) => ({
          ...entry,
          ...scoreOf(entry.result),
          ...place,
          tied: tiesWith(sorted[0].result, entry.result),
        }));
      });
    },
  );
}

/** The cells that failed come last. */
export function rankCells(reports: CellReport[]): RankedCell[] {
  const finished = reports.flatMap(({ result, ...cell }) =>
    result ? { cell, table: cell.data, result } : [],
  );
  const ranked = rankResults(finished).map(
    ({ cell, table: _, shared: __, result: { options }, ...placing }) => ({
      ...cell,
      target: options.target,
      metric: options.metric,
      ...(placing.basis && placing),
    }),
  );
  return [...ranked, ...reports.filter(({ result }) => !result)];
}
