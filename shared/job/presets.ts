import type { Settings } from "../core/settings.ts";
import type { Problem } from "../core/table/dataset.ts";

type Defaults = Omit<Settings, "task" | "target" | "problem" | "modelOptions" | "optimizerOptions">;

export function defaultsFor(problem: Problem): Defaults {
  const metric = problem === "classification" ? "f1" : "mse";
  return {
    model: "cart",
    metric,
    optimizer: "ga",
    folds: 2,
    runs: 10,
    population: 10,
    evaluations: 1000,
    seed: 0,
  };
}

/** A preset is only a bundle of option values. */
export const PRESETS: Record<string, (problem: Problem) => Partial<Defaults>> = {
  paper: (problem) => ({
    model: problem === "classification" ? "gnb" : "linear",
    optimizer: "ga",
    folds: 2,
    runs: 10,
    population: 10,
    evaluations: 1000,
  }),
};
