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

export function smote(
  points: Matrix,
  { members, parents = members, count, neighbours }: SmoteOptions,
  random: Random,
): Synthetic {
  const nearest = nearestNeighbours(points, parents, members, neighbours);
  const made = {
    parents: new Int32Array(count),
    neighbours: new Int32Array(count),
    gaps: new Float64Array(count),
  };
  for (let row = 0; row < count; row++) {
    const parent = randomIndex(random, parents.length);
    made.parents[row] = parents[parent];
    made.neighbours[row] =
      nearest.rows[parent * nearest.count + randomIndex(random, nearest.count)] ?? parents[parent];
    made.gaps[row] = random();
  }
  return made;
}

export function joinSynthetic(parts: Synthetic[]): Synthetic {
  return {
    parents: Int32Array.from(parts.flatMap(({ parents }) => [...parents])),
    neighbours: Int32Array.from(parts.flatMap(({ neighbours }) => [...neighbours])),
    gaps: Float64Array.from(parts.flatMap(({ gaps }) => [...gaps])),
  };
}
