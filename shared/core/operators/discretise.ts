// The edges of scikit-learn's KBinsDiscretizer.
import { argmax, argsort, sum } from "../numeric/arrays.ts";
import { type Distribution, momentsOf, percentile } from "./order-statistics.ts";

const LEAST_WIDTH = 1e-8;
const MOST_ROUNDS = 300;
const TOLERANCE = 1e-4;

function evenlySpaced(first: number, last: number, gaps: number): number[] {
  const step = (last - first) / gaps;
  return Array.from({ length: gaps + 1 }, (_, at) => (at < gaps ? at * step + first : last));
}

function midpoints(values: number[]): number[] {
  return values.slice(1).map((value, at) => (value + values[at]) * 0.5);
}

/** One round of Lloyd's algorithm. A centre that no row chose takes the row that is furthest from its own. */
function moveCentres({ values, counts }: Distribution, centres: number[]): number[] {
  const order = argsort(centres).filter(
    (centre, at, all) => at === 0 || centres[centre] > centres[all[at - 1]],
  );
  const owners: number[] = [];
  const sizes = centres.map(() => 0);
  const totals = centres.map(() => 0);
  const move = (at: number, centre: number, rows: number): void => {
    sizes[centre] += rows;
    totals[centre] += rows * values[at];
  };
  for (let at = 0, place = 0; at < values.length; at++) {
    while (place + 1 < order.length && 2 * values[at] > centres[order[place]] + centres[order[place + 1]])
      place++;
    owners.push(order[place]);
    move(at, order[place], counts[at]);
  }
  const empty = centres.flatMap((_, centre) => (sizes[centre] === 0 ? centre : []));
  const gaps = empty.length > 0 ? values.map((value, at) => Math.abs(value - centres[owners[at]])) : [];
  const left = gaps.map((_, at) => counts[at]);
  for (const centre of gaps.some((gap) => gap > 0) ? empty : []) {
    const furthest = argmax(gaps);
    move(furthest, owners[furthest], -1);
    move(furthest, centre, 1);
    if (--left[furthest] === 0) gaps[furthest] = -1;
  }
  const largest = argmax(sizes);
  return sizes.map((size, centre) => (size > 0 ? totals[centre] / size : totals[largest] / sizes[largest]));
}

function kMeansCentres(column: Distribution, start: number[]): number[] {
  const settled = TOLERANCE * momentsOf(column, column.values).variance;
  let centres = start;
  for (let round = 0, shift = Infinity; round < MOST_ROUNDS && shift > settled; round++) {
    const moved = moveCentres(column, centres);
    shift = sum(moved.map((centre, at) => (centre - centres[at]) * (centre - centres[at])));
    centres = moved;
  }
  return centres.sort((a, b) => a - b);
}

/** The edges between the bins. Bins too narrow to tell apart are merged, and a constant column has one bin. */
export function binEdges(column: Distribution, bins: number, strategy: string): number[] {
  const [least, greatest] = [column.values[0], column.values[column.values.length - 1]];
  if (least === greatest) return [];
  const uniform = evenlySpaced(least, greatest, bins);
  if (strategy === "uniform") return uniform.slice(1, -1);
  const edges =
    strategy === "quantile"
      ? evenlySpaced(0, 100, bins).map((percent) => percentile(column, percent))
      : [least, ...midpoints(kMeansCentres(column, midpoints(uniform))), greatest];
  return edges.filter((edge, at) => at === 0 || edge - edges[at - 1] > LEAST_WIDTH).slice(1, -1);
}
