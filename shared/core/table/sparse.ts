// A very wide table holds a column that is mostly zeros as its other cells. To readers it is a column like any other.

import { BoundedCache } from "../bounded-cache.ts";
import type { Column, NumberColumn } from "./table.ts";

/** Only a table with more columns than this is worth holding sparsely. */
export const MOST_DENSE_COLUMNS = 10_000;
/** A column is mostly zeros if at most this share of it is not. */
export const SPARSE_SHARE = 1 / 8;
/** The columns that were read last stay expanded, up to so many cells. */
const MOST_EXPANDED_CELLS = 1 << 22;

export interface SparseCells {
  length: number;
  /** The rows that are not 0, and their values. */
  rows: Int32Array;
  values: Float64Array;
}

interface SparseColumn extends NumberColumn {
  sparse: SparseCells;
}

const expanded = new BoundedCache(MOST_EXPANDED_CELLS);

export function expand({ length, rows, values }: SparseCells): Float64Array {
  const all = new Float64Array(length);
  for (let at = 0; at < rows.length; at++) all[rows[at]] = values[at];
  return all;
}

function valuesOfSparse(this: SparseColumn): Float64Array {
  return expanded.get(
    this.sparse,
    () => expand(this.sparse),
    ({ length }) => length,
  );
}

/** A copy that is made by spreading it is an ordinary column. */
export function sparseColumn(name: string, sparse: SparseCells): NumberColumn {
  return Object.defineProperties({ name, type: "number" } as NumberColumn, {
    values: { get: valuesOfSparse, enumerable: true },
    sparse: { value: sparse },
  });
}

export function sparseCellsOf(column: Column): SparseCells | undefined {
  return (column as Partial<SparseColumn>).sparse;
}

export function compress(all: Float64Array): SparseCells {
  const rows: number[] = [];
  for (let row = 0; row < all.length; row++) if (!Object.is(all[row], 0)) rows.push(row);
  return {
    length: all.length,
    rows: Int32Array.from(rows),
    values: Float64Array.from(rows, (row) => all[row]),
  };
}

/** For questions about which values occur: a sparse column's zeros come once. */
export function valuesThatOccur(column: NumberColumn): Float64Array {
  const sparse = sparseCellsOf(column);
  return sparse && sparse.rows.length < sparse.length
    ? Float64Array.from([0, ...sparse.values])
    : column.values;
}

/** For a list of rows: where each row is in it. */
const knownPlaces = new WeakMap<Int32Array, Map<number, number[]>>();

/** The list must not change afterwards. */
export function takeSparseRows({ rows, values }: SparseCells, taken: Int32Array): SparseCells {
  const places = knownPlaces.getOrInsertComputed(taken, () => Map.groupBy(taken.keys(), (at) => taken[at]));
  const cells = Array.from(rows).flatMap(
    (row, at) => places.get(row)?.map((place) => [place, values[at]]) ?? [],
  );
  return {
    length: taken.length,
    rows: Int32Array.from(cells, ([place]) => place),
    values: Float64Array.from(cells, ([, value]) => value),
  };
}

/** The cells that a column takes memory for. */
export function heldCells(column: Column, rows: number): number {
  return sparseCellsOf(column)?.rows.length ?? rows;
}
