import type { Settings } from "../../core/settings.ts";
import type { Dataset } from "../../core/table/dataset.ts";

/** The first paper's method and settings, which are the same for its three tasks. */
export function firstPaper({ target }: Dataset): Partial<Settings> {
  const model = target.problem === "classification" ? "gnb" : "linear";
  return { method: "paper", model, ...PAPER_BUDGET };
}

export const PAPER_BUDGET = { optimizer: "ga", folds: 2, runs: 10, population: 10, evaluations: 1000 };
