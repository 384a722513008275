import { flipSign } from "../core/metrics/metric.ts";
import { metrics } from "../core/metrics/registry.ts";
import { formatCsv } from "../formats/csv.ts";
import { alignColumns, count, figure, grouped, plain } from "../report/wording.ts";
import type { Result } from "./result.ts";

const MOST_LINES_A_GROUP = 20;

/** One cell of a finished sweep. It has a result or an error. */
export interface CellReport {
  /** From 1, as `--cell` takes it. */
  cell: number;
  data: string;
  varied: Record<string, unknown>;
  result?: Result;
  error?: string;
}

export interface RankedCell extends Omit<CellReport, "result"> {
  target?: string;
  metric?: string;
  /** Among cells of the same table, target and metric. Equal scores share a rank. */
  rank?: number;
  score?: number;
  basis?: "held-out" | "optimistic";
}

function scored({ result, ...cell }: CellReport): RankedCell {
  if (!result) return cell;
  const { verdict, score, options } = result;
  const about = { ...cell, target: options.target, metric: options.metric };
  if (verdict) return { ...about, score: verdict.score, basis: "held-out" };
  // Under an objective, the search's own figure is not in the metric's units.
  return score === null || options.objective ? about : { ...about, score, basis: "optimistic" };
}

function groupsOf(cells: RankedCell[]): RankedCell[][] {
  const groups = new Map<string, RankedCell[]>();
  for (const cell of cells.filter(({ error }) => error === undefined)) {
    const key = JSON.stringify([cell.data, cell.target, cell.metric]);
    groups
      .set(key, groups.get(key) ?? [])
      .get(key)
      ?.push(cell);
  }
  return [...groups.values()];
}

const failedOf = (cells: RankedCell[]): RankedCell[] => cells.filter(({ error }) => error !== undefined);

/** A held-out score always ranks above an optimistic one, as the two cannot be compared. */
function compare(first: RankedCell, second: RankedCell): number {
  const tierOf = ({ basis }: RankedCell): number => ["held-out", "optimistic", undefined].indexOf(basis);
  const lossOf = ({ metric = "", score = 0 }: RankedCell): number => flipSign(metrics[metric], score);
  return tierOf(first) - tierOf(second) || lossOf(first) - lossOf(second);
}

/** Group after group, best first, and then the cells that failed. */
export function rankCells(reports: CellReport[]): RankedCell[] {
  const cells = reports.map(scored);
  const groups = groupsOf(cells).map((group) => group.sort(compare));
  for (const group of groups) {
    for (const [place, cell] of group.entries()) {
      const tied = place > 0 && compare(group[place - 1], cell) === 0;
      if (cell.basis) cell.rank = tied ? group[place - 1].rank : place + 1;
    }
  }
  return [...groups.flat(), ...failedOf(cells)];
}

function axesOf(cells: RankedCell[]): string[] {
  const names = new Set(cells.flatMap(({ varied }) => Object.keys(varied)));
  return [...names].filter((name) => !["data", "target", "metric"].includes(name)).sort();
}

function shown(value: unknown): string {
  return typeof value === "object" ? JSON.stringify(value) : String(value ?? "");
}

/** A spreadsheet would run text that starts like a formula. */
function inert(value: unknown): string {
  return typeof value === "string" && /^[=+\-@\t\r]/.test(value) ? `'${value}` : shown(value);
}

export function rankingCsv(cells: RankedCell[]): string {
  const axes = axesOf(cells);
  const header = [
    "data",
    "target",
    "metric",
    "rank",
    "score",
    "basis",
    ...axes,
    "cell",
    "rerun_with",
    "error",
  ];
  const rows = cells.map(({ data, target, metric, rank, score, basis, varied, cell, error }) => [
    ...[data, target, metric, rank, score, basis, ...axes.map((axis) => varied[axis]), cell],
    ...[`evoprep run JOB.json --cell ${cell}`, error],
  ]);
  return formatCsv([header, ...rows].map((row) => row.map(inert)));
}

function listed(heading: string, lines: string[], total: number): string {
  const rest = total > MOST_LINES_A_GROUP ? [`… and ${grouped(total - MOST_LINES_A_GROUP)} more`] : [];
  return [heading, ...[...lines, ...rest].map((line) => `  ${line}`)].join("\n");
}

function groupText(group: RankedCell[], axes: string[]): string {
  const [{ data, target = "", metric = "" }] = group;
  const rows = group
    .slice(0, MOST_LINES_A_GROUP)
    .map(({ rank, score, basis, varied, cell }) => [
      ...[rank, score === undefined ? "" : figure(score), basis ?? "no score"],
      ...[...axes.map((axis) => varied[axis]), cell],
    ]);
  const table = [["rank", metric, "basis", ...axes, "cell"], ...rows].map((row) => row.map(shown).map(plain));
  return listed(`${plain(data)}, target ${plain(target)}`, alignColumns(table), group.length);
}

export function rankingText(cells: RankedCell[], jobFile = "JOB.json"): string {
  const failed = failedOf(cells);
  const errors = failed
    .slice(0, MOST_LINES_A_GROUP)
    .map(({ cell, error = "" }) => `cell ${cell}: ${error.replace(/\p{Cc}/gu, " ")}`);
  return [
    ...groupsOf(cells).map((group) => groupText(group, axesOf(group))),
    failed.length > 0 && listed(`${count(failed.length, "cell")} failed`, errors, failed.length),
    cells.some(({ basis }) => basis === "optimistic") &&
      'An optimistic score is the one that the search chose by. Set "check" for held-out ones.',
    `To get a cell's data and report: evoprep run ${jobFile} --cell N`,
  ]
    .filter((part) => part !== false)
    .join("\n\n");
}
