// SMOTE: Chawla, Bowyer, Hall and Kegelmeyer (2002).
import { type Random, randomIndex } from "../numeric/random.ts";
import type { Matrix } from "../table/matrix.ts";
import { nearestNeighbours } from "./neighbours.ts";

/** New rows, each `gaps` of the way from a parent row to a neighbour. */
export interface Synthetic {
  parents: Int32Array;
  neighbours: Int32Array;
  gaps: Float64Array;
}

export interface SmoteOptions {
  /** The rows of one class. */
  members: Int32Array;
  /** Those of them that may be parents; all by default. */
  parents?: Int32Array;
  count: number;
  /** A small class makes do with fewer, and a lone row is copied. */
  neighbours: number;
}

/** For each parent, its neighbour of the given rank among `members`. Ranks are below `most`. */
export function rankedNeighbours(
  points: Matrix,
  {
    members,
    parents,
    ranks,
    most,
  }: { members: Int32Array; parents: Int32Array; ranks: Int32Array; most: number },
): Int32Array {
  // Only the parents that were drawn are searched for, and each once.
  const placeOf = new Int32Array(points.rows).fill(-1);
  const queries: number[] = [];
  for (let row = 0; row < parents.length; row++)
    if (placeOf[parents[row]] < 0) placeOf[parents[row]] = queries.push(parents[row]) - 1;
  const { rows, count } = nearestNeighbours(points, new Int32Array(queries), members, most);
  return parents.map((parent, row) => rows[placeOf[parent] * count + ranks[row]] ?? parent);
}

export function smote(
  points: Matrix,
  { members, parents: allowed = members, count, neighbours }: SmoteOptions,
  random: Random,
): Synthetic {
  const most = Math.min(neighbours, members.length - 1);
  const [parents, ranks, gaps] = [new Int32Array(count), new Int32Array(count), new Float64Array(count)];
  for (let row = 0; row < count; row++) {
    parents[row] = allowed[randomIndex(random, allowed.length)];
    ranks[row] = randomIndex(random, most);
    gaps[row] = random();
  }
  return { parents, neighbours: rankedNeighbours(points, { members, parents, ranks, most }), gaps };
}

export function joinSynthetic(parts: Synthetic[]): Synthetic {
  return {
    parents: Int32Array.from(parts.flatMap(({ parents }) => [...parents])),
    neighbours: Int32Array.from(parts.flatMap(({ neighbours }) => [...neighbours])),
    gaps: Float64Array.from(parts.flatMap(({ gaps }) => [...gaps])),
  };
}
