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
/** With more than this, it may give way to its mean target. */
const CROWDED_LEVELS = 30;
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
      return groups > 1 && groups < 0.8 * labelled.length;
    });
}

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
        groups > 1.05 * Math.max(groupCount(base.grouping, rows), groupCount(single.grouping, rows));
      return adds && groups < 0.9 * rows.length ? { keys, grouping } : [];
    }),
  );
}

function targetMeans(table: WorkingTable, { keys, grouping }: Keyed): Leaf[] {
  const { dataset } = table;
  return table.labels.map((label) => {
    const source: GroupSource = {
      kind: "mean",
      keys,
      label,
      smoothing: smoothingFor(grouping, targetValues(dataset, { label }), dataset.labelled),
    };
    return table.leafOf(source, groupLearning(source, dataset, grouping));
  });
}

/** For the categories with the most levels, in at most so many columns. */
export function crowdedMeans(table: WorkingTable, most: number): Leaf[] {
  const sizeOf = ({ grouping }: Keyed): number => groupCount(grouping, table.dataset.labelled);
  const crowded = singleKeys(table, []).filter((keyed) => sizeOf(keyed) > CROWDED_LEVELS);
  const chosen = best(crowded, Math.floor(most / (table.labels.length + 0.5)), sizeOf);
  const shares = allows(table.context.settings, "groups")
    ? chosen.map(({ keys, grouping }) =>
        table.leafOf(
          { kind: "share", keys },
          groupLearning({ kind: "share", keys }, table.dataset, grouping),
        ),
      )
    : [];
  return [...chosen.flatMap((keyed) => targetMeans(table, keyed)), ...shares].slice(0, most);
}

export function groupLeaves(table: WorkingTable, cells: Leaf[], residuals: Residuals[]): Leaf[] {
  const { dataset, settings } = table.context;
  const { labelled } = dataset;
  const meritOf = ({ grouping }: Keyed): number => agreement(grouping, residuals, labelled);
  const all = singleKeys(table, cells);
  const isCrowded = ({ keys: [key], grouping }: Keyed): boolean =>
    columnNamed(table.rows.columns, key.column).type === "category" &&
    groupCount(grouping, labelled) > MANY_LEVELS;
  const singles = best(all, MOST_KEYS, (keyed) => meritOf(keyed) + (isCrowded(keyed) ? 1000 : 0));
  const pairs = best(extended(singles, singles, labelled), BEST.pairs, meritOf);
  const triples = best(extended(pairs.slice(0, BEST.triples), singles, labelled), BEST.triples, meritOf);

  const leafOf = (source: GroupSource, { grouping }: Keyed): Leaf =>
    table.leafOf(source, groupLearning(source, dataset, grouping));
  const means = [...singles, ...pairs, ...triples].flatMap((keyed) => targetMeans(table, keyed));
  const large = [...singles, ...pairs].filter(({ grouping }) => groupCount(grouping, labelled) > MANY_LEVELS);
  const numbers = cells
    .flatMap(({ source }) => (source.kind === "number" ? source.column : []))
    .slice(0, MOST_NUMBERS);
  const ofNumbers = large
    .slice(0, BEST.ofNumbers)
    .flatMap((keyed) =>
      numbers
        .filter((column) => keyed.keys.every((key) => key.column !== column))
        .map((column) => leafOf({ kind: "mean", keys: keyed.keys, column, smoothing: 1 }, keyed)),
    );
  return [
    ...(allows(settings, "targets") ? means : []),
    ...(allows(settings, "groups")
      ? [...large.map((keyed) => leafOf({ kind: "share", keys: keyed.keys }, keyed)), ...ofNumbers]
      : []),
  ];
}
