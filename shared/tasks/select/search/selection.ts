import type { MethodContext } from "../../../core/methods/method.ts";
import { argsort, argsortDown, sum } from "../../../core/numeric/arrays.ts";
import type { Settings } from "../../../core/settings.ts";
import type { Dataset } from "../../../core/table/dataset.ts";

export interface SelectionSettings extends Settings {
  keep: string[];
  minColumns: number;
  maxColumns: number;
}

export type SelectionContext = MethodContext<SelectionSettings>;

export const STATUS = { rejected: 0, tentative: 1, confirmed: 2 };
/** The chance that any column of a table is confirmed though it says nothing of the target. */
export const ERROR_RATE = 0.05;

export interface Evidence {
  /** The features, the last to be eliminated first. */
  order: Int32Array;
  /** One of `STATUS` for each feature. */
  statuses: Uint8Array;
}

export interface Selection {
  /** 1 for each feature that is kept. */
  features: Uint8Array;
  evidence?: Evidence;
  /** The search's own score for each number of columns that it weighed. */
  scoreBySize?: { size: number; score: number }[];
  /** The score on rows that the method itself held back. */
  testScore?: number;
}

/** Only a limit that the user gave counts. The default is the table's width, which an earlier step may have increased. */
export function columnLimit({ asked, maxColumns }: SelectionSettings): number {
  return asked.step.maxColumns === undefined ? Infinity : maxColumns;
}

export function requiredFeatures({ dataset, settings }: SelectionContext): number[] {
  const keep = new Set(settings.keep);
  return dataset.features.flatMap(({ name }, feature) => (keep.has(name) ? feature : []));
}

/**
 * Makes a mask obey the user's limits, in place: the required features go in, and then the ones with
 * the least merit go out, or those with the most come in, until the count is allowed.
 */
export function maskRepairer(
  context: SelectionContext,
): (mask: Uint8Array, merit: ArrayLike<number>) => Uint8Array {
  const required = requiredFeatures(context);
  const [minColumns, maxColumns] = [context.settings.minColumns, columnLimit(context.settings)];
  return (mask, merit) => {
    for (let at = 0; at < required.length; at++) mask[required[at]] = 1;
    let count = 0;
    for (let feature = 0; feature < mask.length; feature++) count += mask[feature];
    if (count >= minColumns && count <= maxColumns) return mask;
    const wanted = count < minColumns ? 1 : 0;
    const order = (wanted ? argsortDown : argsort)(Float64Array.from(mask, (_, feature) => merit[feature]));
    for (const feature of order) {
      if (count >= minColumns && count <= maxColumns) break;
      if (mask[feature] === wanted || required.includes(feature)) continue;
      mask[feature] = wanted;
      count += wanted ? 1 : -1;
    }
    return mask;
  };
}

/** The `size` features with the most merit, within the user's limits. */
export function bestFeatures(context: SelectionContext, merit: ArrayLike<number>, size: number): Uint8Array {
  const mask = new Uint8Array(merit.length);
  const first = [...requiredFeatures(context), ...argsortDown(merit)];
  for (const feature of [...new Set(first)].slice(0, size)) mask[feature] = 1;
  return maskRepairer(context)(mask, merit);
}

export function narrowed(dataset: Dataset, kept: Uint8Array): Dataset {
  return { ...dataset, features: dataset.features.filter((_, feature) => kept[feature]) };
}

export function countKept({ features }: { features?: Uint8Array }): number {
  return sum(features ?? []);
}
