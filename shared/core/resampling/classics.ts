// The usual samplers, as methods that a search can be compared with.

import { type Method, type MethodContext, streamOf } from "../methods/method.ts";
import { directMethod } from "../methods/units.ts";
import { range } from "../numeric/arrays.ts";
import { nearestNeighbours } from "../operators/neighbours.ts";
import { joinSynthetic } from "../operators/smote.ts";
import type { Settings } from "../settings.ts";
import type { Dataset } from "../table/dataset.ts";
import { positionsByClass } from "../table/dataset.ts";
import { pickSynthetic, pointsOf, synthesise } from "./points.ts";
import { restoreLostClasses, type Sample, withSynthetic } from "./sample.ts";

const EDITING_NEIGHBOURS = 3;
const DANGER_NEIGHBOURS = 10;

/** Says of a position in `labelled` whether its row should go. */
type Cleaner = (dataset: Dataset) => (position: number) => boolean;

/** A row's nearest rows, as positions in `labelled`, and how many of them have another class. */
interface Neighbourhood {
  nearest: Int32Array;
  strangers: number;
}

function neighbourhoods(dataset: Dataset, wanted: number): (position: number) => Neighbourhood {
  const { target, labelled } = dataset;
  const all = range(labelled.length);
  const { rows, count } = nearestNeighbours(pointsOf(dataset), all, all, wanted);
  return (position) => {
    const nearest = rows.subarray(position * count, (position + 1) * count);
    const strangers = nearest.filter(
      (other) => target.values[labelled[other]] !== target.values[labelled[position]],
    ).length;
    return { nearest, strangers };
  };
}

/** Tomek (1976): two rows of different classes that are each other's nearest. */
export const tomekLinks: Cleaner = (dataset) => {
  const around = neighbourhoods(dataset, 1);
  return (position) =>
    around(position).strangers > 0 && around(around(position).nearest[0]).nearest[0] === position;
};

/** Wilson (1972), strictly: a row goes unless all three of its nearest share its class. */
export const editedNeighbours: Cleaner = (dataset) => {
  const around = neighbourhoods(dataset, EDITING_NEIGHBOURS);
  return (position) => around(position).strangers > 0;
};

export function unchanged({ target }: Dataset): Sample {
  return { counts: new Int32Array(target.values.length).fill(1) };
}

/** Fills every class up to the largest. Borderline parents (Han et al., 2005) have mostly, not only, strangers near. */
export function fillClasses(
  context: MethodContext,
  borderline = false,
): Required<Pick<Sample, "counts" | "synthetic">> {
  const { dataset } = context;
  const classes = positionsByClass(dataset);
  const largest = Math.max(...classes.map(({ length }) => length));
  const around = borderline ? neighbourhoods(dataset, DANGER_NEIGHBOURS) : undefined;
  const inDanger = ({ strangers, nearest }: Neighbourhood): boolean =>
    2 * strangers >= nearest.length && strangers < nearest.length;
  const mayBeParent = around && ((position: number): boolean => inDanger(around(position)));
  const [points, random] = [pointsOf(dataset), streamOf(context, "smote")];
  const parts = classes.map((members) =>
    synthesise(dataset, points, { members, count: largest - members.length, mayBeParent }, random),
  );
  return { ...unchanged(dataset), synthetic: joinSynthetic(parts) };
}

/** Cleans every class but the rarest. */
export function cleaningMethod(cleaner: Cleaner): Method<Settings, Sample> {
  return directMethod(({ dataset }) => {
    const { counts } = unchanged(dataset);
    const goes = cleaner(dataset);
    const [, ...common] = positionsByClass(dataset).sort((a, b) => a.length - b.length);
    for (const position of common.flatMap((positions) => [...positions]))
      if (goes(position)) counts[dataset.labelled[position]] = 0;
    restoreLostClasses(dataset, counts);
    return { counts };
  });
}

/** SMOTE, and then cleaning in every class. */
export function fillAndCleanMethod(cleaner: Cleaner): Method<Settings, Sample> {
  return directMethod((context) => {
    const { dataset } = context;
    const { counts, synthetic } = fillClasses(context);
    const goes = cleaner(withSynthetic(dataset, synthetic));
    for (const [position, row] of dataset.labelled.entries()) if (goes(position)) counts[row] = 0;
    restoreLostClasses(dataset, counts);
    const kept = range(synthetic.gaps.length).filter((at) => !goes(dataset.labelled.length + at));
    return { counts, synthetic: pickSynthetic(synthetic, kept) };
  });
}
