import { range } from "../numeric/arrays.ts";
import { nearestNeighbours } from "../operators/neighbours.ts";
import type { Dataset } from "../table/dataset.ts";
import { pointsOf } from "./points.ts";

const EDITING_NEIGHBOURS = 3;

/** Returns a test of whether to drop the row at a position in `labelled`. */
export type Cleaner = (dataset: Dataset) => (position: number) => boolean;

/** A row's nearest rows, as positions in `labelled`, and how many of them have another class. */
export interface Neighbourhood {
  nearest: Int32Array;
  ofOtherClasses: number;
}

export function neighbourhoods(dataset: Dataset, wanted: number): (position: number) => Neighbourhood {
  const { target, labelled } = dataset;
  const all = range(labelled.length);
  const { rows, count } = nearestNeighbours(pointsOf(dataset), all, all, wanted);
  return (position) => {
    const nearest = rows.subarray(position * count, (position + 1) * count);
    const ofOtherClasses = nearest.filter(
      (other) => target.values[labelled[other]] !== target.values[labelled[position]],
    ).length;
    return { nearest, ofOtherClasses };
  };
}

/** Tomek (1976): two rows of different classes that are each other's nearest. */
export const tomekLinks: Cleaner = (dataset) => {
  const around = neighbourhoods(dataset, 1);
  return (position) =>
    around(position).ofOtherClasses > 0 && around(around(position).nearest[0]).nearest[0] === position;
};

/** Wilson (1972), strictly: a row is dropped unless all three of its nearest share its class. */
export const editedNeighbours: Cleaner = (dataset) => {
  const around = neighbourhoods(dataset, EDITING_NEIGHBOURS);
  return (position) => around(position).ofOtherClasses > 0;
};
