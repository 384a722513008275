// CART: Breiman, Friedman, Olshen and Stone, Classification and Regression Trees (1984).
import type { Parameter } from "../parameters.ts";
import type { Learner } from "./learner.ts";
import { rankFold } from "./trees/ranks.ts";
import { TreeGrower } from "./trees/tree.ts";

const MOST_SMALL_CELLS = 1 << 16;
const FITS_BEFORE_REMEMBERING = 200;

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
    const ranked = rankFold(fold);
    const settings = { maxDepth: parameters.maxDepth || Infinity, probabilities };
    if (!fold.once && fold.train.values.length > MOST_SMALL_CELLS) {
      const grower = new TreeGrower(ranked, { ...settings, remembers: true });
      return grower.grow.bind(grower);
    }
    // Room to remember costs more than a small tree, so it waits for a search that is long enough.
    let grower = new TreeGrower(ranked, { ...settings, remembers: false });
    let plainFits = 0;
    return (training) => {
      if (!training.weights && ++plainFits === FITS_BEFORE_REMEMBERING)
        grower = new TreeGrower(ranked, { ...settings, remembers: true });
      return grower.grow(training);
    };
  },
};
