import type { Finding } from "../../core/chain/task-search.ts";
import { quoteList } from "../../core/errors.ts";
import type { NumberColumn } from "../../core/table/table.ts";
import { count, plain } from "../../core/wording.ts";
import type { LineChart, Section } from "../../report/section.ts";
import { type ProfilePoint, profileOf } from "./profiles.ts";
import type { ConstructAnswer } from "./search/answer.ts";
import type { ConstructSettings } from "./search/settings.ts";

export interface ConstructChanges {
  /** The most useful first. A date that only became its number of days has no worth. */
  columns: { name: string; worth?: number; profile?: ProfilePoint[] }[];
  replaced: string[];
  /** The share by which the columns that were found lowered the loss, on the validation rows. */
  cut: number;
}

export function constructChanges({
  answer: { columns, worths, replaced, cut },
  dataset,
  fitted,
}: Finding<ConstructSettings, ConstructAnswer>): ConstructChanges {
  const { features } = fitted().training;
  const made = features.slice(features.length - columns.length) as NumberColumn[];
  return {
    columns: columns.map(({ name }, at) => ({
      name,
      worth: worths[at],
      profile: profileOf(made[at], dataset),
    })),
    replaced,
    cut,
  };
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
  const charts = columns
    .filter(({ worth }) => worth !== undefined)
    .map(
      ({ name, profile = [] }): LineChart => ({
        kind: "lines",
        caption: name,
        x: "the new column",
        y:
          problem === "regression"
            ? "mean target"
            : new Set(profile.map(({ label }) => label)).size > 1
              ? "share of the rows"
              : `share of "${plain(profile[0]?.label ?? "")}"`,
        points: profile.map(({ value, target, label = "" }) => ({
          x: value,
          y: target,
          series: `class ${label}`,
        })),
      }),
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
    {
      heading: "Each new column against the target",
      text: "Each point is the mean of about a tenth of the training rows. Equal values share a point.",
      charts,
    },
  ];
}
