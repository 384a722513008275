import { InputError } from "../errors.ts";
import { beeColony } from "./abc.ts";
import { batAlgorithm } from "./bat.ts";
import { competitiveSwarm } from "./cso.ts";
import { cuckooSearch } from "./cuckoo.ts";
import { differentialEvolution } from "./de.ts";
import { evolutionStrategy } from "./es.ts";
import { geneticAlgorithm } from "./ga.ts";
import { harmonySearch } from "./hs.ts";
import { nsga2 } from "./nsga2.ts";
import type { Optimizer, SearchSpace } from "./optimizer.ts";
import { particleSwarm } from "./pso.ts";
import { randomSearch } from "./random.ts";
import { parzenEstimator } from "./tpe.ts";

export const optimizers: Record<string, Optimizer> = {
  ga: geneticAlgorithm,
  de: differentialEvolution,
  es: evolutionStrategy,
  hs: harmonySearch,
  pso: particleSwarm,
  abc: beeColony,
  bat: batAlgorithm,
  cuckoo: cuckooSearch,
  nsga2,
  cso: competitiveSwarm,
  tpe: parzenEstimator,
  random: randomSearch,
};

/** Refuses an optimizer that cannot search a task's space, and names those that can. */
export function checkSuitsSpace(name: string, space: Pick<SearchSpace<unknown>, "realGenes">): void {
  if (space.realGenes || !optimizers[name].needsRealGenes) return;
  const others = Object.keys(optimizers).filter((other) => !optimizers[other].needsRealGenes);
  throw new InputError(
    `--optimizer ${name} needs genes that are real numbers, and this search has none. ` +
      `Choose one of ${others.join(", ")}.`,
  );
}
