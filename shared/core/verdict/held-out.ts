import { InputError, quote } from "../errors.ts";
import type { Truth } from "../metrics/metric.ts";
import { truthOf } from "../metrics/scorers.ts";
import { gather, tally } from "../numeric/arrays.ts";
import { factsOfRows } from "../preparation/training-set.ts";
import { areCopies, cellsOfRows, firstEqualRows } from "../table/copies.ts";
import type { DataSettings, Dataset, Target } from "../table/dataset.ts";
import { filledRows, inputColumns } from "../table/dataset.ts";
import type { NewRows } from "../table/new-rows.ts";
import { columnFinder } from "../table/new-rows.ts";
import { isReal } from "../table/origins.ts";
import { countCopies, withCopiesJoined } from "../table/repeats.ts";
import { keysOf, timesOf, weightsOf } from "../table/roles.ts";
import type { Column, Table } from "../table/table.ts";
import { loosely, namesOf } from "../table/table.ts";
import { grouped } from "../wording.ts";

export interface HeldOut extends NewRows {
  truth: Truth;
  /** One for each of `rows`: those with one key are not independent. */
  groups?: Float64Array;
  times?: Float64Array;
  /** Test rows that were left out, as copies of training rows. */
  copies?: number;
}

export function heldOutFold(dataset: Dataset, rows: Int32Array): HeldOut {
  const { groups, times } = factsOfRows({ ...dataset, labelled: rows });
  return { columns: inputColumns(dataset), rows, truth: truthOf(dataset, rows), groups, times };
}

function labelsOf(column: Column): (string | number | undefined)[] {
  return column.type === "category"
    ? Array.from(column.codes, (code) => column.levels[code])
    : Array.from(column.values, (value) => (Number.isNaN(value) ? undefined : value));
}

function answersIn(test: Table, target: Target): Float64Array {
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
  return Float64Array.from(labelsOf(column), codeOf);
}

function checkScorable({ classes }: Target, { truth, groups, times, copies }: HeldOut): void {
  const besides = copies ? `, once ${grouped(copies)} copies of training rows are left out` : "";
  const absent = tally(truth.values, classes.length).indexOf(0);
  if (absent >= 0)
    throw new InputError(`The test table has no row of class ${quote(classes[absent])}${besides}. Add some.`);
  if (truth.values.length < 2)
    throw new InputError(`The test table needs at least two rows with a target${besides}.`);
  if (groups && [groups, times ?? []].every((keys) => new Set(keys).size < 2))
    throw new InputError(
      "The test table has only one group, so its score's spread cannot be known. Add some.",
    );
}

/** The rows of the user's own test table that have a target, with any weights, groups and times that it has. */
export function heldOutTable(dataset: Dataset, test: Table, settings: DataSettings): HeldOut {
  const target = { ...dataset.target, values: answersIn(test, dataset.target) };
  const columns = columnFinder(namesOf(inputColumns(dataset)))(test.columns);
  const labelled = filledRows(target.values).filter((row) => isReal(test, row));
  const find = (name?: string): Column | undefined =>
    test.columns.find((column) => name !== undefined && loosely(column.name) === loosely(name));
  const [groups, times, weights] = [settings.groupColumn, settings.timeColumn, settings.weightColumn].map(
    find,
  );
  const whole: Dataset = {
    features: columns.slice(0, dataset.features.length),
    spare: columns.slice(dataset.features.length),
    target,
    labelled,
    origins: test.origins,
    groups: groups && keysOf(groups, labelled, "The test table's --group-column"),
    times: times && timesOf(times, labelled),
    scoreWeights: weights && weightsOf(weights, labelled),
  };
  const rows = freshTestRows(dataset, whole);
  const copies = labelled.length - rows.length || undefined;
  const fresh = { ...whole, labelled: rows };
  const heldOut = { ...heldOutFold(countCopies(fresh) > 0 ? withCopiesJoined(fresh) : fresh, rows), copies };
  checkScorable(target, heldOut);
  return heldOut;
}

/** The test rows that are no copies of a training row. Rows of different times are different rows. */
function freshTestRows(known: Dataset, test: Dataset): Int32Array {
  const cells = cellsOfRows(
    ...[known, test].map(({ features, labelled }) => ({ columns: features, rows: labelled })),
  );
  const joined = (valuesOf: (dataset: Dataset) => Float64Array): Float64Array =>
    Float64Array.from([known, test].flatMap((own) => [...gather(valuesOf(own), own.labelled)]));
  if (known.times && !test.times) return test.labelled;
  if (known.times) cells.push(() => joined(({ times }) => times as Float64Array));
  const targets = joined(({ target }) => target.values);
  const firsts = areCopies(cells, targets) ? firstEqualRows(cells, targets.length) : undefined;
  const start = known.labelled.length;
  return firsts ? test.labelled.filter((_, at) => firsts[start + at] >= start) : test.labelled;
}
