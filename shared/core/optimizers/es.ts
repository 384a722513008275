// (μ/ρ + λ) and (μ/ρ, λ) evolution strategies with a self-adapted step size:
// Beyer and Schwefel, Evolution strategies: a comprehensive introduction (2002). λ is the population.
import { mean } from "../numeric/arrays.ts";
import { exp } from "../numeric/portable-math.ts";
import { randomNormal, shuffle } from "../numeric/random.ts";
import { normalNoise } from "./noise.ts";
import { type Optimizer, type OptimizerContext, samplePopulation } from "./optimizer.ts";
import { emptyPopulation, keepBest, type Population, renewMembers } from "./population.ts";
import { centroid, stepFrom } from "./unit-cube.ts";

type EsParameters = { selection: "plus" | "comma"; mu: number; rho: number; sigma: number };

interface Individual {
  genome: Float32Array;
  sigma: number;
}

interface EsState {
  parents: Population<Individual>;
  /** The step size of each candidate that is being scored. */
  sigmas: number[];
}

/** Smaller steps are lost in a gene's rounding, and greater ones only reach the bounds. */
const LEAST_SIGMA = 1e-6;
const GREATEST_SIGMA = 0.5;

function offspringOf(
  mates: Individual[],
  { space, random }: OptimizerContext<Float32Array, unknown>,
): Individual {
  const inherited = mean(mates.map((mate) => mate.sigma));
  const adapted = inherited * exp(randomNormal(random) / Math.sqrt(space.size));
  const sigma = Math.min(GREATEST_SIGMA, Math.max(LEAST_SIGMA, adapted));
  const centre = centroid(mates.map((mate) => mate.genome));
  return { genome: stepFrom(centre, sigma, normalNoise(space.size, random)), sigma };
}

export const evolutionStrategy: Optimizer<Float32Array, EsState, EsParameters> = {
  needsRealGenes: true,
  parameters: {
    selection: {
      help: "Whether parents compete with their offspring (plus) or die (comma)",
      default: "plus",
      choices: ["plus", "comma"],
    },
    mu: { help: "μ, the parents; 0 takes a quarter of the population", default: 0, min: 0, integer: true },
    rho: { help: "ρ, the parents that are averaged for one offspring", default: 2, min: 1, integer: true },
    sigma: { help: "σ, the first step size", default: 0.1, min: LEAST_SIGMA, max: GREATEST_SIGMA },
  },

  start: ({ population, parameters }) => ({
    parents: emptyPopulation(),
    sigmas: new Array(population).fill(parameters.sigma),
  }),

  ask(state, context) {
    const { genomes: parents } = state.parents;
    if (parents.length === 0) return samplePopulation(context);
    const { rho } = context.parameters;
    // Mates are dealt from a shuffled deck, which is shuffled again when too few are left.
    let deck: Individual[] = [];
    const offspring = state.sigmas.map(() => {
      if (deck.length < rho) deck = shuffle([...parents], context.random);
      return offspringOf(deck.splice(-rho), context);
    });
    state.sigmas = offspring.map(({ sigma }) => sigma);
    return offspring.map(({ genome }) => genome);
  },

  tell({ parents, sigmas }, { genomes, losses }, { population, parameters: { selection, mu } }) {
    const offspring = genomes.map((genome, position) => ({ genome, sigma: sigmas[position] }));
    const wanted = mu || Math.ceil(population / 4);
    // If all the offspring survived a comma selection, nothing would be selected.
    const survival =
      selection === "plus"
        ? { rivals: wanted, count: wanted }
        : { rivals: 0, count: Math.min(wanted, population - 1) };
    keepBest(parents, { genomes: offspring, losses }, survival);
  },

  renewLosses({ parents }, renew, { parameters: { selection } }) {
    if (selection === "plus") renewMembers(parents, ({ genome }, loss) => renew(genome, loss));
  },
};
