import type { MethodContext } from "../methods/method.ts";
import { argsort, gather, mean } from "../numeric/arrays.ts";
import { pow } from "../numeric/portable-math.ts";
import { positionsByClass } from "../table/dataset.ts";
import type { Effort } from "./label-quality.ts";
import { marginsOf } from "./label-quality.ts";

/** A rule for sampling or weighting any table. All zeros changes nothing. */
export type Policy = {
  /** A class grows by (largest class / its size) to this power. */
  balance: number;
  /** Rows dropped from a class, as a multiple of those that the ensemble got wrong, the most suspect first. */
  cleanCommon: number;
  cleanRare: number;
  /** Synthetic rows for every row, in all classes alike. */
  fill: number;
};

export const GREATEST: Policy = { balance: 1, cleanCommon: 3, cleanRare: 0.6, fill: 2 };
export const POLICY_GENES = Object.keys(GREATEST) as (keyof Policy)[];

/** A class always keeps this share of its rows. */
const LEAST_KEPT = 0.4;

export interface PolicyClass {
  /** Positions in `labelled`, the most suspect first. */
  members: Int32Array;
  /** How many of the first members the policy drops. */
  dropped(policy: Policy): number;
  growth(policy: Pick<Policy, "balance">): number;
}

export function policyOf(genome: ArrayLike<number>): Policy {
  return Object.fromEntries(
    POLICY_GENES.map((name, gene) => [name, genome[gene] * GREATEST[name]]),
  ) as Policy;
}

export function policyClasses(context: MethodContext, effort: Effort): PolicyClass[] {
  const margins = marginsOf(context, effort);
  const classes = positionsByClass(context.dataset);
  const sizes = classes.map(({ length }) => length);
  return classes.map((positions) => {
    const wrong = positions.filter((position) => margins[position] < 0).length;
    const rare = positions.length < mean(sizes);
    return {
      members: Int32Array.from(argsort(gather(margins, positions)), (at) => positions[at]),
      dropped: ({ cleanRare, cleanCommon }) =>
        Math.min(
          Math.round(wrong * (rare ? cleanRare : cleanCommon)),
          Math.floor((1 - LEAST_KEPT) * positions.length),
        ),
      growth: ({ balance }) => pow(Math.max(...sizes) / positions.length, balance),
    };
  });
}
