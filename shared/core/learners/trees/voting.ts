import { predictFromVotes } from "../class-scores.ts";
import type { Predictor } from "../learner.ts";
import { createPredictions } from "../learner.ts";
import type { Cut, KeptTrees, TreeWriter } from "./kept-trees.ts";
import { leafAdder } from "./kept-trees.ts";
import type { TreeNode } from "./nodes.ts";

/** Trees whose leaves hold the classes' shares, or a mean. */
export interface VotingTrees {
  classCount: number;
  trees: KeptTrees;
}

export function votingPredictor({ classCount, trees }: VotingTrees): Predictor {
  const addLeaves = leafAdder(trees, Array(classCount || 1).fill(0));
  return (validation) => {
    const predictions = createPredictions({ validation, classCount }, true);
    const votes = addLeaves(validation);
    if (classCount > 0) predictFromVotes(votes, classCount, predictions);
    else
      for (let row = 0; row < votes.length; row++) predictions.values[row] = votes[row] / trees.roots.length;
    return predictions;
  };
}

export function keepSplit(writer: TreeWriter, node: TreeNode, [left, right]: TreeNode[], cut: Cut): void {
  left.kept = writer.split(node.kept, cut);
  right.kept = left.kept + 1;
}
