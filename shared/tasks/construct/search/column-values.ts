// The values of candidate columns on the working table, and how each column is rounded and clipped.

import { gather, thinned } from "../../../core/numeric/arrays.ts";
import { log } from "../../../core/numeric/portable-math.ts";
import { sortedDoubles } from "../../../core/numeric/radix-sort.ts";
import type { Tree } from "../../../core/programs/tree.ts";
import { isCall, rounded } from "../../../core/programs/tree.ts";
import type { Finish } from "./columns.ts";
import { finish, MOST_DECIMALS, treeComputer } from "./columns.ts";
import type { ConstructContext } from "./settings.ts";
import { suitsTrees } from "./settings.ts";
import type { Leaf } from "./working-table.ts";

/** Quantiles are taken from at most this many rows. */
const SAMPLED_ROWS = 2500;
/** A column keeps this many digits of its spread, which is all that 32-bit floats give. */
const DIGITS = 7;
/** The quantiles that a formula is clipped to, so that a linear model cannot extrapolate far. */
const CLIPPED_TO = [0.001, 0.999];

export function rawValuesOf(trees: Tree[], leaves: Leaf[]): Float64Array[] {
  const inputs = leaves.map(({ values }) => values);
  const compute = treeComputer(inputs.length);
  return trees.map((tree) => compute(tree, inputs));
}

function finishOf({ dataset, settings }: ConstructContext, tree: Tree, values: Float64Array): Finish {
  const sample = gather(values, thinned(dataset.labelled, SAMPLED_ROWS));
  const sorted = sortedDoubles(sample.filter((value) => !Number.isNaN(value)));
  const quantile = (share: number): number => sorted[Math.floor(share * (sorted.length - 1))] ?? 0;
  const spread = quantile(0.75) - quantile(0.25) || quantile(1) - quantile(0) || 1;
  const decimals = Math.min(MOST_DECIMALS, DIGITS - 1 - Math.floor(log(spread) / Math.LN10));
  const [least, most] = CLIPPED_TO.map(quantile);
  const isClipped = !suitsTrees(settings) && isCall(tree) && tree.operator !== "above" && least < most;
  return isClipped ? { decimals, range: [rounded(least), rounded(most)] } : { decimals };
}

export function finishesOf(context: ConstructContext, trees: Tree[], leaves: Leaf[]): Finish[] {
  return rawValuesOf(trees, leaves).map((values, at) => finishOf(context, trees[at], values));
}

/** As the model would get them: rounded and clipped. */
export function valuesOf(context: ConstructContext, trees: Tree[], leaves: Leaf[]): Float64Array[] {
  return rawValuesOf(trees, leaves).map((values, at) => finish(values, finishOf(context, trees[at], values)));
}
