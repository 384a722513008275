import type { Parameters } from "../../parameters.ts";

/** What a user can set in `boosting`. */
export type BoostingOptions = {
  rounds: number;
  learningRate: number;
  patience: number;
  stoppingFolds: number;
  refit: boolean;
  members: number;
  maxLeaves: number;
  maxDepth: number;
  minLeafRows: number;
  minChildWeight: number;
  lambda: number;
  alpha: number;
  gamma: number;
  rowShare: number;
  columnShare: number;
  bins: number;
  classWeights: string;
  positiveWeight: number;
  minGroupRows: number;
  levelSmoothing: number;
};

/** With those that only a library's own parameters reach. */
export type BoostingSettings = BoostingOptions & {
  /** `lossguide` splits the best leaf next, and `depthwise` the shallowest. */
  growth: string;
  maxStep: number;
  /** Rounds between draws of rows; 0 draws none. */
  roundsADraw: number;
  depthColumnShare: number;
  nodeColumnShare: number;
  minBinRows: number;
  /** A category with fewer levels than this sets one level against the rest. */
  oneHotLevels: number;
  mostSplitLevels: number;
  levelLambda: number;
  unbalanced: boolean;
  seed: number;
  /** XGBoost's cuts, softmax curvature and order of levels, in place of LightGBM's. */
  asXgboost: boolean;
};

/** LightGBM's limit. */
export const MOST_LEAVES = 131_072;

const share = (help: string, value: number) => ({ help, default: value, min: 1e-9, max: 1 });
const penalty = (help: string, value: number) => ({ help, default: value, min: 0 });
const whole = (help: string, value: number, min: number, max?: number) => ({
  help,
  default: value,
  min,
  max,
  integer: true,
});

export const OWN_PARAMETERS: Parameters<BoostingOptions> = {
  rounds: whole("Most trees for each output", 2000, 1, 100_000),
  learningRate: share("Share of each tree's step that is taken", 0.05),
  patience: whole("Stops after this many rounds with no gain on held-back rows; 0 never stops", 20, 0),
  stoppingFolds: whole("How many fifths of the rows are held back in turn", 1, 1, 5),
  refit: { help: "Fits again on all the rows, once the number of rounds is known", default: true },
  members: whole("Models that are averaged, each with its own draws and size of tree", 1, 1, 100),
  maxLeaves: whole("Most leaves, grown best first; 0 is no limit", 31, 0, MOST_LEAVES),
  maxDepth: whole("Most splits from the root to a leaf; 0 is no limit", 0, 0),
  minLeafRows: whole("Fewest rows in a leaf", 20, 0),
  minChildWeight: penalty("Least sum of the loss's second derivative in a leaf", 1e-3),
  lambda: penalty("Strength of the L2 penalty on leaves", 0.1),
  alpha: penalty("Strength of the L1 penalty on leaves", 0),
  gamma: penalty("Least gain of a split", 0),
  rowShare: share("Share of the rows that each round draws", 1),
  columnShare: share("Share of the columns that each tree draws", 0.8),
  bins: whole("Most bins of a number", 255, 2, 65_535),
  classWeights: {
    help: "With balanced, every class weighs the same",
    default: "none",
    choices: ["none", "balanced"],
  },
  positiveWeight: { help: "Multiplies the weights of the second of two classes", default: 1, min: 1e-9 },
  minGroupRows: whole("Fewest rows on each side of a split of levels", 10, 0),
  levelSmoothing: penalty("Fewest rows of a level that is split off, and the prior that orders levels", 5),
};

/** Members differ in their trees' size, as multiples of `maxLeaves` in turn, so that their errors differ too. */
const LEAF_FACTORS = [1, 0.25, 1.5, 0.5, 1];

export function leavesOfMembers({ members, maxLeaves }: BoostingOptions): number[] {
  return Array.from({ length: members }, (_, member) => {
    const leaves = Math.round(maxLeaves * LEAF_FACTORS[member % LEAF_FACTORS.length]);
    return Math.min(MOST_LEAVES, Math.max(leaves, Math.min(maxLeaves, 2)));
  });
}

/** A tree of 31 leaves learns little more from more rows than this. */
const ROWS_A_ROUND = 200_000;

/** A small table needs small trees, and more rows held back to choose their number. A long one can take longer steps. */
export function defaultsFor(rows: number): Partial<BoostingOptions> {
  const root = Math.sqrt(rows);
  const within = (least: number, value: number, most: number): number =>
    Math.max(least, Math.min(Math.round(value), most));
  return {
    learningRate: within(5, Math.sqrt(root) / 2, 20) / 100,
    stoppingFolds: rows < 2000 ? 3 : 1,
    refit: rows <= ROWS_A_ROUND,
    rowShare: within(10, (100 * ROWS_A_ROUND) / rows, 100) / 100,
    maxLeaves: within(4, root / 3, 31),
    minLeafRows: within(1, root / 4, 20),
    minGroupRows: within(1, root / 4, 10),
    levelSmoothing: within(1, root / 8, 5),
  };
}

const HURRIED_BINS = 63;

/** One member's one pass of longer steps, on fewer bins, ranks candidates much as the whole procedure does. */
export function hurried(options: BoostingOptions, pace: number): BoostingOptions {
  const { patience, rounds, learningRate } = options;
  if (patience === 0) return { ...options, members: 1 };
  return {
    ...options,
    refit: false,
    members: 1,
    bins: Math.min(options.bins, HURRIED_BINS),
    learningRate: Math.max(learningRate, Math.min(0.3, pace * learningRate)),
    rounds: Math.ceil(rounds / pace),
    patience: Math.ceil(patience / pace),
  };
}

/** LightGBM's defaults. */
export const HIDDEN_PARAMETERS: Parameters<Omit<BoostingSettings, keyof BoostingOptions>> = {
  growth: { help: "Which leaf is split next", default: "lossguide", choices: ["depthwise", "lossguide"] },
  maxStep: penalty("Greatest step of a leaf; 0 is no limit", 0),
  roundsADraw: whole("Rounds between draws of rows; 0 draws none", 1, 0),
  depthColumnShare: share("Share of a tree's columns that each depth draws", 1),
  nodeColumnShare: share("Share of the columns that each node draws", 1),
  minBinRows: whole("Fewest rows in a bin", 3, 1),
  oneHotLevels: whole("A category with fewer levels sets one against the rest", 4, 1),
  mostSplitLevels: whole("Most levels that a split sets against the rest", 32, 1),
  levelLambda: penalty("Further L2 penalty on a split of levels", 10),
  unbalanced: { help: "Weighs the rarer of two classes up to the other", default: false },
  seed: whole("Changes the random draws", 0, -0x80000000),
  asXgboost: { help: "Follows XGBoost where it differs from LightGBM", default: false },
};
