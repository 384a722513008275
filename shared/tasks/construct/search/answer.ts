import { inputsUsed, renumbered } from "../../../core/programs/tree.ts";
import { carriedNames, inputColumns } from "../../../core/table/dataset.ts";
import { namesOf } from "../../../core/table/table.ts";
import type { Construction } from "./columns.ts";
import type { Judged } from "./judging.ts";
import { namesFor } from "./names.ts";
import type { Progress, Rounds } from "./rounds.ts";
import { allows } from "./settings.ts";

export interface ConstructAnswer extends Construction, Pick<Judged, "worths" | "cut"> {
  /** The table's columns that give way to the new ones. */
  replaced: string[];
}

const DATE_DECIMALS = 8;

/** The judged columns, named, over only the sources that they read. */
export function answerOf(
  rounds: Rounds,
  progress: Progress,
  { trees: judged, worths, cut }: Judged,
): ConstructAnswer {
  if (judged.length === 0) return { sources: [], columns: [], replaced: [], worths, cut };
  const { dataset, settings } = rounds.table.context;
  // To most other tools a date is text, so it gives way to its number of days.
  const dates = namesOf(
    dataset.features.filter(({ kind }) => kind === "date" && allows(settings, "dates")),
  ).slice(0, settings.maxNew - judged.length);
  const leaves = [
    ...rounds.leavesOf(progress),
    ...dates.map((column) => rounds.table.leafOf({ kind: "number", column })),
  ];
  const all = [...judged, ...dates.map((_, at) => ({ input: leaves.length - dates.length + at }))];
  const used = inputsUsed(all);
  const sources = used.map((input) => leaves[input].source);
  const trees = all.map((tree) => renumbered(tree, used));
  const names = namesFor(trees, sources, settings.target, [
    ...namesOf(inputColumns(dataset)),
    ...carriedNames(settings),
  ]);
  const finishes = rounds.finishesOf(judged, progress);
  const columns = trees.map((tree, at) => ({
    name: names[at],
    tree,
    ...(finishes[at] ?? { decimals: DATE_DECIMALS }),
  }));
  return { sources, columns, replaced: [...dates, ...progress.replaced], worths, cut };
}
