import { geneticAlgorithm } from "./ga.ts";
import type { Optimizer } from "./optimizer.ts";
import { randomSearch } from "./random.ts";

export const optimizers: Record<string, Optimizer> = {
  ga: geneticAlgorithm,
  random: randomSearch,
};
