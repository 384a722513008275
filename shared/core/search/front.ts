import { argmin } from "../numeric/arrays.ts";
import type { ScoredBatch } from "../optimizers/optimizer.ts";
import { crowdingDistances, sortIntoFronts, type Tradeoff } from "../optimizers/pareto.ts";

export interface FrontPoint<Genome> extends Tradeoff {
  genome: Genome;
}

/** Each point holds a genome, so this bounds a checkpoint's size. */
export const MOST_FRONT_POINTS = 32;

/** The front after one more batch. Past the bound, its most crowded points go; its two ends never do. */
export function extendFront<Genome>(
  front: FrontPoint<Genome>[],
  { genomes, losses, sizes }: Required<ScoredBatch<Genome>>,
): FrontPoint<Genome>[] {
  const points = genomes.map((genome, index) => ({ genome, loss: losses[index], size: sizes[index] }));
  const [extended] = sortIntoFronts([...front, ...points]);
  while (extended.length > MOST_FRONT_POINTS) extended.splice(argmin(crowdingDistances(extended)), 1);
  return extended;
}
