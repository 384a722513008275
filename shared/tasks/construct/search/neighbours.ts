import { gather, range, thinned } from "../../../core/numeric/arrays.ts";
import { borrowWorkspace, createWorkspace } from "../../../core/numeric/workspace.ts";
import { NeighbourSearch } from "../../../core/operators/neighbours.ts";
import { fitPreparation } from "../../../core/preparation/fit.ts";
import { prepareMatrix } from "../../../core/preparation/preparation.ts";
import type { Dataset } from "../../../core/table/dataset.ts";
import { inputColumns } from "../../../core/table/dataset.ts";
import type { Matrix, Standardising } from "../../../core/table/matrix.ts";
import { rescale, standardise } from "../../../core/table/matrix.ts";
import type { NewRows } from "../../../core/table/new-rows.ts";
import type { Learning, NeighbourSource, Reader } from "./sources.ts";
import { columnNamed, targetValues } from "./sources.ts";

/** A longer table is thinned evenly to at most this many rows. */
export const MOST_NEIGHBOUR_ROWS = 50_000;
/** Each training row is moved by up to this, by its position, so that no two are equally near in any implementation. */
export const TIE_BREAK = 1e-7;
/** Irrational steps, one for each column, so that the rows' shifts do not repeat. */
export const TIE_STEPS = [0.7548776662, 0.5698402909, 0.6180339887, 0.4142135624];
export const MOST_NEIGHBOUR_COLUMNS = TIE_STEPS.length;

interface NeighbourTable extends Standardising {
  points: Matrix;
  targets: Float64Array;
}

/** A blank is at its column's mean. */
function pointsFor(names: string[], { columns, rows }: NewRows, fills?: Float64Array): Matrix {
  const features = names.map((name) => columnNamed(columns, name, "number"));
  const preparations = fills
    ? names.map((name, at) => ({ name, type: "number" as const, fill: fills[at] }))
    : fitPreparation(features, rows);
  return prepareMatrix(features, preparations, rows);
}

function readerWith(
  { columns, count }: NeighbourSource,
  table: NeighbourTable,
  workspace: typeof createWorkspace,
): Reader {
  const { points, targets } = table;
  const search = new NeighbourSearch(points, range(points.rows), Math.min(count, points.rows), workspace);
  return (rows) => {
    const queries = pointsFor(columns, rows, table.centres);
    rescale(queries, table);
    const means = new Float64Array(queries.rows);
    for (let query = 0; query < queries.rows; query++) {
      search.find(query, queries);
      for (const place of search.places) means[query] += targets[place] / search.places.length;
    }
    return means;
  };
}

export function neighbourReader(source: NeighbourSource, table: unknown): Reader {
  return readerWith(source, table as NeighbourTable, createWorkspace);
}

export function neighbourLearning(source: NeighbourSource, dataset: Dataset): Learning<NeighbourTable> {
  const columns = inputColumns(dataset);
  const units = source.per === undefined ? undefined : columnNamed(columns, source.per, "number").values;
  const values = targetValues(dataset, source).map((value, row) =>
    units ? value / (units[row] || Number.NaN) : value,
  );
  function fit(all: Int32Array): NeighbourTable {
    const rows = thinned(all, MOST_NEIGHBOUR_ROWS);
    const points = pointsFor(source.columns, { columns, rows });
    const standardising = standardise(points);
    for (let column = 0; column < points.columns; column++) {
      for (let row = 0; row < points.rows; row++)
        points.values[column * points.rows + row] += TIE_BREAK * ((row * TIE_STEPS[column]) % 1);
    }
    return { ...standardising, points, targets: gather(values, rows) };
  }
  return {
    fit,
    tableOf: fit,
    valuesAt: (table, rows) => readerWith(source, table, borrowWorkspace)({ columns, rows }),
  };
}
