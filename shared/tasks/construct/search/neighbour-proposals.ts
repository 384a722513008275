// Nearest neighbours are looked for in the few columns where the residuals cluster.

import { streamOf } from "../../../core/methods/method.ts";
import { best, gather, range, sum } from "../../../core/numeric/arrays.ts";
import { orderFloats } from "../../../core/numeric/radix-sort.ts";
import { shuffle } from "../../../core/numeric/random.ts";
import type { Dataset } from "../../../core/table/dataset.ts";
import { namesOf } from "../../../core/table/table.ts";
import { MOST_NEIGHBOUR_COLUMNS } from "./neighbours.ts";
import type { NeighbourSource } from "./sources.ts";
import { columnsRead } from "./sources.ts";
import type { Leaf, Residuals, WorkingTable } from "./working-table.ts";

const MOST_NUMBERS = 20;
const NEIGHBOUR_COUNTS = [3, 12];
/** In standard errors. */
const LEAST_CLUSTERING = 3;
/** A number with fewer values is a count or a code, not a size. */
const FEWEST_SIZES = 30;
/** A number with no more ranks than this says too little about distance. */
const FEW_RANKS = 4;
const RANK_BITS = 8;
/** A 32-bit float holds whole numbers of this many bits exactly. */
const PLACE_BITS = 24;

/** How far the errors of rows that follow each other on a Z-order curve agree, in standard errors. */
function clustering(ranks: Int32Array[], all: Residuals[], rows: Int32Array): number {
  const bits = Math.floor(PLACE_BITS / ranks.length);
  const places = new Float32Array(rows.length);
  for (const [column, own] of ranks.entries()) {
    const spread = range(1 << Math.min(RANK_BITS, bits)).map((value) => {
      let spaced = 0;
      for (let bit = 0; bit < RANK_BITS; bit++)
        spaced |= ((value >> bit) & 1) << (bit * ranks.length + column);
      return spaced;
    });
    for (let at = 0; at < rows.length; at++) places[at] += spread[own[at] >> Math.max(0, RANK_BITS - bits)];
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

/** Each row's rank, scaled to `RANK_BITS` bits. */
function coarseRanks(values: Float64Array): Int32Array {
  const [floats, order, ranks] = [
    Float32Array.from(values, (value) => value || 0),
    new Int32Array(values.length),
    new Int32Array(values.length),
  ];
  orderFloats(floats, order);
  for (let place = 0, first = 0; place < order.length; place++) {
    if (floats[order[place]] !== floats[order[first]]) first = place;
    ranks[order[place]] = Math.floor(((1 << RANK_BITS) * first) / order.length);
  }
  return ranks;
}

/** Whether the target is a positive number, such as a price. */
export function isAmount({ target, labelled }: Dataset): boolean {
  return target.problem === "regression" && labelled.every((row) => target.values[row] > 0);
}

export function neighbourLeaves(table: WorkingTable, cells: Leaf[], residuals: Residuals[]): Leaf[] {
  const { labelled } = table.dataset;
  // Rows that are near in the file must not pass for near in space.
  const rows = shuffle(labelled.slice(), streamOf(table.context, "neighbours"));
  const columns = cells
    .flatMap(({ source, values }) =>
      source.kind === "number" ? { name: source.column, ranks: coarseRanks(gather(values, rows)) } : [],
    )
    .filter(({ ranks }) => new Set(ranks).size > FEW_RANKS)
    .slice(0, MOST_NUMBERS);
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
        new Set(values).size > FEWEST_SIZES,
    );
  const perUnit = size
    ? sources
        .slice(0, NEIGHBOUR_COUNTS.length)
        .map((source) => ({ ...source, per: columnsRead(size.source)[0] }))
    : [];
  return [...sources, ...perUnit].map((source) => table.leafOf(source));
}
