// On a long table of few columns, a k-d tree finds the neighbours sooner than brute force does.

import { thinned } from "../numeric/arrays.ts";
import { borrowWorkspace, createWorkspace } from "../numeric/workspace.ts";
import { NeighbourSearch } from "../operators/neighbours.ts";
import { createMatrix, type Matrix } from "../table/matrix.ts";
import type { Fold } from "./learner.ts";

/** Outside these, a tree so seldom wins that none is grown. */
const LEAST_ROWS = 2500;
const MOST_COLUMNS = 16;
const TRIAL_QUERIES = 32;
/** What a tree spends on each query and on each row that it visits, in rows of brute force. */
const COST = { query: 1000, row: 16 };

/** Some columns of values that lie a row after a row. */
export function pointsOf(values: Float32Array, width: number, columns: Int32Array): Matrix {
  const points = createMatrix(values.length / width, columns.length);
  for (const [at, column] of columns.entries()) {
    for (let row = 0; row < points.rows; row++)
      points.values[at * points.rows + row] = values[row * width + column];
  }
  return points;
}

/** It is tried on training rows, so that no prediction depends on the other rows of its batch. */
export function treeIfQuicker(
  fold: Fold,
  train: Float32Array,
  { rows, columns, k }: { rows: Int32Array; columns: Int32Array; k: number },
): NeighbourSearch | undefined {
  const mostVisited = (rows.length - COST.query) / COST.row;
  if (rows.length < LEAST_ROWS || columns.length > MOST_COLUMNS || k > mostVisited) return undefined;
  // A learner that is fitted once holds the borrowed workspace itself.
  const workspace = fold.once ? createWorkspace : borrowWorkspace;
  const tree = new NeighbourSearch(pointsOf(train, fold.train.columns, columns), rows, k, workspace);
  const queries = thinned(rows, TRIAL_QUERIES);
  for (const row of queries) tree.find(row);
  return tree.visited < mostVisited * queries.length ? tree : undefined;
}
