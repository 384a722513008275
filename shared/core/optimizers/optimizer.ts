import type { Random } from "../numeric/random.ts";
import type { Parameters, ParameterValues } from "../parameters.ts";

export type Crossover<Genome> = SearchSpace<Genome>["crossover"];

/** Genomes of one kind, and the ways to vary them. Genomes are plain data, and never changed once made. */
export interface SearchSpace<Genome> {
  /** Every optimizer starts from these draws, so a space can make its starts sparse or seeded. */
  sample(random: Random): Genome;
  crossover(first: Genome, second: Genome, random: Random): Genome;
  /** Changes each gene with probability `rate`. */
  mutate(genome: Genome, rate: number, random: Random): Genome;
  /** The number of genes. */
  size: number;
  /** Genomes are Float32Arrays, and any genes in [0, 1] make a valid one. */
  realGenes?: boolean;
  /** Crossovers that a user may name in place of the space's own. */
  crossovers?: Record<string, Crossover<Genome>>;
}

export interface OptimizerContext<Genome, Values = ParameterValues> {
  space: SearchSpace<Genome>;
  population: number;
  parameters: Values;
  random: Random;
}

export interface ScoredBatch<Genome> {
  genomes: Genome[];
  /** Lower is better. A failed candidate has Infinity, never NaN. */
  losses: Float64Array;
  /** How much each genome keeps. Given to an optimizer that minimises size, where the task measures it. */
  sizes?: Float64Array;
}

/** Given a genome and the loss that is remembered for it, returns the loss to remember from now on. */
export type Renewal<Genome> = (genome: Genome, loss: number) => number;

/**
 * Calls alternate: `ask`, then `tell` with the batch that it returned. The first `ask` gives the initial
 * population. All memory lives in `State`, plain data that `ask` and `tell` may change in place.
 */
export interface Optimizer<Genome = unknown, State = unknown, Values = ParameterValues> {
  parameters: Parameters<Values>;
  /** It does arithmetic on genes, so it works only in a space with `realGenes`. */
  needsRealGenes?: boolean;
  /** It is told sizes beside losses, and its search keeps the front of the two. */
  minimisesSize?: boolean;
  start(context: OptimizerContext<Genome, Values>): State;
  ask(state: State, context: OptimizerContext<Genome, Values>): Genome[];
  tell(state: State, batch: ScoredBatch<Genome>, context: OptimizerContext<Genome, Values>): void;
  /**
   * Called between `ask` and `tell`, where the rows that candidates are scored on have changed. It passes
   * every remembered loss that will be compared with a later one through `renew`, in a fixed order.
   */
  renewLosses?(state: State, renew: Renewal<Genome>, context: OptimizerContext<Genome, Values>): void;
}

export function samplePopulation<Genome>({
  space,
  population,
  random,
}: OptimizerContext<Genome, unknown>): Genome[] {
  const genomes: Genome[] = [];
  while (genomes.length < population) genomes.push(space.sample(random));
  return genomes;
}
