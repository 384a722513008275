import type { Settings } from "../core/settings.ts";
import type { Result } from "../job/result.ts";
import { definitions } from "../job/tasks/registry.ts";
import type { Section } from "./section.ts";
import { alignColumns, count, figure, grouped, plain } from "./wording.ts";

const MOST_LINES_LISTED = 30;

export function planText(steps: Settings[]): string {
  const [{ target, problem, model, metric, check }] = steps;
  const verdict = check > 0 ? ` The verdict repeats the whole search in ${check} outer folds.` : "";
  return `Target ${plain(target)} (${problem}), scored by ${metric} with ${model}.${verdict}`;
}

export function sectionText({ heading, text, code, table }: Section): string {
  const rest = (table?.rows.length ?? 0) - MOST_LINES_LISTED;
  const listed = table
    ? alignColumns([table.header, ...table.rows.slice(0, MOST_LINES_LISTED)].map((cells) => cells.map(plain)))
    : [];
  const body = [
    ...(text ? [text] : []),
    ...(code?.split("\n") ?? []),
    ...listed,
    ...(rest > 0 ? [`… and ${grouped(rest)} more`] : []),
  ];
  return [heading, ...body.map((line) => `  ${line}`)]
    .map((line) => line.replace(/\p{Cc}/gu, " "))
    .join("\n");
}

export function stepSections({ steps }: Result): Section[] {
  return steps.flatMap(({ options, changes }) => definitions[options.task].sections(changes, options));
}

export function summaryText(result: Result): string {
  const { score, options, table, failures, evaluations } = result;
  const remarks = [
    table.rowsWithoutTarget > 0 &&
      `Left as they were: ${count(table.rowsWithoutTarget, "row")} with no target.`,
    failures > 0 &&
      `${grouped(failures)} of ${count(evaluations, "candidate")} could not be scored, and ranked last.`,
    score !== null &&
      `The search's own ${options.metric} was ${figure(score)}. It chose by that score, so expect worse on new rows.`,
  ].filter((line) => line !== false);
  return [
    ...stepSections(result)
      .filter(({ brief }) => brief)
      .map(sectionText),
    remarks.join("\n"),
  ].join("\n\n");
}
