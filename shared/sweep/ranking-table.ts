// A sweep's ranking, for a spreadsheet and for the terminal.

import { alignColumns, count, figure, grouped, oneLine, plain } from "../core/wording.ts";
import { asText, formatCsv } from "../formats/csv-writing.ts";
import { GAIN_HEADING, gainText } from "../report/gains.ts";
import type { Placing, RankedCell } from "./ranking.ts";

const MOST_LINES_A_GROUP = 20;
const UNCERTAINTY_COLUMNS = ["contest", "tied", "untouched", "gain", "low", "high"] as const;

function axesOf(cells: RankedCell[]): string[] {
  const names = new Set(cells.flatMap(({ varied }) => Object.keys(varied)));
  return [...names].filter((name) => !["data", "target", "metric"].includes(name)).sort();
}

export function valueText(value: unknown): string {
  return typeof value === "object" ? JSON.stringify(value) : String(value ?? "");
}

/** The best is marked as tied only if the runner-up ties with it. */
export function rankText({ rank, tied }: Partial<Placing>, contest: Partial<Placing>[]): string {
  return tied && contest[1]?.tied ? `${rank} tied` : valueText(rank);
}

/** A spreadsheet would run text that starts like a formula. */
function spreadsheetCell(value: unknown): string {
  return typeof value === "string" ? asText(value) : valueText(value);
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
    ...UNCERTAINTY_COLUMNS,
  ];
  const rows = cells.map(({ data, target, metric, rank, score, basis, varied, cell, error, ...rest }) => [
    ...[data, target, metric, rank, score, basis, ...axes.map((axis) => varied[axis]), cell],
    ...[`evoprep run JOB.json --cell ${cell}`, error],
    ...UNCERTAINTY_COLUMNS.map((name) => rest[name]),
  ]);
  return formatCsv([header, ...rows].map((row) => row.map(spreadsheetCell)));
}

function listed(heading: string, lines: string[], total: number): string {
  const rest = total > MOST_LINES_A_GROUP ? [`… and ${grouped(total - MOST_LINES_A_GROUP)} more`] : [];
  return [heading, ...[...lines, ...rest].map((line) => `  ${line}`)].join("\n");
}

function groupText(group: RankedCell[], axes: string[]): string {
  const [{ data, target = "", metric = "" }] = group;
  const checked = group[0].basis === "held-out";
  const rows = group
    .slice(0, MOST_LINES_A_GROUP)
    .map((own) => [
      rankText(own, group),
      own.score === undefined ? "" : figure(own.score),
      own.basis ?? "no score",
      ...(checked ? [figure(own.untouched ?? 0), gainText(own)] : []),
      ...axes.map((axis) => own.varied[axis]),
      own.cell,
    ]);
  const table = [
    ["rank", metric, "basis", ...(checked ? ["untouched", GAIN_HEADING] : []), ...axes, "cell"],
    ...rows,
  ].map((row) => row.map(valueText).map(plain));
  return listed(`${plain(data)}, target ${plain(target)}`, alignColumns(table), group.length);
}

export function rankingText(cells: RankedCell[], jobFile = "JOB.json"): string {
  const failed = cells.filter(({ error }) => error !== undefined);
  const groups = Map.groupBy(
    cells.filter(({ error }) => error === undefined),
    ({ data, target, metric, contest }) => JSON.stringify([data, target, metric, contest]),
  );
  const errors = failed
    .slice(0, MOST_LINES_A_GROUP)
    .map(({ cell, error = "" }) => `cell ${cell}: ${oneLine(error)}`);
  return [
    ...[...groups.values()].map((group) => groupText(group, axesOf(group))),
    failed.length > 0 && listed(`${count(failed.length, "cell")} failed`, errors, failed.length),
    cells.some(({ tied, rank }) => tied && rank !== 1) && "A tied score is not clearly below the best.",
    cells.some(({ basis }) => basis === "optimistic") &&
      'An optimistic score is the one that the search chose by. Set "check" for held-out ones.',
    `To get a cell's data and report: evoprep run ${jobFile} --cell N`,
  ]
    .filter((part) => part !== false)
    .join("\n\n");
}
