import { sum } from "../numeric/arrays.ts";
import { borrowWorkspace, createWorkspace } from "../numeric/workspace.ts";
import type { Parameters, ParameterValue, ParameterValues } from "../parameters.ts";
import type { Problem } from "../table/dataset.ts";
import type { Matrix } from "../table/matrix.ts";
import { createMatrix } from "../table/matrix.ts";

/** What stays fixed while a search refits one learner. The validation rows' answers are kept from it. */
export interface Fold {
  train: Matrix;
  /** A number, or a class's position, for each training row. */
  targets: Float64Array;
  /** 0 for regression. A class may have no training rows. */
  classCount: number;
  validation: Matrix;
  /** For a native learner: each column's number of codes, or 0 for a number. Code 0 is for unknown levels. */
  levelCounts?: Int32Array;
  /** For a learner that holds training rows back: each one's group, which must stay whole, or its time. */
  groups?: Float64Array;
  times?: Float64Array;
  /** It will be fitted once, straight away, so nothing is worth keeping for a refit. */
  once?: boolean;
}

/** The part of a fold to train on. It is valid only during the call that receives it. */
export interface Training {
  /** 1 for each column to use, else 0. At least one is used. */
  mask: Uint8Array;
  /** One for each training row: none negative, and some positive. Absent means all 1. */
  weights?: Float64Array;
  /** The weights are whole numbers that count copies of each row. */
  repeated?: boolean;
}

/** For the validation rows. Valid only until the next fit. */
export interface Predictions {
  /** A number, or a class's position, for each row. */
  values: Float64Array;
  /** A class after a class, each with a value for every row. Empty unless asked for. */
  probabilities: Float64Array;
}

/** Fits and predicts. The outcome depends on its argument alone, whatever was fitted before. */
export type Refit = (training: Training) => Predictions;

export interface LearnerContext<Values = ParameterValues> {
  parameters: Values;
  probabilities: boolean;
  /** Names the learner's random stream, which must start afresh at every fit. */
  seed: string;
}

/** The rows that a model is fitted on for keeping. It uses all their columns. */
export interface TrainingSet extends Omit<Fold, "validation" | "once"> {
  /** As in `Training`. */
  weights?: Float64Array;
}

/** Classes come with probabilities. A row's result never depends on the other rows. */
export type Predictor = (rows: Matrix) => Predictions;

/** One score of a linear model: the prediction, or the log-odds of the class `label`. */
export interface LinearScore {
  label?: number;
  intercept: number;
  slopes: Float64Array;
}

/** Rows, each with a partner whose values it takes in one feature at a time. */
export interface Shuffle {
  rows: Matrix;
  partners: Matrix;
  /** For each column. */
  featureOf: Int32Array;
}

/** How a learner is fitted once and kept. A `Model` is plain data: objects, arrays and typed arrays. */
export interface Keeping<Values = ParameterValues, Model = unknown> {
  fit(rows: TrainingSet, context: LearnerContext<Values>): Model;
  predictor(model: Model): Predictor;
  /** A quick way to the predictions with one feature shuffled. It gives none for a feature that the model ignores. */
  shuffled?(model: Model, shuffle: Shuffle): (feature: number) => Predictions | undefined;
  /** The model holds the training rows, so whoever gets it gets them. */
  holdsRows?: boolean;
  coefficients?(model: Model): LinearScore[];
}

export interface Learner<Values = ParameterValues> {
  problems: readonly Problem[];
  /** It cannot take row weights, though it can take whole numbers of copies. */
  ignoresWeights?: boolean;
  /** Its columns are first scaled to the training rows' mean 0 and spread 1, except inside a searched pipeline. */
  wantsStandardised?: boolean;
  /** It cuts columns into ranges, so no rising function of a column helps it. */
  splits?: boolean;
  /** Its probabilities are good enough for log-loss to rank its fits. */
  calibrated?: boolean;
  /** A refit is about one pass over the cells. */
  closedForm?: boolean;
  /** It takes blanks as NaN, and a category as one column of codes. */
  native?: boolean;
  parameters: Parameters<Values>;
  /** Defaults that suit a table of so many rows, in place of the parameters' own. */
  defaultsFor?(rows: number): Partial<Values>;
  /** Settings near these that fit faster, with steps `pace` times as long, for a search to rank its candidates with. */
  hurried?(values: Values, pace: number): Values;
  /** Settings that are accepted and change nothing, each with the values that it may have; none means any. */
  inertSettings?: Record<string, ParameterValue[]>;
  /** Does, once, all the work that fits on this fold can share. */
  prepare(fold: Fold, context: LearnerContext<Values>): Refit;
  /** Without it, the model is the training rows, and is fitted again for each batch of new rows. */
  keep?: Keeping<Values>;
}

/** A fold with no validation rows, and its one training, for a learner that fits a model to keep. */
export function wholeFold({ weights, ...rows }: TrainingSet): [Fold, Training] {
  const { columns } = rows.train;
  const fold = { ...rows, validation: createMatrix(0, columns), once: true };
  return [fold, { mask: new Uint8Array(columns).fill(1), weights }];
}

export function workspaceFor({ once }: Fold): typeof createWorkspace {
  return once ? borrowWorkspace : createWorkspace;
}

export function createPredictions(
  { validation, classCount }: Pick<Fold, "validation" | "classCount">,
  probabilities: boolean,
): Predictions {
  return {
    values: new Float64Array(validation.rows),
    probabilities: new Float64Array(probabilities ? validation.rows * classCount : 0),
  };
}

/** Lists the rows that carry weight, in an array with room for every row, and returns their count. */
export function listCarrying(weights: Float64Array | undefined, rows: Int32Array): number {
  let count = 0;
  for (let row = 0; row < rows.length; row++) {
    rows[count] = row;
    count += weights ? +(weights[row] > 0) : 1;
  }
  return count;
}

/** The rows that carry weight, each as often as it is copied. */
export function listCopies({ weights, repeated }: Training, rows: number): Int32Array {
  const listed = new Int32Array(weights && repeated ? sum(weights) : rows);
  if (!weights || !repeated) return listed.subarray(0, listCarrying(weights, listed));
  for (let row = 0, at = 0; row < rows; row++) {
    for (let copy = 0; copy < weights[row]; copy++) listed[at++] = row;
  }
  return listed;
}
