// The tree-structured Parzen estimator: Bergstra, Bardenet, Bengio and Kégl, Algorithms for Hyper-Parameter
// Optimization (2011). Drafts come from kernels around the good trials, and the one that is likeliest among
// the good trials, against the rest, is proposed.
import { ascending, gather, range, sum } from "../numeric/arrays.ts";
import { log } from "../numeric/portable-math.ts";
import { type Random, randomIndex } from "../numeric/random.ts";
import { drawRows } from "../table/pool.ts";
import { type ChoiceSpace, cellOf, INACTIVE } from "./choice-space.ts";
import { normalNoise } from "./noise.ts";
import { type Optimizer, type OptimizerContext, type SearchSpace, samplePopulation } from "./optimizer.ts";
import { centroid, clampGene, createVector, unitCube } from "./unit-cube.ts";

type TpeParameters = { startup: number; goodShare: number; drafts: number };
type Context = OptimizerContext<Float32Array, TpeParameters>;

interface Trial {
  genome: Float32Array;
  cells: Int8Array;
  key: number;
  loss: number;
}

/** A real gene's density is a histogram with this many cells. */
const REAL_CELLS = 8;
const LEAST_BANDWIDTH = 0.05;
/** The chance that a kernel leaves its trial's choice. */
const CHOICE_BANDWIDTH = 0.3;
const MOST_GOOD = 25;
/** Among more real genes, drafts compete on a sample of them: the best of a few says little of each of many. */
const MOST_JUDGED_GENES = 32;
/** A real gene's kernel is this share of the good trials' spread. */
const KERNEL_WIDTH = 0.8;
// These bound a checkpoint's size and a proposal's cost. Choices are few, and remembered so as not to repeat them.
const MOST_TRIALS = { real: 100, choices: 2000 };

function hasChoices(space: SearchSpace<Float32Array>): space is ChoiceSpace {
  return "cellsOf" in space;
}

function isWide(space: SearchSpace<Float32Array>): boolean {
  return !hasChoices(space) && space.size > MOST_JUDGED_GENES;
}

function realCellsOf(genome: Float32Array, count: number): Int8Array {
  const cells = new Int8Array(count);
  for (let gene = 0; gene < count; gene++) cells[gene] = cellOf(genome[gene], REAL_CELLS);
  return cells;
}

function trialOf(space: SearchSpace<Float32Array>, genome: Float32Array, loss = 0): Trial {
  const cells = hasChoices(space)
    ? space.cellsOf(genome)
    : realCellsOf(genome, isWide(space) ? 0 : space.size);
  let key = 0;
  for (let gene = 0; gene < cells.length; gene++) key = (Math.imul(key, 1_000_003) + cells[gene] + 2) | 0;
  return { genome, cells, key, loss };
}

/** Each gene's density over its cells, among the trials in which it is active. A uniform prior counts as one. */
function densitiesOf(trials: Trial[], cellCounts: number[]): Float64Array[] {
  return cellCounts.map((count, gene) => {
    const weights = new Float64Array(count).fill(1 / count);
    for (let trial = 0; trial < trials.length; trial++) {
      const cell = trials[trial].cells[gene];
      if (cell !== INACTIVE) weights[cell]++;
    }
    const total = sum(weights);
    return weights.map((weight) => weight / total);
  });
}

function bandwidthsOf(good: Trial[]): Float32Array {
  const centre = centroid(good.map(({ genome }) => genome));
  const squares = new Float32Array(centre.length);
  for (const { genome } of good)
    for (let gene = 0; gene < centre.length; gene++)
      squares[gene] += (genome[gene] - centre[gene]) * (genome[gene] - centre[gene]);
  for (let gene = 0; gene < centre.length; gene++)
    squares[gene] = KERNEL_WIDTH * Math.max(LEAST_BANDWIDTH, Math.sqrt(squares[gene] / good.length));
  return squares;
}

function nearReals({ genome }: Trial, bandwidths: Float32Array, random: Random): Float32Array {
  const [draft, steps] = [createVector(genome.length), normalNoise(genome.length, random)];
  for (let gene = 0; gene < draft.length; gene++)
    draft[gene] = clampGene(genome[gene] + bandwidths[gene] * steps[gene]);
  return draft;
}

function nearChoices({ genome, cells }: Trial, random: Random): Float32Array {
  const draft = createVector(genome.length);
  for (let gene = 0; gene < draft.length; gene++)
    draft[gene] = cells[gene] === INACTIVE || random() < CHOICE_BANDWIDTH ? random() : genome[gene];
  return draft;
}

