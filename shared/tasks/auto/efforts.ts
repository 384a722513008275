import type { ParameterValues } from "../../core/parameters.ts";
import type { Role } from "./search/settings.ts";

interface Effort {
  /** The folds of each trial, and the most rows that they are made from. */
  folds: number;
  trialRows: number;
  /** How many seeds `construct` runs from: on most tables, and on short ones. */
  seeds: number;
  shortTableSeeds: number;
  /** The most columns that those seeds may add together. */
  mostNew: number;
  /** On a long table, leave out the steps that seldom help there. */
  skipsOnLongTables: boolean;
  /** The steps that are tried, each with the options that replace its task's defaults. */
  steps: Partial<Record<Role, ParameterValues>>;
}

/** For one seed. On its own, `construct` gives a linear model more, but here that model is preferred for being simple. */
export const MOST_NEW_COLUMNS = 30;
const AT_DEFAULTS = { construct: {}, select: {}, sample: {}, pipeline: {}, weight: {} };

export const EFFORTS: Record<string, Effort> = {
  quick: {
    folds: 3,
    trialRows: 3000,
    seeds: 1,
    shortTableSeeds: 1,
    mostNew: MOST_NEW_COLUMNS,
    skipsOnLongTables: true,
    steps: { construct: { rounds: 0, searchRows: 4000 } },
  },
  normal: {
    folds: 3,
    trialRows: 20_000,
    seeds: 2,
    shortTableSeeds: 3,
    mostNew: MOST_NEW_COLUMNS,
    skipsOnLongTables: true,
    steps: { ...AT_DEFAULTS, tuning: { evaluations: 8, folds: 3 }, averaging: { members: 5 } },
  },
  thorough: {
    folds: 5,
    trialRows: 50_000,
    seeds: 6,
    shortTableSeeds: 8,
    mostNew: 2 * MOST_NEW_COLUMNS,
    skipsOnLongTables: false,
    steps: {
      ...AT_DEFAULTS,
      construct: { runs: 12 },
      tuning: { evaluations: 24 },
      averaging: { members: 10 },
    },
  },
};
