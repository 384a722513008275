import type { Finding } from "../../core/chain/task-search.ts";
import { quoteList } from "../../core/errors.ts";
import { count } from "../../core/wording.ts";
import type { Section } from "../../report/section.ts";
import type { ConstructAnswer } from "./search/answer.ts";
import type { ConstructSettings } from "./search/settings.ts";

export interface ConstructChanges {
  /** The most useful first. A date that only became its number of days has no worth. */
  columns: { name: string; worth?: number }[];
  replaced: string[];
  /** The share by which the columns that were found lowered the loss, on the rows that judged them. */
  cut: number;
}

export function constructChanges({
  answer: { columns, worths, replaced, cut },
}: Finding<ConstructSettings, ConstructAnswer>): ConstructChanges {
  return { columns: columns.map(({ name }, at) => ({ name, worth: worths[at] })), replaced, cut };
}

const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;

export function constructSections(
  { columns, replaced }: ConstructChanges,
  { problem }: ConstructSettings,
): Section[] {
  if (columns.length === 0)
    return [{ heading: "No new column earned its place, so the table is as it was", brief: true }];
  const loss = problem === "regression" ? "rmse" : "log-loss";
  const lines = columns.map(
    ({ name, worth }) => `${(worth === undefined ? "" : percent(worth)).padStart(7)}  ${name}`,
  );
  const bars = columns.flatMap(({ name, worth }) =>
    worth === undefined ? [] : { label: name, value: 100 * worth, series: "worth" },
  );
  return [
    {
      heading: `Added ${count(columns.length, "column")}`,
      text: [
        `Each one's worth is how far the ${loss} rises when it is shuffled, on rows that the search never saw.`,
        ...(replaced.length > 0 ? [`They replace ${quoteList(replaced)}.`] : []),
      ].join("\n"),
      code: lines.join("\n"),
      brief: true,
    },
    { heading: "Each new column's worth", chart: { kind: "bars", axis: `% of the untouched ${loss}`, bars } },
  ];
}
