// Columns that are not features, but say how rows are split or weighted.
import { InputError, quote } from "../errors.ts";
import { ascending } from "../numeric/arrays.ts";
import type { Column } from "./table.ts";

/** These sort as text in the order of time. */
const ISO_DATE = /^\d{4}-\d\d(-\d\d([T ]\d\d:\d\d(:\d\d(\.\d+)?)?Z?)?)?$/;

/** A number for each row: equal for equal cells, and ordered as the cells are. */
export function keysOf(column: Column, labelled: Int32Array, flag: string): Float64Array {
  let keys: Float64Array;
  if (column.type === "number") {
    keys = column.values;
  } else {
    const places = new Map(column.levels.toSorted(ascending).map((level, place) => [level, place]));
    keys = Float64Array.from(column.codes, (code) => places.get(column.levels[code]) ?? Number.NaN);
  }
  const blank = labelled.find((row) => Number.isNaN(keys[row]));
  if (blank !== undefined)
    throw new InputError(`${flag} ${quote(column.name)} is blank in row ${blank + 1}. Fill it in.`);
  return keys;
}

export function timesOf(column: Column, labelled: Int32Array): Float64Array {
  const unordered =
    column.type === "category" ? column.levels.find((level) => !ISO_DATE.test(level)) : undefined;
  if (unordered !== undefined) {
    throw new InputError(
      `--time-column ${quote(column.name)} holds ${quote(unordered)}, whose order is not certain. Use numbers or dates, and no --categorical.`,
    );
  }
  return keysOf(column, labelled, "--time-column");
}

export function weightsOf(column: Column, labelled: Int32Array): Float64Array {
  const weights = keysOf(column, labelled, "--weight-column");
  if (
    column.type !== "number" ||
    labelled.some((row) => weights[row] < 0) ||
    labelled.every((row) => weights[row] === 0)
  ) {
    throw new InputError(
      `--weight-column ${quote(column.name)} must hold numbers, none negative and not all 0.`,
    );
  }
  return weights;
}
