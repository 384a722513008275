import { InputError, quote } from "../errors.ts";
import { ascending, range, tally } from "../numeric/arrays.ts";
import { type Column, findName, namesOf, type Table } from "./table.ts";

export type Problem = "classification" | "regression";

export interface Target {
  name: string;
  problem: Problem;
  /** Sorted labels; empty for regression. */
  classes: string[];
  /** Of two classes, the rarer one's position, or the last on a tie. */
  positive: number;
  /** A number or a position in `classes` for each row; NaN marks a blank. */
  values: Float64Array;
}

/** A table seen as a learning problem. */
export interface Dataset {
  features: Column[];
  target: Target;
  /** The rows that have a target. Only these are searched. */
  labelled: Int32Array;
}

const MOST_NUMERIC_CLASSES = 20;
const MOST_CLASSES = 1000;

function guessProblem(column: Column): Problem {
  if (column.type === "category") return "classification";
  const seen = new Set<number>();
  for (const value of column.values) {
    if (Number.isNaN(value)) continue;
    if (!Number.isInteger(value) || seen.add(value).size > MOST_NUMERIC_CLASSES) return "regression";
  }
  return "classification";
}

function labelsOf(column: Column): (string | number | undefined)[] {
  return column.type === "category"
    ? Array.from(column.codes, (code) => column.levels[code])
    : Array.from(column.values, (value) => (Number.isNaN(value) ? undefined : value));
}

function classTarget(column: Column): Target {
  const labels = labelsOf(column);
  const classes = [...new Set(labels)].filter((label) => label !== undefined).sort(ascending);
  if (classes.length > MOST_CLASSES) {
    throw new InputError(
      `The target ${quote(column.name)} has ${classes.length} classes, and the limit is ${MOST_CLASSES}. ` +
        "Check --target, or use --problem regression for numbers.",
    );
  }
  const positions = new Map(classes.map((label, position) => [label, position]));
  const values = Float64Array.from(labels, (label) => positions.get(label as string) ?? Number.NaN);
  const sizes = tally(values, classes.length);
  const positive = sizes[0] < sizes[1] ? 0 : 1;
  return { name: column.name, problem: "classification", classes: classes.map(String), positive, values };
}

function numberTarget(column: Column): Target {
  if (column.type === "category") {
    throw new InputError(
      `Regression needs a numeric target, but ${quote(column.name)} holds labels such as ` +
        `${quote(column.levels[0])}. Use --problem classification.`,
    );
  }
  return { name: column.name, problem: "regression", classes: [], positive: 0, values: column.values };
}

export function toDataset(table: Table, options: { target: string; problem?: Problem }): Dataset {
  const column = table.columns[findName(namesOf(table.columns), options.target)];
  const features = table.columns.filter((other) => other !== column);
  const name = quote(column.name);
  if (features.length === 0) {
    throw new InputError(
      `The table has no column besides the target ${name}. Add the columns to learn from.`,
    );
  }
  const problem = options.problem ?? guessProblem(column);
  const target = problem === "classification" ? classTarget(column) : numberTarget(column);
  const labelled = range(table.rows).filter((row) => !Number.isNaN(target.values[row]));
  if (labelled.length === 0)
    throw new InputError(`The target ${name} is blank in every row. Check --target.`);
  const first = target.values[labelled[0]];
  if (labelled.every((row) => target.values[row] === first)) {
    const only = problem === "classification" ? `class, ${quote(target.classes[first])}` : `value, ${first}`;
    throw new InputError(
      `The target ${name} has only one ${only}, so there is nothing to learn. Check --target.`,
    );
  }
  return { features, target, labelled };
}
