// CART: Breiman, Friedman, Olshen and Stone, Classification and Regression Trees (1984).
import type { Parameter } from "../parameters.ts";
import type { Learner } from "./learner.ts";
import { rankFold } from "./trees/ranks.ts";
import { TreeGrower } from "./trees/tree.ts";

export const MAX_DEPTH: Parameter<number> = {
  help: "Most splits from the root to a leaf; 0 is no limit",
  default: 0,
  min: 0,
  integer: true,
};

/** Gini or squared error, grown until its leaves are pure. Of equal splits, the first column's wins. */
export const cart: Learner<{ maxDepth: number }> = {
  problems: ["classification", "regression"],
  parameters: {
    maxDepth: MAX_DEPTH,
  },
  prepare(fold, { parameters, probabilities }) {
    const grower = new TreeGrower(rankFold(fold), {
      maxDepth: parameters.maxDepth || Infinity,
      probabilities,
    });
    return (training) => grower.grow(training);
  },
};
