// What a search may choose from. The first value of each intake setting is the one that is forced.
import type { Grid, Slot } from "../../../core/optimizers/choice-space.ts";
import type { StepLetter } from "./prototypes.ts";

export interface Ranges {
  steps: Record<StepLetter, Slot>;
  /** By learner. */
  models: Record<string, Grid>;
}

const FLAG = [true, false];
const STRATEGIES = ["uniform", "quantile", "kmeans"];
const BIN_CODES = ["one-hot", "ordinal"];
const ALL_COLUMNS = 1e6;

const NORMALISE: Slot = [
  { operator: ["standard"], centre: FLAG, scale: FLAG },
  { operator: ["power"] },
  { operator: ["min-max"] },
  { operator: ["robust"], tail: [25, 10, 5], centre: FLAG, scale: FLAG },
];

const discretise = (bins: number[]): Slot => [
  { operator: ["bins"], bins, strategy: STRATEGIES, encode: BIN_CODES },
  { operator: ["threshold"], threshold: [0, 0.5, 2, 5] },
];

const features = (components: number[], columns: number[]): Slot => [
  { operator: ["pca"], components },
  { operator: ["best"], columns },
  { operator: ["pca+best"], components, columns },
];

// A search puts its own seed in place of these.
const rebalance = (smoteNeighbours: number[]): Slot => [
  { operator: ["near-miss"], neighbours: [1, 2, 3] },
  { operator: ["smote"], neighbours: smoteNeighbours, seed: [0] },
  { operator: ["condensed"], seed: [0] },
];

const decades = (first: number, last: number): number[] =>
  Array.from({ length: last - first + 1 }, (_, step) => Number(`1e${first + step}`));

const TREE: Grid = { maxDepth: [0, 1, 2, 3, 4, 5, 6, 8, 10, 12, 16] };
const KNN: Grid = { votes: ["uniform", "distance"], distance: ["euclidean", "manhattan"] };
const FOREST: Grid = { bootstrap: FLAG, criterion: ["gini", "entropy"] };

const [LEAVES, LEAF_ROWS, LAMBDAS, SHARES] = [
  [2, 4, 8, 16, 31, 63],
  [2, 5, 10, 20, 50],
  [0.1, 1, 10],
  [0.5, 0.8, 1],
];
const UNSTOPPED: Grid = {
  n_estimators: [25, 50, 100, 200],
  learning_rate: [0.03, 0.1, 0.3],
  reg_lambda: LAMBDAS,
};

const WIDE_MODELS: Record<string, Grid> = {
  cart: TREE,
  "ml-cart": TREE,
  gnb: { smoothing: decades(-12, 0) },
  logistic: { c: [0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100] },
  knn: { k: [1, 3, 5, 7, 9, 11, 15, 19, 25, 35, 51], ...KNN },
  forest: {
    maxDepth: [0, 3, 5, 8, 12],
    splitColumns: [0, 1, 2, 3, 6, ALL_COLUMNS],
    minSplitRows: [2, 5, 10, 20, 50],
    ...FOREST,
  },
  mlp: { units: [16, 32, 64, 100], alpha: decades(-5, 0), learningRate: [0.0003, 0.001, 0.003, 0.01] },
  boosting: {
    maxLeaves: LEAVES,
    minLeafRows: LEAF_ROWS,
    lambda: LAMBDAS,
    rowShare: SHARES,
    columnShare: SHARES,
  },
  xgboost: { ...UNSTOPPED, max_depth: [1, 2, 3, 4, 6, 8], min_child_weight: [1, 3, 10] },
  lightgbm: { ...UNSTOPPED, num_leaves: LEAVES, min_child_samples: LEAF_ROWS },
};

export const RANGES: Record<"paper" | "wide", Ranges> = {
  paper: {
    steps: {
      I: [
        { impute: ["most_frequent", "iterative"], fillsCategories: [true] },
        { impute: ["constant"], fillsCategories: [false] },
      ],
      E: [{ encode: ["one-hot", "ordinal"] }],
      N: NORMALISE,
      D: discretise([3, 5, 7]),
      F: features([1, 2, 3, 4], [1, 2, 3, 4]),
      R: rebalance([5, 6, 7]),
    },
    models: {
      ...WIDE_MODELS,
      knn: { k: Array.from({ length: 17 }, (_, step) => 3 + step), ...KNN },
      forest: {
        trees: [10, 25, 50, 75, 100],
        maxDepth: [1, 2, 3, 4, 0],
        splitColumns: [1, 2, 3, ALL_COLUMNS],
        minSplitRows: [2, 3, 5],
        maxLeaves: [2, 3, 5, 0],
        ...FOREST,
      },
    },
  },
  wide: {
    steps: {
      I: [
        {
          impute: ["mean", "median", "most_frequent", "constant", "iterative"],
          fillsCategories: [false, true],
        },
      ],
      E: [{ encode: ["pooled", "ordinal"] }],
      N: NORMALISE,
      D: discretise([2, 3, 5, 7, 10, 16]),
      F: features([1, 2, 3, 4, 6, 8, 12, 16, 24, 32], [1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 128]),
      R: rebalance([1, 3, 5, 7, 11]),
    },
    models: WIDE_MODELS,
  },
};
