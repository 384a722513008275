import type { MethodContext } from "../../../core/methods/method.ts";
import type { Settings } from "../../../core/settings.ts";
import type { Dataset } from "../../../core/table/dataset.ts";

/**
 * What a step is for. Most roles are tasks. `tuning` is a pipeline search of the model's settings alone, and
 * `averaging` needs no search.
 */
export type Role = ReturnType<typeof rolesInOrder>[number];

/** `maxColumns` limits the table's own columns, so with it `select` comes first, and `construct` uses what stays. */
export function rolesInOrder({ maxColumns }: { maxColumns?: number }) {
  const ofColumns =
    maxColumns === undefined ? (["construct", "select"] as const) : (["select", "construct"] as const);
  return [...ofColumns, "sample", "tuning", "pipeline", "averaging", "weight"] as const;
}

export interface PlannedStep {
  role: Role;
  /** The settings of its search, if it has one. */
  settings?: Settings;
  /** For a step with no search: the model's options that it proposes. */
  modelOptions?: Settings["modelOptions"];
  /** For `construct`: searches from so many seeds, whose columns are pooled up to `most`. */
  pooling?: { seeds: number; most: number };
  /** It meets a limit of the user's, so it stays even if it does not help. */
  required?: boolean;
}

/** One model, and the steps that could help it, in order. */
export interface PlannedChain extends Pick<Settings, "model" | "modelOptions"> {
  steps: PlannedStep[];
}

export interface AutoSettings extends Settings {
  effort: string;
  /** A longer table is sampled for the trials. */
  trialRows: number;
  keep?: string[];
  maxColumns?: number;
  /** The first is for the job's own model. Any other is for a simpler one. */
  chains: PlannedChain[];
}

export type AutoContext = MethodContext<AutoSettings>;

const MOST_SHORT_ROWS = 3000;

/** On a short table, a search is cheap and much a matter of luck, and the trial of what it found is optimistic. */
export function isShort({ labelled }: Dataset): boolean {
  return labelled.length <= MOST_SHORT_ROWS;
}
