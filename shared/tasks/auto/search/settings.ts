import type { MethodContext } from "../../../core/methods/method.ts";
import type { Settings } from "../../../core/settings.ts";

/** What a step is there for. Most are tasks. `tuning` is a pipeline search of the model's settings alone, and `averaging` needs no search. */
export type Role = ReturnType<typeof rolesInOrder>[number];

/** A limit is on the table's own columns, so new ones are then made from those that stay. */
export function rolesInOrder({ maxColumns }: { maxColumns?: number }) {
  const ofColumns =
    maxColumns === undefined ? (["construct", "select"] as const) : (["select", "construct"] as const);
  return [...ofColumns, "sample", "tuning", "pipeline", "averaging", "weight"] as const;
}

export interface PlannedStep {
  role: Role;
  /** Of its search, or else the model's settings that it proposes. */
  settings?: Settings;
  modelOptions?: Settings["modelOptions"];
  /** For `construct`: searches from so many seeds, whose columns are pooled up to `most`. */
  pooling?: { seeds: number; most: number };
  /** It meets a limit of the user's, so it stays even if it does not pay. */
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
  /** The first is for the job's own model. Any other is for a simpler one.  */
  chains: PlannedChain[];
}

export type AutoContext = MethodContext<AutoSettings>;
