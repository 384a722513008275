import { learners } from "../../../core/learners/registry.ts";
import type { MethodContext } from "../../../core/methods/method.ts";
import type { SampledSettings } from "../../../core/programs/tree-search.ts";
import { loosely } from "../../../core/table/table.ts";
import type { Family } from "./sources.ts";

export interface ConstructSettings extends SampledSettings {
  /** Families that are switched off. */
  without: Family[];
  maxNew: number;
  rounds: number;
  maxNodes: number;
  /** Under `auto`: columns that the user wants kept, and that no new column may replace. */
  keep?: string[];
}

export type ConstructContext = MethodContext<ConstructSettings>;

/** Trees need other columns than a model that adds its columns up, or measures distances in them. */
export function suitsTrees({ model }: { model: string }): boolean {
  return Boolean(learners[model].splits);
}

export function mayReplace({ keep = [] }: ConstructSettings, column: string): boolean {
  return !keep.some((name) => loosely(name) === loosely(column));
}

export function allows({ without }: ConstructSettings, family: Family): boolean {
  return !without.includes(family);
}
