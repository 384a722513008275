import { InputError, quote, quoteList } from "../errors.ts";
import { gather, tally } from "../numeric/arrays.ts";
import type { Dataset } from "./dataset.ts";
import { filledRows, inputColumns } from "./dataset.ts";
import type { Column, Table } from "./table.ts";
import { namesOf } from "./table.ts";

/** Rows to predict. Features are found by name, so any step may have dropped some. */
export interface NewRows {
  columns: Column[];
  rows: Int32Array;
}

export interface HeldOut extends NewRows {
  /** One for each of `rows`, coded as the dataset's target is. */
  answers: Float64Array;
}

export function heldOutFold(dataset: Dataset, rows: Int32Array): HeldOut {
  return { columns: inputColumns(dataset), rows, answers: gather(dataset.target.values, rows) };
}

/** Finds the same names in one list of columns after another, which mostly come in the same order. */
export function columnFinder(names: string[]): (columns: Column[]) => Column[] {
  let positions: number[] = [];
  return (columns) => {
    if (names.some((name, at) => columns[positions[at]]?.name !== name)) {
      const known = new Map(columns.map(({ name }, position) => [name, position]));
      const absent = names.filter((name) => !known.has(name));
      if (absent.length > 0)
        throw new InputError(`The new rows lack ${quoteList(absent)}. Columns are matched by name.`);
      positions = names.map((name) => known.get(name) as number);
    }
    return positions.map((position) => columns[position]);
  };
}

export function takeRows(column: Column, rows: Int32Array): Column {
  return column.type === "number"
    ? { ...column, values: gather(column.values, rows) }
    : { ...column, codes: rows.map((row) => column.codes[row]) };
}

function labelsOf(column: Column): (string | number | undefined)[] {
  return column.type === "category"
    ? Array.from(column.codes, (code) => column.levels[code])
    : Array.from(column.values, (value) => (Number.isNaN(value) ? undefined : value));
}

/** The rows of the user's own test table that have a target. */
export function heldOutTable(dataset: Dataset, test: Table): HeldOut {
  const { target } = dataset;
  const column = test.columns.find(({ name }) => name === target.name);
  if (!column)
    throw new InputError(`The test table lacks the target ${quote(target.name)}, so it cannot be scored.`);
  const codeOf = (label: string | number | undefined): number => {
    if (label === undefined) return Number.NaN;
    const code = target.problem === "regression" ? label : target.classes.indexOf(String(label));
    if (typeof code === "number" && (code >= 0 || target.problem === "regression")) return code;
    throw new InputError(
      `The test table's target has ${quote(String(label))}, which the training table's could not.`,
    );
  };
  const values = Float64Array.from(labelsOf(column), codeOf);
  const absent = tally(values, target.classes.length).indexOf(0);
  if (absent >= 0)
    throw new InputError(`The test table has no row of class ${quote(target.classes[absent])}. Add some.`);
  const rows = filledRows(values);
  if (rows.length < 2) throw new InputError("The test table needs at least two rows with a target.");
  return {
    columns: columnFinder(namesOf(inputColumns(dataset)))(test.columns),
    rows,
    answers: gather(values, rows),
  };
}
