// Competitive swarm: Cheng and Jin, A competitive swarm optimizer for large scale optimization (2015).
import { range } from "../numeric/arrays.ts";
import { shuffle } from "../numeric/random.ts";
import { uniformNoise } from "./noise.ts";
import { type Optimizer, type OptimizerContext, samplePopulation } from "./optimizer.ts";
import { emptyPopulation, type Population, renewMembers } from "./population.ts";
import { bounceFrom, centroid, createVector, zeroVectors } from "./unit-cube.ts";

type CsoParameters = { phi: number };

interface Swarm extends Population {
  velocities: Float32Array[];
  /** The particles that are being scored. */
  moved: number[];
}

interface Lesson {
  position: Float32Array;
  velocity: Float32Array;
  winner: Float32Array;
  centre: Float32Array;
}

function learn(
  { position, velocity, winner, centre }: Lesson,
  { random, parameters: { phi } }: OptimizerContext<Float32Array, CsoParameters>,
): Float32Array {
  const size = position.length;
  const next = createVector(size);
  const shares = uniformNoise(3 * size, random);
  for (let gene = 0; gene < size; gene++) {
    next[gene] =
      shares[gene] * velocity[gene] +
      shares[size + gene] * (winner[gene] - position[gene]) +
      phi * shares[2 * size + gene] * (centre[gene] - position[gene]);
  }
  return next;
}

/** Particles meet in random pairs. Only the losers move, so a batch is half of the population. */
export const competitiveSwarm: Optimizer<Float32Array, Swarm, CsoParameters> = {
  needsRealGenes: true,
  parameters: {
    phi: { help: "φ, the pull of the swarm's mean position", default: 0, min: 0, max: 1 },
  },

  start: (context) => ({
    ...emptyPopulation(),
    velocities: zeroVectors(context),
    moved: [...range(context.population)],
  }),

  ask(swarm, context) {
    const { genomes, losses, velocities } = swarm;
    if (genomes.length === 0) return samplePopulation(context);
    const centre = context.parameters.phi > 0 ? centroid(genomes) : genomes[0];
    const order = shuffle(range(genomes.length), context.random);
    swarm.moved = [];
    for (let second = 1; second < order.length; second += 2) {
      const [one, other] = [order[second - 1], order[second]];
      const [winner, loser] = losses[one] <= losses[other] ? [one, other] : [other, one];
      const lesson = {
        position: genomes[loser],
        velocity: velocities[loser],
        winner: genomes[winner],
        centre,
      };
      velocities[loser] = learn(lesson, context);
      swarm.moved.push(loser);
    }
    return swarm.moved.map((loser) => bounceFrom(genomes[loser], velocities[loser]));
  },

  tell(swarm, { genomes, losses }) {
    swarm.moved.forEach((particle, position) => {
      swarm.genomes[particle] = genomes[position];
      swarm.losses[particle] = losses[position];
    });
  },

  renewLosses: renewMembers,
};
