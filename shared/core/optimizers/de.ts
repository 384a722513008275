// Differential evolution, DE/rand/1/bin: Storn and Price, Journal of Global Optimization 11 (1997).
import { randomIndex } from "../numeric/random.ts";
import { uniformNoise } from "./noise.ts";
import { type Optimizer, type OptimizerContext, samplePopulation } from "./optimizer.ts";
import { challengeEach, drawOthers, emptyPopulation, type Population, renewMembers } from "./population.ts";
import { clampGene, createVector } from "./unit-cube.ts";

type DeParameters = { weight: number; crossoverRate: number };

function trialFor(
  genomes: Float32Array[],
  member: number,
  context: OptimizerContext<Float32Array, DeParameters>,
): Float32Array {
  const { weight, crossoverRate } = context.parameters;
  const target = genomes[member];
  const [base, plus, minus] = drawOthers(genomes, member, 3, context);
  const trial = createVector(target.length);
  const coins = uniformNoise(trial.length, context.random);
  // One gene always comes from the mutant.
  coins[randomIndex(context.random, trial.length)] = -1;
  for (let gene = 0; gene < trial.length; gene++) {
    const mutant = base[gene] + weight * (plus[gene] - minus[gene]);
    trial[gene] = clampGene(target[gene] + +(coins[gene] < crossoverRate) * (mutant - target[gene]));
  }
  return trial;
}

export const differentialEvolution: Optimizer<Float32Array, Population, DeParameters> = {
  needsRealGenes: true,
  parameters: {
    weight: { help: "F, the scale of the difference between two members", default: 0.5, min: 0, max: 2 },
    crossoverRate: { help: "CR, the chance that a gene comes from the mutant", default: 0.3, min: 0, max: 1 },
  },

  start: emptyPopulation,

  ask({ genomes }, context) {
    if (genomes.length === 0) return samplePopulation(context);
    return genomes.map((_, member) => trialFor(genomes, member, context));
  },

  tell: challengeEach,

  renewLosses: renewMembers,
};
