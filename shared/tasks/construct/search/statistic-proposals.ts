// Which statistics are worth computing. There are far too many to try, so each kind is grown greedily, by what it
// could explain of the residuals.

import { streamOf } from "../../../core/methods/method.ts";
import { argsortDown, gather, range, sum } from "../../../core/numeric/arrays.ts";
import { orderFloats } from "../../../core/numeric/radix-sort.ts";
import { shuffle } from "../../../core/numeric/random.ts";
import { wordsOf } from "../../../core/preparation/preparation.ts";
import type { Dataset } from "../../../core/table/dataset.ts";
import { inputColumns } from "../../../core/table/dataset.ts";
import type { CategoryColumn } from "../../../core/table/table.ts";
import { namesOf } from "../../../core/table/table.ts";
import type { Grouping } from "./groups.ts";
import { crossed, groupByKey, groupLearning, smoothingFor } from "./groups.ts";

import { allows } from "./settings.ts";
import type { GroupSource, Key, NeighbourSource } from "./sources.ts";
import { columnNamed, columnsRead, targetValues } from "./sources.ts";
import type { Leaf, Residuals, WorkingTable } from "./working-table.ts";

const MOST_KEYS = 10;
/** A category with more levels than this is more than a tree can learn well. */
const MANY_LEVELS = 12;
/** With more than this, it may give way to its mean target. */
const CROWDED_LEVELS = 30;
/** A class is a noisier target than a number. */
const PENALTY = { number: 0.5, classes: 4 };
const BEST = { pairs: 8, triples: 3, ofNumbers: 3 };
const MOST_NUMBERS = 10;
const NEIGHBOUR_COUNTS = [3, 12];
const MOST_NEIGHBOUR_COLUMNS = 4;
/** In standard errors. */
const LEAST_CLUSTERING = 3;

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

