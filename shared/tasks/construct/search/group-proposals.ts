// There are far too many sets of keys to try, so they are grown greedily, by what they could explain of the residuals.

import { best, sum } from "../../../core/numeric/arrays.ts";
import type { Grouping } from "./groups.ts";
import { crossed, groupByKey, groupLearning, smoothingFor } from "./groups.ts";
import { allows } from "./settings.ts";
import type { GroupSource, Key } from "./sources.ts";
import { columnNamed, targetValues } from "./sources.ts";
import type { Leaf, Residuals, WorkingTable } from "./working-table.ts";

const MOST_KEYS = 10;
/** A category with more levels than this is more than a tree can learn well. */
export const MANY_LEVELS = 12;
/** With more than this, it may be replaced by its mean target. */
const HIGH_CARDINALITY = 30;
/** Added to such a category's merit, so that it is among the keys. */
const MANY_LEVELS_BONUS = 1000;
/** As shares of the rows, the most groups that a key, or a set of keys, may make. More would have about a row each. */
const MOST_GROUPS = { ofKey: 0.8, ofSet: 0.9 };
/** A set of keys must make this many times the groups of each of its parts, or else it only repeats one of them. */
const LEAST_GROWTH = 1.05;
/** How many pairs and triples of keys are kept, and how many sets of keys get the means of numbers. */
const BEST = { pairs: 8, triples: 3, ofNumbers: 3 };
const MOST_NUMBERS = 10;

interface Keyed {
  keys: Key[];
  grouping: Grouping;
}

/** How far the errors of rows in one group agree, in standard errors. */
function agreement({ ids, count }: Grouping, all: Residuals[], rows: Int32Array): number {
  return sum(
    all.map(({ errors }) => {
      const [sums, squares, sizes] = [
        new Float64Array(count),
        new Float64Array(count),
        new Float64Array(count),
      ];
      for (const row of rows) {
        sums[ids[row]] += errors[row];
        squares[ids[row]] += errors[row] * errors[row];
        sizes[ids[row]]++;
      }
      let [products, spread] = [0, 0];
      for (let group = 0; group < count; group++) {
        if (sizes[group] < 2) continue;
        const weight = 1 / (sizes[group] + 2);
        products += weight * (sums[group] * sums[group] - squares[group]);
        spread += 2 * weight * weight * squares[group] * squares[group] * (1 - 1 / sizes[group]);
      }
      return products / Math.sqrt(spread) || 0;
    }),
  );
}

function groupCount({ ids, count }: Grouping, rows: Int32Array): number {
  const seen = new Uint8Array(count);
  let groups = 0;
  for (let at = 0; at < rows.length; at++) {
    groups += 1 - seen[ids[rows[at]]];
    seen[ids[rows[at]]] = 1;
  }
  return groups;
}

/** Categories, parts of dates, and numbers, whose exact value can be a code. A key that is nearly unique is left out. */
function singleKeys(table: WorkingTable, cells: Leaf[]): Keyed[] {
  const { features, labelled } = table.dataset;
  const keys: Key[] = [
    ...features
      .filter(({ type, kind }) => type === "category" && kind !== "text")
      .map(({ name }) => ({ column: name })),
    ...cells.flatMap(({ source }) =>
      source.kind === "part"
        ? { column: source.column, part: source.part }
        : source.kind === "number"
          ? { column: source.column }
          : [],
    ),
  ];
  return keys
    .map((key) => ({ keys: [key], grouping: groupByKey(key, table.rows) }))
    .filter(({ grouping }) => {
      const groups = groupCount(grouping, labelled);
      return groups > 1 && groups < MOST_GROUPS.ofKey * labelled.length;
    });
}

