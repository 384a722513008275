import { uniformNoise } from "./noise.ts";
import type { SearchSpace } from "./optimizer.ts";
import { type CrossoverName, slabAllocator, vectorOperators } from "./vectors.ts";

const createBits = slabAllocator<Uint8Array>(Uint8Array);

/** Vectors of zeros and ones, with bit-flip mutation. */
export function bitStrings(size: number, crossover: CrossoverName = "uniform"): SearchSpace<Uint8Array> {
  return {
    ...vectorOperators(size, { create: createBits, mutateGene: (bit) => 1 - bit }, crossover),
    sample(random) {
      const genome = createBits(size);
      const noise = uniformNoise(size, random);
      for (let gene = 0; gene < size; gene++) genome[gene] = +(noise[gene] < 0.5);
      return genome;
    },
  };
}
