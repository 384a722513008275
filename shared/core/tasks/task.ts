import type { SearchSpace } from "../optimizers/optimizer.ts";
import type { Dataset } from "../table/dataset.ts";
import type { Split } from "../table/splits.ts";

/** A decoded genome: what to train on. Anything absent is left as it is. */
export interface Choice {
  /** 1 for each feature to keep, else 0. */
  features?: Uint8Array;
  /** One for each training row. */
  weights?: Float64Array;
  /** The weights count copies of each row. */
  repeated?: boolean;
}

export interface Encoding<Genome> {
  space: SearchSpace<Genome>;
  /** The choice is valid only until the next call. */
  decode(genome: Genome): Choice;
}

/** The winners of a fold's runs, best first. */
export interface FoldWinners {
  split: Split;
  choices: Choice[];
}

/** What a task makes of the whole table. */
export type Answer =
  | { task: "select"; features: Uint8Array; votes: Float64Array }
  | { task: "sample"; counts: Int32Array }
  | { task: "weight"; weights: Float64Array };

export interface Task<Genome = unknown> {
  encode(dataset: Dataset, split: Split): Encoding<Genome>;
  reduce(dataset: Dataset, folds: FoldWinners[]): Answer;
}

/** For each row of the table, the weight that it got in the best run of each fold that trained on it. */
export function weightsByRow({ target }: Dataset, folds: FoldWinners[]): number[][] {
  const byRow = Array.from(target.values, (): number[] => []);
  for (const { split, choices } of folds) {
    choices[0].weights?.forEach((weight, position) => {
      byRow[split.train[position]].push(weight);
    });
  }
  return byRow;
}
