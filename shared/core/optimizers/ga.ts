// Genetic algorithm: Holland, Adaptation in Natural and Artificial Systems (1975).
import { argsort, gather } from "../numeric/arrays.ts";
import { type Random, randomIndex } from "../numeric/random.ts";
import { type Optimizer, type ScoredBatch, samplePopulation } from "./optimizer.ts";

type GaParameters = { crossoverRate: number; mutationRate: number; tournament: number; elites: number };

/** The population, best first. */
type GaState = ScoredBatch<unknown>;

function winTournament(ranked: unknown[], entrants: number, random: Random): unknown {
  let best = ranked.length;
  for (let entrant = 0; entrant < entrants; entrant++)
    best = Math.min(best, randomIndex(random, ranked.length));
  return ranked[best];
}

export const geneticAlgorithm: Optimizer<unknown, GaState, GaParameters> = {
  parameters: {
    crossoverRate: { help: "Chance that a child has two parents", default: 0.8, min: 0, max: 1 },
    mutationRate: { help: "Chance that a gene mutates; at least 1 / genes", default: 0.02, min: 0, max: 1 },
    tournament: {
      help: "Candidates that compete to be a parent",
      default: 3,
      min: 1,
      max: 1000,
      integer: true,
    },
    elites: { help: "Best parents that compete with the children", default: 2, min: 0, integer: true },
  },

  start: () => ({ genomes: [], losses: new Float64Array() }),

  ask({ genomes: parents }, context) {
    if (parents.length === 0) return samplePopulation(context);
    const { space, random, parameters } = context;
    const mutationRate = Math.max(parameters.mutationRate, 1 / space.size);
    const select = (): unknown => winTournament(parents, parameters.tournament, random);
    return parents.map(() => {
      const child =
        random() < parameters.crossoverRate ? space.crossover(select(), select(), random) : select();
      return space.mutate(child, mutationRate, random);
    });
  },

  tell(state, children, { population, parameters: { elites } }) {
    // Children come first, so that they win ties and the population can drift across a plateau.
    const genomes = [...children.genomes, ...state.genomes.slice(0, elites)];
    const losses = [...children.losses, ...state.losses.subarray(0, elites)];
    const survivors = argsort(losses).slice(0, population);
    state.genomes = survivors.map((position) => genomes[position]);
    state.losses = gather(losses, survivors);
  },
};
