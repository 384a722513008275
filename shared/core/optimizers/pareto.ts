import { ascending } from "../numeric/arrays.ts";

export interface Tradeoff {
  loss: number;
  size: number;
}

/**
 * Non-dominated sorting, with each front in order of loss. A point that equals an earlier one goes to a
 * later front, and a failed point to a last front of its own. With two objectives, one sort and a
 * binary search do it: Jensen, IEEE Transactions on Evolutionary Computation 7 (2003).
 */
export function sortIntoFronts<Point extends Tradeoff>(points: Point[]): Point[][] {
  const fronts: Point[][] = [];
  const leastSizes: number[] = [];
  for (const point of points.toSorted((a, b) => ascending(a.loss, b.loss) || a.size - b.size)) {
    let high = fronts.length;
    let low = point.loss === Infinity ? high : 0;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (point.size < leastSizes[middle]) high = middle;
      else low = middle + 1;
    }
    if (low === fronts.length) fronts.push([]);
    fronts[low].push(point);
    leastSizes[low] = point.size;
  }
  return fronts;
}

/** The gap between each point's neighbours, as shares of the front's extent. The ends get Infinity. */
export function crowdingDistances(front: Tradeoff[]): number[] {
  const last = front.length - 1;
  const gap = (key: keyof Tradeoff, at: number): number =>
    (front[at + 1][key] - front[at - 1][key]) / (front[last][key] - front[0][key]);
  return front.map((_, at) => (at === 0 || at === last ? Infinity : gap("loss", at) + gap("size", at)));
}
