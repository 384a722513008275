import { inputsUsed, renumbered } from "../../../core/programs/tree.ts";
import { carriedNames, inputColumns } from "../../../core/table/dataset.ts";
import { namesOf } from "../../../core/table/table.ts";
import { finishesOf } from "./column-values.ts";
import type { Construction } from "./columns.ts";
import { namesFor } from "./names.ts";
import type { Progress, Rounds } from "./rounds.ts";
import { allows, mayReplace } from "./settings.ts";
import type { Validated } from "./validation.ts";

export interface ConstructAnswer extends Construction, Pick<Validated, "worths" | "cut"> {
  /** The table's columns that the new ones replace. */
  replaced: string[];
}

/** Of a number of days, this keeps about a millisecond. */
const DATE_DECIMALS = 8;

/** The validated columns, named, over only the sources that they read. */
export function answerOf(
  rounds: Rounds,
  progress: Progress,
  { trees: validated, worths, cut }: Validated,
): ConstructAnswer {
  if (validated.length === 0) return { sources: [], columns: [], replaced: [], worths, cut };
  const { dataset, settings } = rounds.table.context;
  // To most other tools a date is text, so it is replaced by its number of days.
  const dates = namesOf(
    dataset.features.filter(
      ({ kind, name }) => kind === "date" && allows(settings, "dates") && mayReplace(settings, name),
    ),
  ).slice(0, settings.maxNew - validated.length);
  const leaves = [
    ...rounds.leavesOf(progress),
    ...dates.map((column) => rounds.table.leafOf({ kind: "number", column })),
  ];
  const all = [...validated, ...dates.map((_, at) => ({ input: leaves.length - dates.length + at }))];
  const used = inputsUsed(all);
  const sources = used.map((input) => leaves[input].source);
  const trees = all.map((tree) => renumbered(tree, used));
  const names = namesFor(trees, sources, settings.target, [
    ...namesOf(inputColumns(dataset)),
    ...carriedNames(settings),
  ]);
  const finishes = finishesOf(rounds.table.context, validated, rounds.leavesOf(progress));
  const columns = trees.map((tree, at) => ({
    name: names[at],
    tree,
    ...(finishes[at] ?? { decimals: DATE_DECIMALS }),
  }));
  return { sources, columns, replaced: [...dates, ...progress.replaced], worths, cut };
}
