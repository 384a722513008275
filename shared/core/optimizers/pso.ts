// Particle swarm: Kennedy and Eberhart (1995), with the inertia weight of Shi and Eberhart (1998).
import { argmin } from "../numeric/arrays.ts";
import { uniformNoise } from "./noise.ts";
import { type Optimizer, type OptimizerContext, samplePopulation } from "./optimizer.ts";
import { challengeEach, emptyPopulation, type Population, renewMembers } from "./population.ts";
import { bounceFrom, clampGene, createVector, zeroVectors } from "./unit-cube.ts";

type PsoParameters = { inertia: number; cognitive: number; social: number; maxVelocity: number };

interface Swarm {
  positions: Float32Array[];
  velocities: Float32Array[];
  /** The best place that each particle has visited. */
  bests: Population;
}

function nextVelocity(
  swarm: Swarm,
  particle: number,
  leader: Float32Array,
  { random, parameters }: OptimizerContext<Float32Array, PsoParameters>,
): Float32Array {
  const { inertia, cognitive, social, maxVelocity } = parameters;
  const position = swarm.positions[particle];
  const velocity = swarm.velocities[particle];
  const own = swarm.bests.genomes[particle];
  const size = position.length;
  const next = createVector(size);
  const pulls = uniformNoise(2 * size, random);
  const toUnit = 0.5 / maxVelocity;
  for (let gene = 0; gene < size; gene++) {
    const free =
      inertia * velocity[gene] +
      cognitive * pulls[gene] * (own[gene] - position[gene]) +
      social * pulls[size + gene] * (leader[gene] - position[gene]);
    // Clamps to ±maxVelocity without a branch.
    next[gene] = maxVelocity * (2 * clampGene(0.5 + toUnit * free) - 1);
  }
  return next;
}

export const particleSwarm: Optimizer<Float32Array, Swarm, PsoParameters> = {
  needsRealGenes: true,
  parameters: {
    inertia: { help: "w, the share of its velocity that a particle keeps", default: 0.6, min: 0, max: 2 },
    cognitive: { help: "c1, the pull of the particle's own best place", default: 2, min: 0, max: 4 },
    social: { help: "c2, the pull of the swarm's best place", default: 2, min: 0, max: 4 },
    maxVelocity: { help: "The most that a gene moves in one step", default: 0.3, min: 0.001, max: 1 },
  },

  start: (context) => ({ positions: [], velocities: zeroVectors(context), bests: emptyPopulation() }),

  ask(swarm, context) {
    const { positions, bests } = swarm;
    if (positions.length === 0) return samplePopulation(context);
    const leader = bests.genomes[argmin(bests.losses)];
    swarm.velocities = positions.map((_, particle) => nextVelocity(swarm, particle, leader, context));
    return positions.map((position, particle) => bounceFrom(position, swarm.velocities[particle]));
  },

  tell(swarm, batch) {
    swarm.positions = batch.genomes;
    challengeEach(swarm.bests, batch);
  },

  renewLosses: ({ bests }, renew) => renewMembers(bests, renew),
};