/** Each base with one more key, where that makes a new grouping. */
function extended(bases: Keyed[], singles: Keyed[], rows: Int32Array): Keyed[] {
  const seen = new Set<string>();
  return bases.flatMap((base) =>
    singles.flatMap((single) => {
      const keys = [...base.keys, ...single.keys];
      const name = keys
        .map((key) => JSON.stringify(key))
        .sort()
        .join();
      if (base.keys.includes(single.keys[0]) || seen.has(name)) return [];
      seen.add(name);
      const grouping = crossed(base.grouping, single.grouping);
      const groups = groupCount(grouping, rows);
      const adds =
        groups > LEAST_GROWTH * Math.max(groupCount(base.grouping, rows), groupCount(single.grouping, rows));
      return adds && groups < MOST_GROUPS.ofSet * rows.length ? { keys, grouping } : [];
    }),
  );
}

function groupLeaf(table: WorkingTable, source: GroupSource, grouping: Grouping): Leaf {
  return table.leafOf(source, groupLearning(source, table.dataset, grouping));
}

function shareOfRows(table: WorkingTable, { keys, grouping }: Keyed): Leaf {
  return groupLeaf(table, { kind: "share", keys }, grouping);
}

function targetMeans(table: WorkingTable, { keys, grouping }: Keyed): Leaf[] {
  const { dataset } = table;
  return table.labels.map((label) => {
    const smoothing = smoothingFor(grouping, targetValues(dataset, { label }), dataset.labelled);
    return groupLeaf(table, { kind: "mean", keys, label, smoothing }, grouping);
  });
}

/** At most `most` replacements for the categories with the most levels: their mean targets, then their shares of the rows. */
export function highCardinalityLeaves(table: WorkingTable, most: number): Leaf[] {
  const sizeOf = ({ grouping }: Keyed): number => groupCount(grouping, table.dataset.labelled);
  const large = singleKeys(table, []).filter((keyed) => sizeOf(keyed) > HIGH_CARDINALITY);
  // There is room for every chosen category's means, and for the shares of half of them.
  const chosen = best(large, Math.floor(most / (table.labels.length + 0.5)), sizeOf);
  const shares = allows(table.context.settings, "groups")
    ? chosen.map((keyed) => shareOfRows(table, keyed))
    : [];
  return [...chosen.flatMap((keyed) => targetMeans(table, keyed)), ...shares].slice(0, most);
}

export function groupLeaves(table: WorkingTable, cells: Leaf[], residuals: Residuals[]): Leaf[] {
  const { dataset, settings } = table.context;
  const { labelled } = dataset;
  const meritOf = ({ grouping }: Keyed): number => agreement(grouping, residuals, labelled);
  const all = singleKeys(table, cells);
  const hasManyLevels = ({ keys: [key], grouping }: Keyed): boolean =>
    columnNamed(table.rows.columns, key.column).type === "category" &&
    groupCount(grouping, labelled) > MANY_LEVELS;
  const singles = best(
    all,
    MOST_KEYS,
    (keyed) => meritOf(keyed) + (hasManyLevels(keyed) ? MANY_LEVELS_BONUS : 0),
  );
  const pairs = best(extended(singles, singles, labelled), BEST.pairs, meritOf);
  const triples = best(extended(pairs.slice(0, BEST.triples), singles, labelled), BEST.triples, meritOf);
  const means = [...singles, ...pairs, ...triples].flatMap((keyed) => targetMeans(table, keyed));
  const large = [...singles, ...pairs].filter(({ grouping }) => groupCount(grouping, labelled) > MANY_LEVELS);
  const numbers = cells
    .flatMap(({ source }) => (source.kind === "number" ? source.column : []))
    .slice(0, MOST_NUMBERS);
  const ofNumbers = large
    .slice(0, BEST.ofNumbers)
    .flatMap(({ keys, grouping }) =>
      numbers
        .filter((column) => keys.every((key) => key.column !== column))
        .map((column) => groupLeaf(table, { kind: "mean", keys, column, smoothing: 1 }, grouping)),
    );
  return [
    ...(allows(settings, "targets") ? means : []),
    ...(allows(settings, "groups") ? [...large.map((keyed) => shareOfRows(table, keyed)), ...ofNumbers] : []),
  ];
}
