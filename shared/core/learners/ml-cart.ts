import { DecisionTreeClassifier, DecisionTreeRegression } from "ml-cart";
import { Matrix } from "ml-matrix";
import { MAX_DEPTH } from "./cart.ts";
import type { Learner } from "./learner.ts";
import { fromMlJs } from "./ml-js.ts";

/**
 * A node is not split if its error would equal its parent's, and the root's parent counts as 0, so a perfect
 * first split would be refused. One row is enough to make the root, which is then trained with no parent.
 */
class Regressor extends DecisionTreeRegression {
  override train(rows: number[][], targets: number[]): void {
    super.train(rows.slice(0, 1), targets.slice(0, 1));
    this.root.train(new Matrix(rows), targets, 0, Number.NaN);
  }
}

export const mlCart: Learner<{ maxDepth: number }> = fromMlJs({
  problems: ["classification", "regression"],
  parameters: { maxDepth: MAX_DEPTH },
  create({ maxDepth }: { maxDepth: number }, { classCount }) {
    // The package's own threshold overlooks a rare class, and one of 0 refuses a regressor's perfect split.
    const options = { gainThreshold: -1, minNumSamples: 1, maxDepth: maxDepth || Infinity };
    return classCount > 0 ? new DecisionTreeClassifier(options) : new Regressor(options);
  },
  probabilities: (tree, row) => (tree.root.classify(row) as Matrix).getRow(0),
});
