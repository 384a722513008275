import { InputError, quote, unknownName } from "../errors.ts";
import { ascending, gather, range, tally } from "../numeric/arrays.ts";
import { keysOf, timesOf, weightsOf } from "./roles.ts";
import { type Column, findName, namesOf, type Table } from "./table.ts";

export type Problem = "classification" | "regression";

export interface Target {
  name: string;
  problem: Problem;
  /** Sorted labels; empty for regression. */
  classes: string[];
  /** Of two classes, the one that metrics are about: by default the rarer, or the last on a tie. */
  positive: number;
  /** A number or a position in `classes` for each row; NaN marks a blank. */
  values: Float64Array;
}

/** What the table's columns mean. */
export interface DataSettings {
  target: string;
  problem?: Problem;
  positive?: string;
  ignore?: string[];
  groupColumn?: string;
  timeColumn?: string;
  foldColumn?: string;
  weightColumn?: string;
}

/** A table seen as a learning problem. */
export interface Dataset {
  features: Column[];
  target: Target;
  /** The rows to learn from, in ascending order. They all have a target. */
  labelled: Int32Array;
  /** Each of the rest has a value for every row of the table. Rows of one group are never split up. */
  groups?: Float64Array;
  /** Training rows come before the rows that they are scored on. */
  times?: Float64Array;
  /** The user's own folds. */
  folds?: Float64Array;
  /** The user's own weights, for training. */
  weights?: Float64Array;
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

export function labelsOf(column: Column): (string | number | undefined)[] {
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

function choosePositive({ name, classes }: Target, label: string): number {
  if (classes.length !== 2)
    throw new InputError(`--positive needs two classes, but ${quote(name)} has ${classes.length}.`);
  if (!classes.includes(label)) throw unknownName("class", label, classes);
  return classes.indexOf(label);
}

export function toDataset(table: Table, options: DataSettings): Dataset {
  const names = namesOf(table.columns);
  const find = (name: string): Column => table.columns[findName(names, name)];
  const column = find(options.target);
  const { groupColumn, timeColumn, foldColumn, weightColumn, ignore = [] } = options;
  const roles = [groupColumn, timeColumn, foldColumn, weightColumn].map((name) =>
    name === undefined ? undefined : find(name),
  );
  if (roles.includes(column))
    throw new InputError(`The target ${quote(column.name)} cannot also split or weight the rows.`);
  const apart = new Set([column, ...roles, ...ignore.map(find)]);
  const features = table.columns.filter((other) => !apart.has(other));
  const name = quote(column.name);
  if (features.length === 0) {
    throw new InputError(
      `The table has no column to learn from besides the target ${name}. Add some, or ignore fewer.`,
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
  if (options.positive !== undefined) target.positive = choosePositive(target, options.positive);
  const [groups, times, folds, weights] = roles;
  return {
    features,
    target,
    labelled,
    groups: groups && keysOf(groups, labelled, "--group-column"),
    times: times && timesOf(times, labelled),
    folds: folds && keysOf(folds, labelled, "--fold-column"),
    weights: weights && weightsOf(weights, labelled),
  };
}

/** How many of these rows each class has. */
export function classSizes({ classes, values }: Target, rows: Int32Array): Int32Array {
  return tally(gather(values, rows), classes.length);
}
