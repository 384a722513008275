// The usual samplers, as methods that a search can be compared with.

import { type Method, type MethodContext, streamOf } from "../methods/method.ts";
import { directMethod } from "../methods/units.ts";
import { range } from "../numeric/arrays.ts";
import { joinSynthetic } from "../operators/smote.ts";
import type { Settings } from "../settings.ts";
import { type Dataset, positionsByClass } from "../table/dataset.ts";
import { type Cleaner, type Neighbourhood, neighbourhoods } from "./cleaners.ts";
import { pickSynthetic, pointsOf, synthesise } from "./points.ts";
import { restoreLostClasses, type Sample, withSynthetic } from "./sample.ts";

/** The neighbours that decide whether a row is on the border of its class. */
const DANGER_NEIGHBOURS = 10;

export function unchanged({ target }: Dataset): Sample {
  return { counts: new Int32Array(target.values.length).fill(1) };
}

/**
 * SMOTE, until every class is as large as the largest. Under `borderline` (Han et al., 2005), a parent must have
 * at least half of its neighbours, but not all, in other classes.
 */
export function fillClasses(
  context: MethodContext,
  borderline = false,
): Required<Pick<Sample, "counts" | "synthetic">> {
  const { dataset } = context;
  const classes = positionsByClass(dataset);
  const largest = Math.max(...classes.map(({ length }) => length));
  const around = borderline ? neighbourhoods(dataset, DANGER_NEIGHBOURS) : undefined;
  const inDanger = ({ ofOtherClasses, nearest }: Neighbourhood): boolean =>
    2 * ofOtherClasses >= nearest.length && ofOtherClasses < nearest.length;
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
    const isDropped = cleaner(dataset);
    const [, ...common] = positionsByClass(dataset).sort((a, b) => a.length - b.length);
    for (const position of common.flatMap((positions) => [...positions]))
      if (isDropped(position)) counts[dataset.labelled[position]] = 0;
    restoreLostClasses(dataset, counts);
    return { counts };
  });
}

/** SMOTE, and then cleaning in every class. */
export function fillAndCleanMethod(cleaner: Cleaner): Method<Settings, Sample> {
  return directMethod((context) => {
    const { dataset } = context;
    const { counts, synthetic } = fillClasses(context);
    const isDropped = cleaner(withSynthetic(dataset, synthetic));
    for (const [position, row] of dataset.labelled.entries()) if (isDropped(position)) counts[row] = 0;
    restoreLostClasses(dataset, counts);
    const kept = range(synthetic.gaps.length).filter((at) => !isDropped(dataset.labelled.length + at));
    return { counts, synthetic: pickSynthetic(synthetic, kept) };
  });
}
