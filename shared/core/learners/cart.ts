// CART: Breiman, Friedman, Olshen and Stone, Classification and Regression Trees (1984).

import { range } from "../numeric/arrays.ts";
import type { Parameter } from "../parameters.ts";
import type { Keeping, Learner } from "./learner.ts";
import { wholeFold } from "./learner.ts";
import { TreeWriter } from "./trees/kept-trees.ts";
import { Nodes } from "./trees/nodes.ts";
import { rankFold } from "./trees/ranks.ts";
import { TreeGrower } from "./trees/tree.ts";
import type { VotingTrees } from "./trees/voting.ts";
import { keepSplit, voting } from "./trees/voting.ts";

/** On a fold of more cells than this, remembering nodes pays from the first fit. */
const MOST_SMALL_CELLS = 1 << 16;
const FITS_BEFORE_REMEMBERING = 200;

export const MAX_DEPTH: Parameter<number> = {
  help: "Most splits from the root to a leaf; 0 is no limit",
  default: 0,
  min: 0,
  integer: true,
};

const keep: Keeping<{ maxDepth: number }, VotingTrees> = {
  fit(rows, { parameters: { maxDepth } }) {
    const ranked = rankFold(wholeFold(rows)[0]);
    const { columns, rows: listedRows } = rows.train;
    const nodes = new Nodes(ranked, { nodes: 1, listedRows });
    const writer = new TreeWriter(ranked.origins);
    nodes.splitter.columns.set(range(columns));
    const waiting = [{ ...nodes.createRoot(rows.weights), kept: writer.addRoot() }];
    for (let node = waiting.pop(); node; node = waiting.pop()) {
      const column = nodes.bestColumn(node, columns, maxDepth || Infinity);
      if (column < 0) nodes.vote(node, ({ kept }, label, vote) => writer.addToLeaf(kept, label, vote));
      else {
        const children = nodes.split(node, column);
        keepSplit(writer, node, children, nodes.latest);
        waiting.push(...children);
      }
    }
    return { classCount: rows.classCount, trees: writer.finish() };
  },
  ...voting,
};

/** Gini or squared error, grown until its leaves are pure. Of equal splits, the first column's wins. */
export const cart: Learner<{ maxDepth: number }> = {
  problems: ["classification", "regression"],
  splits: true,
  parameters: {
    maxDepth: MAX_DEPTH,
  },
  keep,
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