function best<Item>(items: Item[], count: number, meritOf: (item: Item) => number): Item[] {
  return argsortDown(items.map(meritOf))
    .slice(0, count)
    .map((at) => items[at]);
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

function groupLeaves(table: WorkingTable, cells: Leaf[], residuals: Residuals[]): Leaf[] {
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

/** How far the errors of rows that follow each other on a Z-order curve agree, in standard errors. */
function clustering(ranks: Int32Array[], all: Residuals[], rows: Int32Array): number {
  const bits = Math.floor(24 / ranks.length);
  const places = new Float32Array(rows.length);
  for (const [column, own] of ranks.entries()) {
    const spread = range(1 << Math.min(8, bits)).map((value) => {
      let spaced = 0;
      for (let bit = 0; bit < 8; bit++) spaced |= ((value >> bit) & 1) << (bit * ranks.length + column);
      return spaced;
    });
    for (let at = 0; at < rows.length; at++) places[at] += spread[own[at] >> Math.max(0, 8 - bits)];
  }
  const order = new Int32Array(rows.length);
  orderFloats(places, order);
  return sum(
    all.map(({ errors }) => {
      let [products, squares] = [0, 0];
      for (let at = 1; at < order.length; at++) {
        const product = errors[rows[order[at]]] * errors[rows[order[at - 1]]];
        products += product;
        squares += product * product;
      }
      return products / Math.sqrt(squares) || 0;
    }),
  );
}

/** Each row's place from 0 to 255, by rank. */
function coarseRanks(values: Float64Array): Int32Array {
  const [floats, order, ranks] = [
    Float32Array.from(values, (value) => value || 0),
    new Int32Array(values.length),
    new Int32Array(values.length),
  ];
  orderFloats(floats, order);
  for (let place = 0, first = 0; place < order.length; place++) {
    if (floats[order[place]] !== floats[order[first]]) first = place;
    ranks[order[place]] = Math.floor((256 * first) / order.length);
  }
  return ranks;
}

function isAmount({ target, labelled }: Dataset): boolean {
  return target.problem === "regression" && labelled.every((row) => target.values[row] > 0);
}

function neighbourLeaves(table: WorkingTable, cells: Leaf[], residuals: Residuals[]): Leaf[] {
  const { labelled } = table.dataset;
  // Rows that are near in the file must not pass for near in space.
  const rows = shuffle(labelled.slice(), streamOf(table.context, "neighbours"));
  const columns = cells
    .flatMap(({ source, values }) =>
      source.kind === "number" ? { name: source.column, ranks: coarseRanks(gather(values, rows)) } : [],
    )
    .filter(({ ranks }) => new Set(ranks).size > 4)
    .slice(0, 2 * MOST_NUMBERS);
  const meritOf = (set: typeof columns): number =>
    clustering(
      set.map(({ ranks }) => ranks),
      residuals,
      rows,
    );
  let [chosen] = best(
    columns.flatMap((second, at) => columns.slice(0, at).map((first) => [first, second])),
    1,
    meritOf,
  );
  if (!chosen || meritOf(chosen) < LEAST_CLUSTERING) return [];
  const sets = [chosen];
  while (chosen.length < MOST_NEIGHBOUR_COLUMNS) {
    const [wider] = best(
      columns.filter((column) => !chosen.includes(column)).map((column) => [...chosen, column]),
      1,
      meritOf,
    );
    if (!wider || meritOf(wider) < meritOf(chosen)) break;
    sets[1] = chosen = wider;
  }
  const sources = sets.flatMap((set) =>
    table.labels.flatMap((label) =>
      NEIGHBOUR_COUNTS.map(
        (count): NeighbourSource => ({ kind: "neighbours", columns: namesOf(set), count, label }),
      ),
    ),
  );
  // A price goes with a size, and what neighbours share is the price of a unit.
  const size =
    isAmount(table.dataset) &&
    cells.find(
      ({ source, values }) =>
        source.kind === "number" &&
        labelled.every((row) => values[row] > 0) &&
        new Set(values).size > CROWDED_LEVELS,
    );
  const perUnit = size
    ? sources
        .slice(0, NEIGHBOUR_COUNTS.length)
        .map((source) => ({ ...source, per: columnsRead(size.source)[0] }))
    : [];
  return [...sources, ...perUnit].map((source) => table.leafOf(source));
}

function scoreLeaves(table: WorkingTable, cells: Leaf[]): Leaf[] {
  const { dataset, settings } = table.context;
  const { features, labelled, target } = dataset;
  const ofNumbers = cells.flatMap(({ source, values }) =>
    source.kind === "number" ? { name: source.column, values } : [],
  );
  const positive = ofNumbers.filter(
    ({ values }) => labelled.filter((row) => values[row] <= 0).length < labelled.length / 50,
  );
  const categories = inputColumns(dataset).filter((column) => column.type === "category");
  const levels = namesOf(categories.filter((column) => column.kind !== "text" && features.includes(column)));
  const isWordy = (column: CategoryColumn): boolean =>
    column.kind === "text" ||
    new Set(labelled.map((row) => column.codes[row]).filter((code) => wordsOf(column)[code]?.size > 1)).size >
      MANY_LEVELS;
  const words = allows(settings, "text") ? namesOf(categories.filter(isWordy)) : [];
  const [numbers, penalty] = [
    namesOf(ofNumbers),
    target.problem === "regression" ? PENALTY.number : PENALTY.classes,
  ];
  const sums = [
    { numbers, logarithms: [], levels, words },
    ...(positive.length > 1
      ? [
          {
            numbers: numbers.filter((name) => !namesOf(positive).includes(name)),
            logarithms: namesOf(positive),
            levels,
            words,
          },
        ]
      : []),
  ];
  return [...sums, ...(isAmount(dataset) ? [{ ...sums[sums.length - 1], multiplies: true }] : [])].flatMap(
    (own) => table.labels.map((label) => table.leafOf({ kind: "score", ...own, penalty, label })),
  );
}

/** `cells` come best first. */
export function statisticLeaves(table: WorkingTable, cells: Leaf[], residuals: Residuals[]): Leaf[] {
  const { settings } = table.context;

  return [
    ...groupLeaves(table, cells, residuals),
    ...(allows(settings, "neighbours") ? neighbourLeaves(table, cells, residuals) : []),
    ...(allows(settings, "sums") ? scoreLeaves(table, cells) : []),
  ];
}
