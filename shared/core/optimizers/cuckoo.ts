// Cuckoo search: Yang and Deb, Cuckoo search via Lévy flights (2009). The population is the nests.
import { randomIndex } from "../numeric/random.ts";
import { levyNoise } from "./noise.ts";
import { type Optimizer, type OptimizerContext, samplePopulation } from "./optimizer.ts";
import {
  challenge,
  drawOthers,
  emptyPopulation,
  keepBest,
  type Population,
  renewMembers,
} from "./population.ts";
import { clampGene, createVector, stepFrom } from "./unit-cube.ts";

type CuckooParameters = { abandonRate: number; stepSize: number; exponent: number };
type Context = OptimizerContext<Float32Array, CuckooParameters>;

/** The best nest is never abandoned. */
function nestsKept({ population, parameters }: Context): number {
  return Math.max(1, Math.round((1 - parameters.abandonRate) * population));
}

/** A random share of the way between two other nests, added to a third. */
function buildNest(genomes: Float32Array[], abandoned: number, context: Context): Float32Array {
  const [base, plus, minus] = drawOthers(genomes, abandoned, 3, context);
  const share = context.random();
  const nest = createVector(base.length);
  for (let gene = 0; gene < nest.length; gene++) {
    nest[gene] = clampGene(base[gene] + share * (plus[gene] - minus[gene]));
  }
  return nest;
}

/** A batch has an egg from each nest that is kept, and then a new nest for each that is abandoned. */
export const cuckooSearch: Optimizer<Float32Array, Population, CuckooParameters> = {
  needsRealGenes: true,
  parameters: {
    abandonRate: { help: "pa, the worst share of nests, which is rebuilt", default: 0.25, min: 0, max: 1 },
    stepSize: { help: "α, the scale of a Lévy flight", default: 0.02, min: 0, max: 1 },
    exponent: { help: "β; the lower, the more long flights", default: 1.5, min: 0.5, max: 2 },
  },

  start: emptyPopulation,

  ask(nests, context) {
    if (nests.genomes.length === 0) return samplePopulation(context);
    const { space, random, parameters } = context;
    const kept = nestsKept(context);
    return nests.genomes.map((genome, nest) =>
      nest < kept
        ? stepFrom(genome, parameters.stepSize, levyNoise(space.size, parameters.exponent, random))
        : buildNest(nests.genomes, nest, context),
    );
  },

  tell(nests, { genomes, losses }, context) {
    const kept = Math.min(nests.genomes.length, nestsKept(context));
    for (let egg = 0; egg < kept; egg++) {
      challenge(nests, randomIndex(context.random, kept), genomes[egg], losses[egg]);
    }
    const rebuilt = { genomes: genomes.slice(kept), losses: losses.slice(kept) };
    keepBest(nests, rebuilt, { rivals: kept, count: context.population });
  },

  renewLosses: renewMembers,
};
