import { range } from "../numeric/arrays.ts";
import { type Random, shuffle } from "../numeric/random.ts";
import { joinSynthetic, type Synthetic, smote } from "../operators/smote.ts";
import { NARROW } from "../preparation/fit.ts";
import { prepareMatrix } from "../preparation/preparation.ts";
import { fitWithoutRare } from "../preparation/rare-columns.ts";
import type { Dataset } from "../table/dataset.ts";
import { type Matrix, standardise } from "../table/matrix.ts";

/** SMOTE's usual number. */
const NEIGHBOURS = 5;
/** A larger class is cut into random blocks, and neighbours are found within a block, so that time stays linear. */
export const BLOCK_ROWS = 2000;

/** The dataset's rows, in the order of `labelled`, on a scale where every column counts alike. */
export function pointsOf({ features, labelled }: Dataset): Matrix {
  const points = prepareMatrix(features, fitWithoutRare(features, labelled, NARROW), labelled);
  standardise(points);
  return points;
}

export interface Synthesis {
  /** Positions in `labelled`, as are the parents. */
  members: Int32Array;
  count: number;
  mayBeParent?(position: number): boolean;
  neighbours?: number;
}

/** New rows between `members`, in random order. The result names rows of the table. */
export function synthesise(
  { labelled }: Dataset,
  points: Matrix,
  { members, count, mayBeParent, neighbours = NEIGHBOURS }: Synthesis,
  random: Random,
): Synthetic {
  const blocks = count > 0 ? Math.ceil(members.length / BLOCK_ROWS) : 0;
  const shuffled = shuffle(members.slice(), random);
  const parts = Array.from(range(blocks), (block) => {
    const own = shuffled.filter((_, at) => at % blocks === block);
    const eligible = mayBeParent ? own.filter(mayBeParent) : own;
    const share = Math.floor((count + block) / blocks);
    return smote(
      points,
      { members: own, parents: eligible.length > 0 ? eligible : own, count: share, neighbours },
      random,
    );
  });
  const made = joinSynthetic(parts);
  const rowOf = (position: number): number => labelled[position];
  const named = { parents: made.parents.map(rowOf), neighbours: made.neighbours.map(rowOf), gaps: made.gaps };
  return pickSynthetic(named, shuffle(range(made.gaps.length), random));
}

export function pickSynthetic({ parents, neighbours, gaps }: Synthetic, picked: Int32Array): Synthetic {
  return {
    parents: picked.map((at) => parents[at]),
    neighbours: picked.map((at) => neighbours[at]),
    gaps: Float64Array.from(picked, (at) => gaps[at]),
  };
}
