import type { Settings } from "../../core/settings.ts";
import type { Dataset } from "../../core/table/dataset.ts";

/** The first paper's method and settings, which are the same for its three tasks. */
export function firstPaper(dataset: Dataset): Partial<Settings> {
  const model = dataset.target.problem === "classification" ? "gnb" : "linear";
  return { method: "paper", model, metric: paperMetric(dataset), ...PAPER_BUDGET };
}

export function paperMetric({ target }: Dataset): string {
  return target.problem === "classification" ? "f1" : "mse";
}

export const PAPER_BUDGET = { optimizer: "ga", folds: 2, runs: 10, population: 10, evaluations: 1000 };
