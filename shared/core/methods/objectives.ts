import type { Choice } from "./choice.ts";

export interface ScoredChoice {
  /** In the metric's own units. */
  score: number;
  choice: Choice;
  /** The number of training rows that the choice was made from. */
  rows: number;
}

/** Turns a candidate's score and what it keeps into its loss; lower is better. */
export type NamedObjective = (candidate: ScoredChoice) => number;

/** Filled by plug-ins. With none named, a search's loss is its metric alone. */
export const objectives: Record<string, NamedObjective> = {};