/** Draws from the good trials' kernels, or from the prior, which counts as one more. */
function drafter(good: Trial[], { space, random }: Context): () => Float32Array {
  const bandwidths = hasChoices(space) ? undefined : bandwidthsOf(good);
  return () => {
    const centre = good[randomIndex(random, good.length + 1)];
    if (!centre) return space.sample(random);
    return bandwidths ? nearReals(centre, bandwidths, random) : nearChoices(centre, random);
  };
}

function roomFor({ space }: Context): number {
  return hasChoices(space) ? MOST_TRIALS.choices : MOST_TRIALS.real;
}

function goodCount(trials: Trial[], { parameters }: Context): number {
  return Math.max(1, Math.min(MOST_GOOD, Math.ceil(parameters.goodShare * trials.length)));
}

function propose(trials: Trial[], context: Context): Float32Array[] {
  const { space, population, parameters, random } = context;
  const good = trials.slice(0, goodCount(trials, context));
  const cellCounts = hasChoices(space) ? space.cellCounts : Array(space.size).fill(REAL_CELLS);
  const others = densitiesOf(trials.slice(good.length), cellCounts);
  const merits = densitiesOf(good, cellCounts).map((density, gene) =>
    density.map((share, cell) => log(share / others[gene][cell])),
  );
  // A choice that has been scored can teach nothing more.
  const tried = new Set(hasChoices(space) ? trials.map(({ key }) => key) : []);
  const draft = drafter(good, context);
  return Array.from({ length: population }, () => {
    let best = { trial: good[0], merit: -Infinity };
    for (let draw = 0; draw < (best.merit > -Infinity ? 1 : 3) * parameters.drafts; draw++) {
      const trial = trialOf(space, draw < parameters.drafts ? draft() : space.sample(random));
      if (tried.has(trial.key)) continue;
      let merit = 0;
      for (let gene = 0; gene < space.size; gene++)
        if (trial.cells[gene] !== INACTIVE) merit += merits[gene][trial.cells[gene]];
      if (merit > best.merit) best = { trial, merit };
    }
    if (hasChoices(space)) tried.add(best.trial.key);
    return best.trial.genome;
  });
}

/** Each generation judges its own sample of the genes. The others come from one draft. */
function proposeWide(trials: Trial[], context: Context): Float32Array[] {
  const judged = drawRows(range(context.space.size), MOST_JUDGED_GENES, context.random);
  const space = unitCube(judged.length);
  const narrow = trials.map(({ genome, loss }) =>
    trialOf(space, new Float32Array(gather(genome, judged)), loss),
  );
  const draft = drafter(trials.slice(0, goodCount(trials, context)), context);
  return propose(narrow, { ...context, space }).map((winner) => {
    const genome = draft();
    for (let at = 0; at < judged.length; at++) genome[judged[at]] = winner[at];
    return genome;
  });
}

/** The state is the trials, best first. */
export const parzenEstimator: Optimizer<Float32Array, Trial[], TpeParameters> = {
  needsRealGenes: true,
  parameters: {
    startup: { help: "Random candidates before the first estimate", default: 6, min: 1, integer: true },
    goodShare: {
      help: "Best share of the trials, up to 25, that count as good",
      default: 0.15,
      min: 0,
      max: 1,
    },
    drafts: {
      help: "Drafts that compete to be each candidate",
      default: 12,
      min: 1,
      max: 64,
      integer: true,
    },
  },

  start: () => [],

  ask: (trials, context) =>
    trials.length < Math.min(context.parameters.startup, roomFor(context))
      ? samplePopulation(context)
      : (isWide(context.space) ? proposeWide : propose)(trials, context),

  tell(trials, { genomes, losses }, context) {
    const { space, random } = context;
    for (const [index, genome] of genomes.entries()) {
      const trial = trialOf(space, genome, losses[index]);
      if (hasChoices(space) && trials.some(({ key }) => key === trial.key)) continue;
      trials.splice(trials.findLastIndex(({ loss }) => loss <= trial.loss) + 1, 0, trial);
      if (trials.length > roomFor(context))
        trials.splice(MOST_GOOD + randomIndex(random, trials.length - MOST_GOOD), 1);
    }
  },

  renewLosses(trials, renew) {
    for (const trial of trials) trial.loss = renew(trial.genome, trial.loss);
    trials.sort((a, b) => ascending(a.loss, b.loss));
  },
};
