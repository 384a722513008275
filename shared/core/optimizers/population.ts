// Ways to choose parents and survivors. A newcomer wins a tie, so that a population can cross a plateau.
import { argsort } from "../numeric/arrays.ts";
import { type Random, randomIndex } from "../numeric/random.ts";
import type { OptimizerContext, Renewal, ScoredBatch } from "./optimizer.ts";

/** Empty until the first batch has been told. */
export interface Population<Genome = Float32Array> {
  genomes: Genome[];
  losses: number[];
}

export function emptyPopulation<Genome = Float32Array>(): Population<Genome> {
  return { genomes: [], losses: [] };
}

export function renewMembers<Genome>({ genomes, losses }: Population<Genome>, renew: Renewal<Genome>): void {
  for (let member = 0; member < genomes.length; member++)
    losses[member] = renew(genomes[member], losses[member]);
}

/** Puts a candidate in a member's place, unless the member is better. */
export function challenge<Genome>(
  population: Population<Genome>,
  member: number,
  genome: Genome,
  loss: number,
): void {
  if (member < population.losses.length && population.losses[member] < loss) return;
  population.genomes[member] = genome;
  population.losses[member] = loss;
}

/** Each candidate challenges the member at its own position. */
export function challengeEach<Genome>(population: Population<Genome>, batch: ScoredBatch<Genome>): void {
  for (let member = 0; member < batch.genomes.length; member++) {
    challenge(population, member, batch.genomes[member], batch.losses[member]);
  }
}

/** Ranks the batch with the first `rivals` members, and keeps the best `count`, best first. */
export function keepBest<Genome>(
  population: Population<Genome>,
  batch: ScoredBatch<Genome>,
  { rivals, count }: { rivals: number; count: number },
): void {
  const genomes = [...batch.genomes, ...population.genomes.slice(0, rivals)];
  const losses = [...batch.losses, ...population.losses.slice(0, rivals)];
  const survivors = argsort(losses).slice(0, count);
  population.genomes = survivors.map((position) => genomes[position]);
  population.losses = survivors.map((position) => losses[position]);
}

/** The winner's position among `count` members that are ranked best first. */
export function winTournament(count: number, entrants: number, random: Random): number {
  let best = count;
  for (let entrant = 0; entrant < entrants; entrant++) best = Math.min(best, randomIndex(random, count));
  return best;
}

/** Different members, none of them `self`. Where there are too few, fresh samples make up the number. */
export function drawOthers<Genome>(
  genomes: Genome[],
  self: number,
  count: number,
  { space, random }: OptimizerContext<Genome, unknown>,
): Genome[] {
  const taken = [self];
  const others: Genome[] = [];
  while (others.length < count && taken.length < genomes.length) {
    const member = randomIndex(random, genomes.length);
    if (taken.includes(member)) continue;
    taken.push(member);
    others.push(genomes[member]);
  }
  while (others.length < count) others.push(space.sample(random));
  return others;
}
