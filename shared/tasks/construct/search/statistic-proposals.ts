import { wordsOf } from "../../../core/preparation/preparation.ts";
import { inputColumns } from "../../../core/table/dataset.ts";
import type { CategoryColumn } from "../../../core/table/table.ts";
import { namesOf } from "../../../core/table/table.ts";
import { groupLeaves, MANY_LEVELS } from "./group-proposals.ts";
import { isAmount, neighbourLeaves } from "./neighbour-proposals.ts";
import { allows } from "./settings.ts";
import type { ScoreSource } from "./sources.ts";
import type { Leaf, Residuals, WorkingTable } from "./working-table.ts";

/** A class is a noisier target than a number. */
const PENALTY = { number: 0.5, classes: 4 };
/** A number also gets a logarithm if fewer than one row in this many is 0 or less. */
const ROWS_A_NON_POSITIVE = 50;

function scoreLeaves(table: WorkingTable, cells: Leaf[]): Leaf[] {
  const { dataset, settings } = table.context;
  const { features, labelled, target } = dataset;
  const ofNumbers = cells.flatMap(({ source, values }) =>
    source.kind === "number" ? { name: source.column, values } : [],
  );
  const positive = ofNumbers.filter(
    ({ values }) => labelled.filter((row) => values[row] <= 0).length < labelled.length / ROWS_A_NON_POSITIVE,
  );
  const categories = inputColumns(dataset).filter((column) => column.type === "category");
  const levels = namesOf(categories.filter((column) => column.kind !== "text" && features.includes(column)));
  const isWordy = (column: CategoryColumn): boolean =>
    column.kind === "text" ||
    new Set(labelled.map((row) => column.codes[row]).filter((code) => wordsOf(column)[code]?.size > 1)).size >
      MANY_LEVELS;
  const words = allows(settings, "text") ? namesOf(categories.filter(isWordy)) : [];
  const [numbers, logarithms] = [namesOf(ofNumbers), namesOf(positive)];
  const penalty = target.problem === "regression" ? PENALTY.number : PENALTY.classes;
  const sums: Omit<ScoreSource, "kind" | "penalty">[] = [{ numbers, logarithms: [], levels, words }];
  if (logarithms.length > 1)
    sums.push({ numbers: numbers.filter((name) => !logarithms.includes(name)), logarithms, levels, words });
  if (isAmount(dataset)) sums.push({ ...sums[sums.length - 1], multiplies: true });
  return sums.flatMap((own) =>
    table.labels.map((label) => table.leafOf({ kind: "score", ...own, penalty, label })),
  );
}

/** `cells` come best first. */
export function statisticLeaves(table: WorkingTable, cells: Leaf[], residuals: Residuals[]): Leaf[] {
  const { settings } = table.context;
  return [
    ...groupLeaves(table, cells, residuals),
    ...(allows(settings, "neighbours") ? neighbourLeaves(table, cells, residuals) : []),
    ...(allows(settings, "sums") ? scoreLeaves(table, cells) : []),
  ];
}
