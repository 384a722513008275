import type { SelectionContext } from "./selection.ts";
import { requiredFeatures } from "./selection.ts";

/** Ascending from the least that the user allows. Each is about `ratio` of the next. */
export function sizesUpTo(context: SelectionContext, most: number, ratio = 0.75): number[] {
  const least = Math.max(context.settings.minColumns, requiredFeatures(context).length);
  const sizes = [];
  for (let size = most; size > least; size = Math.min(size - 1, Math.round(ratio * size)))
    sizes.unshift(size);
  return [least, ...sizes];
}
