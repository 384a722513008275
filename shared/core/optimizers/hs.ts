// Harmony search: Geem, Kim and Loganathan, Simulation 76 (2001). The population is the harmony memory.
import { uniformNoise } from "./noise.ts";
import { type Optimizer, type OptimizerContext, samplePopulation } from "./optimizer.ts";
import { emptyPopulation, keepBest, type Population, renewMembers } from "./population.ts";
import { clampGene, createVector } from "./unit-cube.ts";

type HsParameters = { memoryRate: number; pitchRate: number; bandwidth: number };

function improvise(
  memory: Float32Array[],
  { space, random, parameters }: OptimizerContext<Float32Array, HsParameters>,
): Float32Array {
  const { memoryRate, pitchRate, bandwidth } = parameters;
  const { size } = space;
  const harmony = createVector(size);
  const noise = uniformNoise(2 * size, random);
  // A draw that falls below the pitch rate is uniform in that range, so it can also size the adjustment.
  const stretch = (2 * bandwidth) / Math.max(pitchRate, Number.EPSILON);
  for (let gene = 0; gene < size; gene++) {
    const remembered = memory[(noise[gene] * memory.length) | 0][gene];
    const coin = noise[size + gene];
    harmony[gene] = clampGene(remembered + +(coin < pitchRate) * (coin * stretch - bandwidth));
  }
  return space.mutate(harmony, 1 - memoryRate, random);
}

export const harmonySearch: Optimizer<Float32Array, Population, HsParameters> = {
  needsRealGenes: true,
  parameters: {
    memoryRate: { help: "HMCR, the chance that a gene comes from memory", default: 0.95, min: 0, max: 1 },
    pitchRate: { help: "PAR, the chance that such a gene is adjusted", default: 0.3, min: 0, max: 1 },
    bandwidth: { help: "The greatest adjustment", default: 0.05, min: 0, max: 1 },
  },

  start: emptyPopulation,

  ask({ genomes: memory }, context) {
    return memory.length === 0 ? samplePopulation(context) : memory.map(() => improvise(memory, context));
  },

  tell(memory, harmonies, { population }) {
    keepBest(memory, harmonies, { rivals: population, count: population });
  },

  renewLosses: renewMembers,
};
