// Genetic algorithm: Holland, Adaptation in Natural and Artificial Systems (1975).
import { type Breeding, breed, breedingParameters, checkCrossover } from "./breeding.ts";
import { type Optimizer, samplePopulation } from "./optimizer.ts";
import { emptyPopulation, keepBest, type Population, renewMembers, winTournament } from "./population.ts";

type GaParameters = Breeding & {
  tournament: number;
  parentShare: number;
  elites: number;
  elitism: "compete" | "copy";
};

/** The state is the population, best first. */
export const geneticAlgorithm: Optimizer<unknown, Population<unknown>, GaParameters> = {
  parameters: {
    ...breedingParameters,
    tournament: {
      help: "Candidates that compete to be a parent",
      default: 3,
      min: 1,
      max: 1000,
      integer: true,
    },
    parentShare: { help: "Best share of the population that may be parents", default: 1, min: 0, max: 1 },
    elites: { help: "Best parents that outlive their generation", default: 2, min: 0, integer: true },
    elitism: {
      help: "Whether elites compete with the children, or are copied among them and scored again",
      default: "compete",
      choices: ["compete", "copy"],
    },
  },

  start(context) {
    checkCrossover(context);
    return emptyPopulation();
  },

  ask({ genomes: ranked }, context) {
    if (ranked.length === 0) return samplePopulation(context);
    const { tournament, parentShare, elites, elitism } = context.parameters;
    const parents = Math.max(1, Math.round(parentShare * ranked.length));
    const select = (): unknown => ranked[winTournament(parents, tournament, context.random)];
    const copies = elitism === "copy" ? Math.min(elites, ranked.length - 1) : 0;
    return ranked.slice(0, copies).concat(breed(ranked.length - copies, select, context));
  },

  tell(state, children, { population, parameters: { elites, elitism } }) {
    keepBest(state, children, { rivals: elitism === "copy" ? 0 : elites, count: population });
  },

  renewLosses({ genomes, losses }, renew, { parameters: { elites, elitism } }) {
    if (elitism === "compete") renewMembers({ genomes: genomes.slice(0, elites), losses }, renew);
  },
};
