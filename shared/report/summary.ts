import type { Settings } from "../core/settings.ts";
import type { Changes, GroupChange, Result } from "../job/result.ts";
import { alignColumns, count, figure, grouped, plain } from "./wording.ts";

const MOST_LINES_LISTED = 30;

export function planText({
  target,
  problem,
  model,
  metric,
  optimizer,
  folds,
  runs,
  evaluations,
}: Settings): string {
  return (
    `Target ${plain(target)} (${problem}), scored by ${metric} with ${model}.\n` +
    `Searching with ${optimizer}: ${folds} folds × ${count(runs, "run")} × ${count(evaluations, "candidate")}.`
  );
}

function listing(header: string[], rows: string[][]): string[] {
  const rest = rows.length - MOST_LINES_LISTED;
  const lines = alignColumns([header, ...rows.slice(0, MOST_LINES_LISTED)]);
  return [...lines, ...(rest > 0 ? [`… and ${grouped(rest)} more`] : [])].map((line) => `  ${line}`);
}

function groupListing(
  groups: GroupChange[],
  heading: string,
  cellOf: (group: GroupChange) => string,
): string[] {
  const rows = groups.map((group) => [plain(group.class ?? "all"), grouped(group.rows), cellOf(group)]);
  return listing(["class", "rows", heading], rows);
}

function changeLines(changes: Changes): string[] {
  switch (changes.task) {
    case "select": {
      const kept = changes.columns
        .filter((column) => column.kept)
        .sort((a, b) => b.shareOfRuns - a.shareOfRuns);
      const rows = kept.map(({ name, shareOfRuns }) => [
        plain(name),
        `${Math.round(100 * shareOfRuns)}% of runs`,
      ]);
      return [
        `Kept ${kept.length} of ${count(changes.columns.length, "column")}:`,
        ...listing(["column", "chosen in"], rows),
      ];
    }
    case "sample":
      return [
        `Dropped ${count(changes.rowsDropped, "row")} and copied ${grouped(changes.rowsCopied)}:`,
        ...groupListing(changes.groups, "now", ({ after }) => grouped(after)),
      ];
    case "weight":
      return [
        "Weighted every row:",
        ...groupListing(changes.groups, "mean weight", ({ rows, after }) => figure(after / rows)),
      ];
  }
}

export function summaryText({ changes, score, options, table, failures, evaluations }: Result): string {
  const about = options.metric === "f1" && table.positiveClass ? ` for ${plain(table.positiveClass)}` : "";
  return [
    ...changeLines(changes),
    "",
    table.rowsWithoutTarget > 0 &&
      `Left as they were: ${count(table.rowsWithoutTarget, "row")} with no target.`,
    failures > 0 &&
      `${grouped(failures)} of ${count(evaluations, "candidate")} could not be scored, and ranked last.`,
    `The search's own ${options.metric}${about} was ${figure(score)}. It chose by that score, so expect worse on new rows.`,
  ]
    .filter((line) => line !== false)
    .join("\n");
}
