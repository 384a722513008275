// The columns that `apply` gives, from a file's batches or from the table in memory.

import { transformRows, transformsOf } from "../core/chain/chain.ts";
import type { Finding, Transform } from "../core/chain/task-search.ts";
import { range } from "../core/numeric/arrays.ts";
import type { Dataset } from "../core/table/dataset.ts";
import { inputColumns } from "../core/table/dataset.ts";
import type { NewRows } from "../core/table/new-rows.ts";
import { columnFinder } from "../core/table/new-rows.ts";
import type { NumberColumn } from "../core/table/table.ts";
import { namesOf } from "../core/table/table.ts";
import { arranged, numberCell } from "../formats/arrange.ts";
import { PREDICTION_COLUMN, predictionCells } from "../formats/prediction-columns.ts";
import type { Rewrite } from "../formats/rewrite.ts";
import { appending } from "../formats/rewrite.ts";
import { definitions, searches } from "../tasks/registry.ts";

const ROWS_AT_ONCE = 1024;

/** What is left of these features after the transforms, and what they add. */
export function outputsOf(
  transforms: Transform[],
  features: string[],
): { features: string[]; keeps: string[]; makes: string[] } {
  let [keeps, makes] = [features, [] as string[]];
  for (const transform of transforms) {
    const made = new Set(makes);
    keeps = transform.keeps.filter((name) => !made.has(name));
    makes = [...transform.keeps.filter((name) => made.has(name)), ...transform.makes];
  }
  return { features, keeps, makes };
}

/** Gives the made cells of each of the rows. */
export function madeCells(
  transforms: Transform[],
  makes: string[],
  rows: NewRows,
): (row: number) => string[] {
  const columns = columnFinder(makes)(transformRows(transforms, rows).columns) as NumberColumn[];
  return (row) => columns.map(({ values }) => numberCell(values[row]));
}

/** For a table in memory, whose rows are asked for in order. */
function inBlocks(
  dataset: Dataset,
  compute: (rows: NewRows) => (row: number) => string[],
): (row: number) => string[] {
  let block = { start: -1, cellsOf: (_row: number): string[] => [] };
  return (row) => {
    const start = row - (row % ROWS_AT_ONCE);
    if (start !== block.start) {
      const rows = range(Math.min(ROWS_AT_ONCE, dataset.target.values.length - start)).map(
        (at) => start + at,
      );
      block = { start, cellsOf: compute({ columns: inputColumns(dataset), rows }) };
    }
    return block.cellsOf(row - start);
  };
}

/** One step's part in the job's own data file. */
export function outputOf(finding: Finding, names: string[]): Rewrite {
  const { output, search } = definitions[finding.settings.task];
  if (output) return output(finding, names);
  const { dataset } = finding;
  const { step, tables } = finding.fitted();
  const estimator = search.estimatorOf?.(step);
  if (estimator) {
    const shown = { classes: dataset.target.classes, digits: estimator.digits, withProbabilities: false };
    const predicted = inBlocks(dataset, (rows) => {
      const [cells] = predictionCells(estimator.predict(rows), shown);
      return (row) => [cells[row]];
    });
    return appending(names, [PREDICTION_COLUMN], predicted);
  }
  const transforms = transformsOf([step], searches, [tables]);
  const outputs = outputsOf(transforms, namesOf(dataset.features));
  return arranged(
    names,
    outputs,
    inBlocks(dataset, (rows) => madeCells(transforms, outputs.makes, rows)),
  );
}
