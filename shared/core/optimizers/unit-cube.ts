import { uniformNoise } from "./noise.ts";
import type { OptimizerContext, SearchSpace } from "./optimizer.ts";
import { slabAllocator, vectorOperators } from "./vectors.ts";

export const createVector = slabAllocator<Float32Array>(Float32Array);

/** A velocity at rest for each member of the population. */
export function zeroVectors({ space, population }: OptimizerContext<Float32Array, unknown>): Float32Array[] {
  return new Array(population).fill(createVector(space.size));
}

/** Twice max(value, 0). Genes meet the bounds at random, so a branch would often be mispredicted. */
function doubledPositivePart(value: number): number {
  return value + Math.abs(value);
}

/** The nearest value in [0, 1]. */
export function clampGene(value: number): number {
  return 1 - 0.5 * doubledPositivePart(1 - 0.5 * doubledPositivePart(value));
}

/** `origin` + `scale` × `steps`, kept inside the cube. */
export function stepFrom(origin: Float32Array, scale: number, steps: Float32Array): Float32Array {
  const moved = createVector(origin.length);
  for (let gene = 0; gene < moved.length; gene++) moved[gene] = clampGene(origin[gene] + scale * steps[gene]);
  return moved;
}

/** A swarm's move, mirrored at the walls: a swarm whose genes all rest on a wall could never leave it. */
export function bounceFrom(position: Float32Array, velocity: Float32Array): Float32Array {
  const moved = createVector(position.length);
  for (let gene = 0; gene < moved.length; gene++) {
    const free = position[gene] + velocity[gene];
    moved[gene] = Math.abs(free - 2 * Math.floor(0.5 * free + 0.5));
  }
  return moved;
}

export function centroid(genomes: Float32Array[]): Float32Array {
  const centre = createVector(genomes[0].length);
  const share = 1 / genomes.length;
  for (const genome of genomes) {
    for (let gene = 0; gene < centre.length; gene++) centre[gene] += share * genome[gene];
  }
  return centre;
}

/** Vectors of real genes in [0, 1], with uniform crossover and uniform mutation. */
export function unitCube(size: number): SearchSpace<Float32Array> {
  return {
    ...vectorOperators(size, { create: createVector, mutateGene: (_, random) => random() }, "uniform"),
    realGenes: true,
    sample(random) {
      const genome = createVector(size);
      const noise = uniformNoise(size, random);
      for (let gene = 0; gene < size; gene++) genome[gene] = noise[gene];
      return genome;
    },
  };
}
