import { range } from "../../numeric/arrays.ts";
import { randomStream, shuffle } from "../../numeric/random.ts";
import type { Fold } from "../learner.ts";

export const FIFTHS = 5;

/**
 * Deals rows into the fifths that early stopping holds back, with each class spread evenly and each group kept
 * whole. In time, only the latest fifth, number 0, may be held back. A row that is never held back gets -1.
 */
export function fifthsDealer(
  { targets, classCount, groups, times }: Fold,
  seed: string,
): (weights: Float64Array) => Int8Array {
  const order = shuffle(range(targets.length), randomStream(seed, "fifths"));
  if (times) {
    const from = times.toSorted()[Math.floor(times.length * (1 - 1 / FIFTHS))];
    const fifths = Int8Array.from(times, (time) => (time >= from ? 0 : -1));
    return () => fifths;
  }
  return (weights) => {
    const fifths = new Int8Array(order.length).fill(-1);
    const dealt = new Int32Array(Math.max(1, classCount));
    const ofGroups = new Map<number, number>();
    for (const row of order) {
      if (weights[row] === 0) continue;
      // A class's first rows go to the last fifths, which are the least often held back.
      fifths[row] =
        (groups && ofGroups.get(groups[row])) ??
        FIFTHS - 1 - (dealt[classCount > 0 ? targets[row] : 0]++ % FIFTHS);
      if (groups) ofGroups.set(groups[row], fifths[row]);
    }
    return fifths;
  };
}
