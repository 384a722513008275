// Artificial bee colony: Karaboga and Basturk, Journal of Global Optimization 39 (2007), with the
// modification rate of Akay and Karaboga, Information Sciences 192 (2012). The population is the food sources.
import { argmax, argsort } from "../numeric/arrays.ts";
import { randomIndex } from "../numeric/random.ts";
import { uniformNoise } from "./noise.ts";
import { type Optimizer, type OptimizerContext, samplePopulation } from "./optimizer.ts";
import {
  challenge,
  drawOthers,
  emptyPopulation,
  type Population,
  renewMembers,
  winTournament,
} from "./population.ts";
import { clampGene, createVector } from "./unit-cube.ts";

type AbcParameters = { limit: number; modificationRate: number };
type Context = OptimizerContext<Float32Array, AbcParameters>;

interface Colony {
  sources: Population;
  /** For each source, the visits since it last improved. */
  trials: number[];
  /** The source that each candidate being scored would replace. */
  visited: number[];
  onlookersNext: boolean;
}

function forageNear(genomes: Float32Array[], source: number, context: Context): Float32Array {
  const { space, random } = context;
  const { size } = space;
  const { modificationRate } = context.parameters;
  const origin = genomes[source];
  const [partner] = drawOthers(genomes, source, 1, context);
  const found = createVector(size);
  const noise = uniformNoise(2 * size, random);
  // One gene always changes.
  noise[randomIndex(random, size)] = -1;
  for (let gene = 0; gene < size; gene++) {
    const phi = +(noise[gene] < modificationRate) * (2 * noise[size + gene] - 1);
    found[gene] = clampGene(origin[gene] + phi * (origin[gene] - partner[gene]));
  }
  return found;
}

function sendOnlookers(colony: Colony, context: Context): Float32Array[] {
  const { genomes, losses } = colony.sources;
  const ranked = argsort(losses);
  colony.visited = ranked.map(() => ranked[winTournament(ranked.length, 2, context.random)]);
  return colony.visited.map((source) => forageNear(genomes, source, context));
}

/** The bee of the most exhausted source, if that is past the limit, gives it up and scouts. */
function sendEmployed(colony: Colony, context: Context): Float32Array[] {
  const { sources, trials } = colony;
  const exhausted = argmax(trials);
  colony.visited = trials.map((_, source) => source);
  return colony.visited.map((source) => {
    if (source !== exhausted || trials[source] < context.parameters.limit) {
      return forageNear(sources.genomes, source, context);
    }
    sources.losses[source] = Infinity;
    return context.space.sample(context.random);
  });
}

export const beeColony: Optimizer<Float32Array, Colony, AbcParameters> = {
  needsRealGenes: true,
  parameters: {
    limit: { help: "Fruitless visits before a source is given up", default: 100, min: 1, integer: true },
    modificationRate: {
      help: "MR, the chance that a gene changes; one always does",
      default: 0.3,
      min: 0,
      max: 1,
    },
  },

  start: ({ population }) => ({
    sources: emptyPopulation(),
    trials: new Array(population).fill(0),
    visited: Array.from({ length: population }, (_, source) => source),
    onlookersNext: false,
  }),

  ask(colony, context) {
    if (colony.sources.genomes.length === 0) return samplePopulation(context);
    const send = colony.onlookersNext ? sendOnlookers : sendEmployed;
    colony.onlookersNext = !colony.onlookersNext;
    return send(colony, context);
  },

  tell({ sources, trials, visited }, { genomes, losses }) {
    visited.forEach((source, bee) => {
      const fruitless = source < sources.losses.length && losses[bee] >= sources.losses[source];
      trials[source] = fruitless ? trials[source] + 1 : 0;
      challenge(sources, source, genomes[bee], losses[bee]);
    });
  },

  renewLosses: ({ sources }, renew) => renewMembers(sources, renew),
};
