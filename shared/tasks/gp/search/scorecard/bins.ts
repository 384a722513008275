// Each column as a few bins.
import { range } from "../../../../core/numeric/arrays.ts";
import { pow } from "../../../../core/numeric/portable-math.ts";
import { EXACT_FLOAT_DIGITS, rounded, type Tree } from "../../../../core/programs/tree.ts";
import type { GpContext } from "../context.ts";

const [LEAST_BINS, MOST_BINS] = [6, 10];
/** A cut may move past this share of the rows to reach a rounder number. */
const LEEWAY = 0.02;

export interface BinnedColumn {
  name: string;
  /** A number's bins are in order, and each test holds from its bin on. A category's holds for its bin alone. */
  isOrdered: boolean;
  /** One for each bin but the first, which has the other rows. */
  tests: Tree[];
  /** The bin of each training row. */
  bins: Int32Array;
}

function cutsOf(values: Float64Array): number[] {
  const sorted = values.toSorted();
  const at = (share: number): number =>
    sorted[Math.floor(Math.max(0, Math.min(1, share)) * (sorted.length - 1))];
  const count = Math.max(LEAST_BINS, Math.min(MOST_BINS, Math.round(pow(sorted.length, 1 / 3) / 2)));
  const cuts = Array.from(range(count - 1), (place) => {
    const share = (place + 1) / count;
    const isNear = (cut: number): boolean =>
      Math.fround(cut) >= at(share - LEEWAY) && Math.fround(cut) <= at(share + LEEWAY);
    return Array.from(range(EXACT_FLOAT_DIGITS), (digits) => rounded(at(share), digits + 1)).find(
      isNear,
    ) as number;
  });
  // Where most rows have the greatest value, the cut goes just below it.
  const below = sorted.findLast((value) => value < at(1));
  const inside = cuts.map((cut) =>
    Math.fround(cut) < at(1) || below === undefined ? cut : rounded(below, EXACT_FLOAT_DIGITS),
  );
  const rowsUpTo = inside.map((cut) => sorted.findLastIndex((value) => value <= Math.fround(cut)) + 1);
  return inside.filter(
    (_, place) => rowsUpTo[place] > (rowsUpTo[place - 1] ?? 0) && rowsUpTo[place] < sorted.length,
  );
}

/** Text is left out, as a row can have many of its words. */
export function binnedColumns(gp: GpContext): BinnedColumn[] {
  const { features, labelled } = gp.context.dataset;
  const inputs = gp.inputs();
  return features.flatMap(({ name, type }) => {
    const own = [...inputs.keys()].filter((at) => inputs[at].column === name && !("word" in inputs[at]));
    const bins = new Int32Array(labelled.length);
    const isOrdered = type === "number";
    if (own.length === 0) return [];
    if (!isOrdered) {
      for (const [at, input] of own.entries())
        for (const [row, value] of gp.valuesOf(input, labelled).entries()) if (value > 0) bins[row] = at + 1;
      return { name, isOrdered, bins, tests: own.map((input) => ({ input })) };
    }
    const values = gp.valuesOf(own[0], labelled);
    const cuts = cutsOf(values);
    for (const cut of cuts.map(Math.fround))
      for (let row = 0; row < bins.length; row++) bins[row] += +(values[row] > cut);
    const tests = cuts.map((cut): Tree => ({ operator: "above", operands: [{ input: own[0] }, cut] }));
    return cuts.length > 0 ? { name, isOrdered, bins, tests } : [];
  });
}
