import type { Policy } from "../../../core/policy/policy.ts";

export interface Weighting {
  /** One for each row of the table. They multiply the user's own weights. */
  weights: Float64Array;
  /** The settings of the rule that was chosen, where there was one. */
  policy?: Policy;
}
