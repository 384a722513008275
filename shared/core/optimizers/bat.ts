// Bat algorithm: Yang, A new metaheuristic bat-inspired algorithm (2010).
import { mean } from "../numeric/arrays.ts";
import { exp } from "../numeric/portable-math.ts";
import { normalNoise } from "./noise.ts";
import { type Optimizer, samplePopulation } from "./optimizer.ts";
import {
  challenge,
  challengeEach,
  emptyPopulation,
  keepBest,
  type Population,
  renewMembers,
} from "./population.ts";
import { createVector, stepFrom, zeroVectors } from "./unit-cube.ts";

type BatParameters = {
  loudness: number;
  pulseRate: number;
  minFrequency: number;
  maxFrequency: number;
  alpha: number;
  gamma: number;
  walk: number;
};

interface Roost {
  bats: Population;
  /** One member: the best place found, whether or not a bat stayed there. */
  best: Population;
  velocities: Float32Array[];
  loudness: number[];
  pulseRates: number[];
  generation: number;
}

function accelerate({ bats, best, velocities }: Roost, bat: number, frequency: number): Float32Array {
  const [position, leader, velocity] = [bats.genomes[bat], best.genomes[0], velocities[bat]];
  const next = createVector(position.length);
  for (let gene = 0; gene < next.length; gene++) {
    next[gene] = velocity[gene] + (position[gene] - leader[gene]) * frequency;
  }
  return next;
}

export const batAlgorithm: Optimizer<Float32Array, Roost, BatParameters> = {
  needsRealGenes: true,
  parameters: {
    loudness: { help: "A, the first chance that a bat takes a better place", default: 1, min: 0, max: 2 },
    pulseRate: {
      help: "r, the greatest chance of a flight, in place of a walk",
      default: 0.2,
      min: 0,
      max: 1,
    },
    minFrequency: { help: "The least frequency", default: 0, min: 0, max: 100 },
    maxFrequency: { help: "The greatest frequency", default: 2, min: 0, max: 100 },
    alpha: { help: "α, the share of its loudness that a bat keeps on moving", default: 0.8, min: 0, max: 1 },
    gamma: { help: "γ, how fast pulse rates rise", default: 0.9, min: 0 },
    walk: { help: "A walk's step, as a share of the mean loudness", default: 0.25, min: 0, max: 1 },
  },

  start: (context) => ({
    bats: emptyPopulation(),
    best: emptyPopulation(),
    velocities: zeroVectors(context),
    loudness: new Array(context.population).fill(context.parameters.loudness),
    pulseRates: new Array(context.population).fill(0),
    generation: 0,
  }),

  ask(roost, context) {
    const { bats, best, velocities, pulseRates } = roost;
    if (bats.genomes.length === 0) return samplePopulation(context);
    const { space, random } = context;
    const { minFrequency, maxFrequency, walk } = context.parameters;
    const step = walk * mean(roost.loudness);
    return bats.genomes.map((position, bat) => {
      velocities[bat] = accelerate(roost, bat, minFrequency + (maxFrequency - minFrequency) * random());
      return random() < pulseRates[bat]
        ? stepFrom(position, 1, velocities[bat])
        : stepFrom(best.genomes[0], step, normalNoise(space.size, random));
    });
  },

  tell(roost, batch, { random, parameters: { pulseRate, alpha, gamma } }) {
    const { bats, loudness, pulseRates } = roost;
    keepBest(roost.best, batch, { rivals: 1, count: 1 });
    if (roost.generation === 0) challengeEach(bats, batch);
    const risenRate = pulseRate * (1 - exp(-gamma * roost.generation++));
    batch.genomes.forEach((genome, bat) => {
      if (batch.losses[bat] >= bats.losses[bat] || random() >= loudness[bat]) return;
      challenge(bats, bat, genome, batch.losses[bat]);
      loudness[bat] *= alpha;
      pulseRates[bat] = risenRate;
    });
  },

  renewLosses({ bats, best }, renew) {
    renewMembers(bats, renew);
    renewMembers(best, renew);
  },
};
