import { lazily } from "../../../core/lazily.ts";
import { range } from "../../../core/numeric/arrays.ts";
import { Evaluator, MOST_NODES } from "../../../core/programs/evaluator.ts";
import type { Tree } from "../../../core/programs/tree.ts";
import { bounded, inputsUsed, isCall, isInput, LEAST_SIZE, nodesOf } from "../../../core/programs/tree.ts";
import type { Matrix } from "../../../core/table/matrix.ts";
import { createMatrix } from "../../../core/table/matrix.ts";
import type { Source } from "./sources.ts";

export interface Finish {
  /** Values are rounded to so many decimal places, which may be negative. */
  decimals: number;
  /** For a linear model, values are held within the range that its search saw. */
  range?: [number, number];
}

/** A tree over the sources. It is blank where one of them is, or where it would divide by 0. */
export interface MadeColumn extends Finish {
  name: string;
  tree: Tree;
}

export interface Construction {
  sources: Source[];
  columns: MadeColumn[];
}

/** Rounding scales by a power of ten, which must stay finite. */
export const MOST_DECIMALS = 300;
const ROWS_AT_ONCE = 8192;

/** Computes trees over leaves that may have blanks. */
export function treeComputer(leafCount: number): (tree: Tree, leaves: Float64Array[]) => Float64Array {
  const evaluator = lazily(
    () =>
      new Evaluator(Array.from(range(leafCount)), {
        rows: ROWS_AT_ONCE,
        inputs: Math.min(leafCount, MOST_NODES),
      }),
  );
  return (tree, leaves) => {
    if (isInput(tree)) return leaves[tree.input].slice();
    const values = new Float64Array(leaves[inputsUsed([tree])[0]].length);
    const divisors = nodesOf(tree)
      .filter(isCall)
      .flatMap(({ operator, operands }) => (operator === "divide" ? [operands[1]] : []));
    for (let first = 0; first < values.length; first += ROWS_AT_ONCE) {
      const part = values.subarray(first, first + ROWS_AT_ONCE);
      const blank = new Uint8Array(part.length);
      evaluator().load(part.length, (leaf, into) => {
        const own = leaves[leaf];
        for (let at = 0; at < part.length; at++) {
          blank[at] |= +Number.isNaN(own[first + at]);
          into[at] = bounded(own[first + at] || 0);
        }
      });
      for (const divisor of divisors) {
        const own = evaluator().run(divisor);
        for (let at = 0; at < part.length; at++) blank[at] |= +(Math.abs(own[at]) < LEAST_SIZE);
      }
      part.set(evaluator().run(tree));
      for (let at = 0; at < part.length; at++) if (blank[at]) part[at] = Number.NaN;
    }
    return values;
  };
}

/** Clips and rounds in place. */
export function finish(
  values: Float64Array,
  { decimals, range: [least, most] = [-Infinity, Infinity] }: Finish,
): Float64Array {
  const scale = Number(`1e${Math.abs(decimals)}`);
  for (let at = 0; at < values.length; at++) {
    const value = Math.max(least, Math.min(values[at], most));
    // Adding 0 turns -0 into 0.
    values[at] = (decimals < 0 ? Math.round(value / scale) * scale : Math.round(value * scale) / scale) + 0;
  }
  return values;
}

/** Gives the columns from each source's values. */
export function columnMaker({
  sources,
  columns,
}: Construction): (leaves: Float64Array[], rows: number) => Matrix {
  const compute = treeComputer(sources.length);
  return (leaves, rows) => {
    const matrix = createMatrix(rows, columns.length);
    for (const [at, column] of columns.entries())
      matrix.values.set(finish(compute(column.tree, leaves), column), at * rows);
    return matrix;
  };
}
