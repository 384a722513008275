// Statistics of the groups that one or several keys make. A blank is a group of its own.
import { dot, gather, range, sum, variance } from "../../../core/numeric/arrays.ts";
import type { Dataset } from "../../../core/table/dataset.ts";
import { inputColumns } from "../../../core/table/dataset.ts";
import type { NewRows } from "../../../core/table/new-rows.ts";
import { partsOf } from "./cells.ts";
import type { GroupSource, Key, Learning, Reader } from "./sources.ts";
import { columnNamed, targetValues } from "./sources.ts";

/** Bounds on the smoothing, in rows. */
const SMOOTHING = { least: 0.2, most: 50 };

export interface Grouping {
  /** Each row's group. */
  ids: Int32Array;
  count: number;
  /** The same in any table. */
  nameOf(group: number): string;
}

interface GroupFit {
  values: Float64Array;
  /** For a group that had no rows. */
  otherwise: number;
}

interface GroupTable extends GroupFit {
  names: string[];
}

function numbered(keys: ArrayLike<number>, textOf: (key: number) => string): Grouping {
  const [ids, known] = [new Int32Array(keys.length), new Map<number, number>()];
  for (let at = 0; at < ids.length; at++) ids[at] = known.getOrInsert(keys[at], known.size);
  const firsts = [...known.keys()];
  return { ids, count: known.size, nameOf: (group) => textOf(firsts[group]) };
}

export function groupByKey({ column: name, part }: Key, { columns, rows }: NewRows): Grouping {
  const column = columnNamed(columns, name);
  if (column.type === "category")
    return numbered(
      rows.map((row) => column.codes[row]),
      (code) => JSON.stringify(column.levels[code] ?? null),
    );
  const values = gather(column.values, rows);
  return numbered(part ? partsOf(values, part) : values, String);
}

export function crossed(first: Grouping, second: Grouping): Grouping {
  const keys = new Float64Array(first.ids.length);
  for (let at = 0; at < keys.length; at++) keys[at] = first.ids[at] * second.count + second.ids[at];
  return numbered(
    keys,
    (key) => `${first.nameOf(Math.floor(key / second.count))},${second.nameOf(key % second.count)}`,
  );
}

function groupingOf(keys: Key[], rows: NewRows): Grouping {
  return keys.map((key) => groupByKey(key, rows)).reduce(crossed);
}

/** For each group: how many of these rows have a value, and those values' sum. */
function totalsOf({ ids, count }: Grouping, values: Float64Array, rows: Int32Array) {
  const [sizes, sums] = [new Float64Array(count), new Float64Array(count)];
  let size = 0;
  let total = 0;
  for (let at = 0; at < rows.length; at++) {
    const value = values[rows[at]];
    if (Number.isNaN(value)) continue;
    sizes[ids[rows[at]]]++;
    sums[ids[rows[at]]] += value;
    size++;
    total += value;
  }
  return { sizes, sums, overall: total / size };
}

/** The variance within groups over that between them, by one-way ANOVA. It is the best smoothing if groups' means are normal. */
export function smoothingFor(grouping: Grouping, values: Float64Array, rows: Int32Array): number {
  const { sizes, sums, overall } = totalsOf(grouping, values, rows);
  const groups = sizes.filter(Boolean).length;
  const total = variance(gather(values, rows)) * rows.length;
  const between = sum(
    sizes.map((size, group) => size && (sums[group] - size * overall) * (sums[group] / size - overall)),
  );
  const within = (total - between) / Math.max(1, rows.length - groups);
  const ofMeans = (between - (groups - 1) * within) / (rows.length - dot(sizes, sizes) / rows.length);
  const ratio = ofMeans > 0 ? within / ofMeans : Infinity;
  return Number(Math.min(SMOOTHING.most, Math.max(SMOOTHING.least, ratio)).toPrecision(2));
}

/** `known` saves grouping the rows again. It must cover every row of the table. */
export function groupLearning(source: GroupSource, dataset: Dataset, known?: Grouping): Learning<GroupFit> {
  const columns = inputColumns(dataset);
  const grouping = known ?? groupingOf(source.keys, { columns, rows: range(dataset.target.values.length) });
  const values =
    source.kind === "share"
      ? dataset.target.values
      : source.column === undefined
        ? targetValues(dataset, source)
        : columnNamed(columns, source.column, "number").values;
  function fit(rows: Int32Array): GroupFit {
    const { sizes, sums, overall } = totalsOf(grouping, values, rows);
    const [smoothing, otherwise] = source.kind === "share" ? [0, 0] : [source.smoothing, overall];
    for (let group = 0; group < sums.length; group++) {
      if (sizes[group] === 0) sums[group] = otherwise;
      else
        sums[group] =
          source.kind === "share"
            ? sizes[group] / rows.length
            : (sums[group] + smoothing * overall) / (sizes[group] + smoothing);
    }
    return { values: sums, otherwise };
  }
  return {
    fit,
    valuesAt: (fitted, rows) => gather(fitted.values, new Int32Array(gather(grouping.ids, rows))),
    tableOf(rows): GroupTable {
      const { values: all, otherwise } = fit(rows);
      const seen = [...new Set(rows.map((row) => grouping.ids[row]))];
      return { names: seen.map(grouping.nameOf), values: gather(all, seen), otherwise };
    },
  };
}

export function groupReader({ keys }: GroupSource, table: unknown): Reader {
  const { names, values, otherwise } = table as GroupTable;
  const byName = new Map(names.map((name, group) => [name, values[group]]));
  return (rows) => {
    const { ids, count, nameOf } = groupingOf(keys, rows);
    return gather(
      Float64Array.from(range(count), (group) => byName.get(nameOf(group)) ?? otherwise),
      ids,
    );
  };
}
