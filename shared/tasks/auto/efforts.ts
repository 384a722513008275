import type { ParameterValues } from "../../core/parameters.ts";
import type { Role } from "./search/settings.ts";

interface Effort {
  /** Of each trial. */
  folds: number;
  trialRows: number;
  /** Of `construct`, and the most columns that they give together. */
  seeds: number;
  onShortTables: number;
  mostNew: number;
  /** On a long table, steps that seldom pay there are left out. */
  skips: boolean;
  /** The steps that are tried, with what they get beyond their task's defaults. */
  steps: Partial<Record<Role, ParameterValues>>;
}

/** For one seed. `construct` alone gives a linear model more, but here that is preferred for being simple. */
export const MOST_NEW_COLUMNS = 30;
const AT_DEFAULTS = { construct: {}, select: {}, sample: {}, pipeline: {}, weight: {} };

export const EFFORTS: Record<string, Effort> = {
  quick: {
    folds: 3,
    trialRows: 3000,
    seeds: 1,
    onShortTables: 1,
    mostNew: MOST_NEW_COLUMNS,
    skips: true,
    steps: { construct: { rounds: 0, searchRows: 4000 } },
  },
  normal: {
    folds: 3,
    trialRows: 20_000,
    seeds: 2,
    onShortTables: 3,
    mostNew: MOST_NEW_COLUMNS,
    skips: true,
    steps: { ...AT_DEFAULTS, tuning: { evaluations: 8, folds: 3 }, averaging: { members: 5 } },
  },
  thorough: {
    folds: 5,
    trialRows: 50_000,
    seeds: 6,
    onShortTables: 8,
    mostNew: 2 * MOST_NEW_COLUMNS,
    skips: false,
    steps: {
      ...AT_DEFAULTS,
      construct: { runs: 12 },
      tuning: { evaluations: 24 },
      averaging: { members: 10 },
    },
  },
};
