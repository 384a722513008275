// What a job does about a table's equal rows and synthetic rows.

import { gather, range } from "../numeric/arrays.ts";
import { randomStream } from "../numeric/random.ts";
import { areCopies, cellsOfRows, firstEqualRows } from "./copies.ts";
import type { Dataset } from "./dataset.ts";
import { distinctRows, isReal, sourceOf } from "./origins.ts";
import { drawRows } from "./pool.ts";

/** Rows of different times are different rows. */
function cellsOf({ features, times, labelled }: Dataset): (() => Float64Array)[] {
  return [
    ...cellsOfRows({ columns: features, rows: labelled }),
    ...(times ? [() => gather(times, labelled)] : []),
  ];
}

/** The rows that copy an earlier one. It is 0 if the repeats are natural. */
export function countCopies(dataset: Dataset): number {
  const distinct = { ...dataset, labelled: distinctRows(dataset) };
  if (!areCopies(cellsOf(distinct), gather(dataset.target.values, distinct.labelled))) return 0;
  return distinct.labelled.length - distinctRows(withCopiesJoined(distinct)).length;
}

/** Rows with equal features get one source, whatever their targets. */
export function withCopiesJoined(dataset: Dataset): Dataset {
  const { labelled, origins, target } = dataset;
  const firsts = firstEqualRows(cellsOf(dataset), labelled.length);
  const joined = new Map<number, number>();
  for (const [at, first] of firsts?.entries() ?? []) {
    if (first < at && isReal(dataset, labelled[at]) && isReal(dataset, labelled[first]))
      joined.set(sourceOf(dataset, labelled[at]), sourceOf(dataset, labelled[first]));
  }
  const join = (source: number): number => joined.get(source) ?? source;
  const sources = (origins?.sources ?? range(target.values.length)).map(join);
  return { ...dataset, origins: { sources, partners: origins?.partners?.map(join) } };
}

const ROWS_PROBED = 200;
/** Each probe passes over the rows, so a long table gets fewer. */
const MOST_ROWS_PASSED = 2e7;
const COLUMNS_PROBED = 32;
const LEAST_FOUND = 3;
/** No typed or measured value has this many digits, and a mix of two nearly always has. */
const MIXED_DIGITS = 13;
const ROUNDING = 1e-9;
const GREATEST_DENOMINATOR = 5000;

/** On a grid of values, one row is a simple fraction of the way between two others. */
function isFraction(share: number): boolean {
  return range(GREATEST_DENOMINATOR).some(
    (at) => Math.abs(share * (at + 1) - Math.round(share * (at + 1))) < 10 * ROUNDING,
  );
}

/** Whether a row lies strictly between the row before it and some other, in the columns that are not rounded. */
function isMix(numbers: Float64Array[], row: number): boolean {
  const mixed = numbers.filter(
    (values) =>
      Number(values[row].toPrecision(MIXED_DIGITS)) !== values[row] && values[row] !== values[row - 1],
  );
  if (mixed.length < 2) return false;
  const steps = mixed.map((values) => values[row] - values[row - 1]);
  const reachOf = (at: number, other: number): number => (mixed[at][other] - mixed[at][row - 1]) / steps[at];
  let [inLine, between] = [0, false];
  for (let other = 0; other < mixed[0].length; other++) {
    const reach = reachOf(0, other);
    const agrees = (_: unknown, at: number): boolean =>
      Math.abs(reachOf(at, other) - reach) <= ROUNDING * Math.abs(reach);
    if (!agrees(undefined, 1) || !mixed.every(agrees)) continue;
    inLine++;
    between ||= reach > 1 + ROUNDING && !isFraction(1 / reach);
  }
  // Columns that are multiples of each other put many rows in line.
  return between && inLine < 3 + mixed[0].length / 10;
}

/** Whether rows were mixed from pairs of others, as `sample` writes them. Whole numbers leave no such trace. */
export function looksSynthesised({ features, labelled, target }: Dataset): boolean {
  const numbers = features
    .filter((column) => column.type === "number")
    .slice(0, COLUMNS_PROBED)
    .map(({ values }) => values);
  const probes = drawRows(
    labelled,
    Math.min(ROWS_PROBED, MOST_ROWS_PASSED / labelled.length) | 0,
    randomStream("probes"),
  ).filter(
    (row) => row > 0 && (target.problem === "regression" || target.values[row] === target.values[row - 1]),
  );
  const found = probes.filter((row) => isMix(numbers, row)).length;
  return found >= LEAST_FOUND;
}
