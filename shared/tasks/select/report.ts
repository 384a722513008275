import type { Finding } from "../../core/chain/task-search.ts";
import { count, figure } from "../../core/wording.ts";
import type { Section } from "../../report/section.ts";
import type { SelectStep } from "./search/index.ts";
import type { Selection, SelectionSettings } from "./search/selection.ts";
import { ERROR_RATE, STATUS } from "./search/selection.ts";
import type { StandIn } from "./stand-ins.ts";
import { standInsFor } from "./stand-ins.ts";

const MOST_DROPPED_SHOWN = 40;

interface ColumnChange {
  name: string;
  kept: boolean;
  status?: string;
  /** From 1, by how long it lasted in the elimination. */
  rank?: number;
  foldsKept?: number;
  standIns?: StandIn[];
}

export interface SelectChanges {
  columns: ColumnChange[];
  errorRate?: number;
  outerFolds?: number;
  scoreBySize?: Selection["scoreBySize"];
  testScore?: number;
}

export function selectChanges(
  { dataset, answer: { features, evidence, scoreBySize, testScore } }: Finding<SelectionSettings, Selection>,
  inFolds: SelectStep[],
): SelectChanges {
  const folds = inFolds.map(({ columns }) => new Set(columns));
  const columns = dataset.features.map(
    ({ name }, feature): ColumnChange => ({
      name,
      kept: features[feature] === 1,
      status: evidence && Object.keys(STATUS)[evidence.statuses[feature]],
      foldsKept: folds.length > 0 ? folds.filter((kept) => kept.has(name)).length : undefined,
    }),
  );
  if (evidence) {
    const order = [...evidence.order];
    for (const [place, feature] of order.entries()) columns[feature].rank = place + 1;
    const [kept, dropped] = [1, 0].map((wanted) => order.filter((feature) => features[feature] === wanted));
    const columnsAt = (positions: number[]) => positions.map((feature) => dataset.features[feature]);
    for (const [at, own] of standInsFor(dataset, columnsAt(kept), columnsAt(dropped)).entries())
      columns[kept[at]].standIns = own;
  }
  return {
    columns,
    errorRate: evidence && ERROR_RATE,
    outerFolds: folds.length || undefined,
    scoreBySize,
    testScore,
  };
}

function tableOf(columns: ColumnChange[], { outerFolds }: SelectChanges): Section["table"] {
  const cells: [string, (column: ColumnChange) => string | undefined][] = [
    ["column", ({ name }) => name],
    ["evidence", ({ status }) => status],
    [
      "outer folds that kept it",
      ({ foldsKept }) => (outerFolds ? `${foldsKept} of ${outerFolds}` : undefined),
    ],
    ["could stand in", ({ standIns }) => standIns?.map(({ name }) => name).join(", ")],
  ];
  const shown = cells.filter(([, cellOf]) => columns.some(cellOf));
  return {
    header: shown.map(([name]) => name),
    rows: columns.map((column) => shown.map(([, cellOf]) => cellOf(column) ?? "")),
  };
}

export function selectSections(changes: SelectChanges, { metric, objective }: SelectionSettings): Section[] {
  const { columns, errorRate, scoreBySize, testScore } = changes;
  const ranked = columns.toSorted((a, b) => (a.rank ?? 0) - (b.rank ?? 0));
  const kept = ranked.filter((column) => column.kept);
  const list: Section[] = [
    {
      heading: `Kept ${kept.length} of ${count(columns.length, "column")}`,
      brief: true,
      text:
        testScore === undefined
          ? undefined
          : `On the tenth of the rows that was held back, ${metric} was ${figure(testScore)}.`,
      table: tableOf(kept, changes),
    },
  ];
  if (errorRate !== undefined) {
    const counts = Object.keys(STATUS).map(
      (name) => `${columns.filter(({ status }) => status === name).length} ${name}`,
    );
    const dropped = ranked.filter((column) => !column.kept).slice(0, MOST_DROPPED_SHOWN);
    list.push({
      heading: `The evidence: ${counts.toReversed().join(", ")}`,
      text: [
        `A confirmed column is related to the target. The chance that any is confirmed wrongly is at most ${100 * errorRate}%.`,
        "A tentative one outlasted nearly all the shuffled copies of the columns, and a rejected one did not.",
        ...(dropped.length > 0 ? ["These are the dropped columns that came nearest to being kept."] : []),
      ].join("\n"),
      table: dropped.length > 0 ? tableOf(dropped, changes) : undefined,
    });
  }
  if (scoreBySize) {
    const points = scoreBySize.map(({ size, score }) => ({ x: size, y: score, series: metric }));
    list.push({
      heading: "Score against size",
      text: "The search's own score for each number of columns. It saw these rows, so the curve is optimistic.",
      chart: { kind: "lines", x: "columns", y: objective ?? metric, logX: true, points, chosen: kept.length },
    });
  }
  return list;
}
