// The package ships no typings.
declare module "ml-cart" {
  import type { Matrix } from "ml-matrix";

  class Tree<Leaf> {
    constructor(options: { gainThreshold: number; minNumSamples: number; maxDepth: number });
    root: {
      train(rows: Matrix, targets: number[], depth: number, parentGain: number): void;
      classify(row: number[]): Leaf;
    };
    train(rows: number[][], targets: number[]): void;
    predict(rows: number[][]): number[];
  }

  export class DecisionTreeClassifier extends Tree<Matrix> {}
  export class DecisionTreeRegression extends Tree<number> {}
}
