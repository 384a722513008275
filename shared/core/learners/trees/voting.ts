import { predictFromVotes } from "../class-scores.ts";
import { createPredictions } from "../learner.ts";
import type { Cut, KeptTrees, TreeWriter } from "./kept-trees.ts";
import type { TreeNode } from "./nodes.ts";
import { treePredicting } from "./tree-predictions.ts";

/** Trees whose leaves hold the classes' shares, or a mean. */
export interface VotingTrees {
  classCount: number;
  trees: KeptTrees;
}

export const voting = treePredicting<VotingTrees>(
  ({ classCount }) => Array(classCount || 1).fill(0),
  ({ classCount, trees }, votes, validation) => {
    const predictions = createPredictions({ validation, classCount }, true);
    if (classCount > 0) predictFromVotes(votes, classCount, predictions);
    else
      for (let row = 0; row < votes.length; row++) predictions.values[row] = votes[row] / trees.roots.length;
    return predictions;
  },
);

export function keepSplit(writer: TreeWriter, node: TreeNode, [left, right]: TreeNode[], cut: Cut): void {
  left.kept = writer.split(node.kept, cut);
  right.kept = left.kept + 1;
}
