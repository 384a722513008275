// The rules that let a search be saved, sharded and repeated. It needs no test framework: it only throws.

import { decode, encode } from "../codec.ts";
import { messageOf } from "../errors.ts";
import { randomStream } from "../numeric/random.ts";
import { bitStrings } from "../optimizers/bit-strings.ts";
import type { Optimizer, SearchSpace } from "../optimizers/optimizer.ts";
import { unitCube } from "../optimizers/unit-cube.ts";
import { defaultsOf, type ParameterValues } from "../parameters.ts";
import { evaluateBatch } from "../search/evaluation.ts";
import { Search, type SearchPlan } from "../search/search.ts";
import { demand } from "./demand.ts";

type Genome = Float32Array | Uint8Array;

interface Trial {
  plan: SearchPlan<Genome>;
  /** One candidate in so many fails; Infinity for none. */
  failEvery: number;
}

const SHAPES = [
  { population: 2, genes: 1 },
  { population: 3, genes: 70 },
  { population: 10, genes: 8 },
];
/** Values of `failEvery`, each with its word in a message. */
const FAILURES = new Map([
  [Infinity, "no"],
  [3, "some"],
  [1, "only"],
]);
const GENERATIONS = 12;

function lossOf(genome: Genome): number {
  let loss = -1;
  for (const gene of genome) loss += Math.abs(gene - 0.3);
  return loss;
}

function checkGenome(genome: Genome, space: SearchSpace<Genome>): void {
  const Type = space.realGenes ? Float32Array : Uint8Array;
  demand(
    genome instanceof Type && genome.length === space.size,
    `it asked for a genome that is not a ${Type.name} of ${space.size} genes. ` +
      "If it makes real vectors of its own, set needsRealGenes.",
  );
  const stray = [...genome].find((gene) => !(gene >= 0 && gene <= 1));
  demand(stray === undefined, `it asked for the gene ${stray}, which is outside [0, 1].`);
}

/** The codec would turn a Map, or a class's instance, into a bare object silently. */
function checkPlain(value: unknown, path: string): void {
  if (Object(value) !== value || ArrayBuffer.isView(value)) return;
  demand(
    Array.isArray(value) || Object.getPrototypeOf(value) === Object.prototype,
    `${path} is not plain data. Use numbers, text, arrays, typed arrays and object literals.`,
  );
  for (const [key, part] of Object.entries(value as object)) checkPlain(part, `${path}.${key}`);
}

/** Runs a whole search, and returns all the genes that it asked for. */
function transcriptOf({ plan, failEvery }: Trial, { restoring }: { restoring: boolean }): string {
  const firstSeen = new Map<Genome, string>();
  const remember = (genome: Genome): Genome => {
    if (!firstSeen.has(genome)) firstSeen.set(genome, genome.join());
    return genome;
  };
  const asked: string[] = [];
  const objective = (genome: Genome): number =>
    asked.push(genome.join()) % failEvery === 0 ? Infinity : lossOf(genome);
  let search = new Search(plan, randomStream("conformance"));
  while (!search.outcome.stoppedBy) {
    demand(search.pending.length > 0, "it asked for an empty batch.");
    for (const genome of search.pending) checkGenome(genome, plan.space);
    checkPlain(search.checkpoint().optimizer, "state");
    if (restoring) search = new Search(plan, decode(encode(search.checkpoint()), "The state"));
    search.advance(evaluateBatch(objective, search.pending.map(remember)));
  }
  demand(
    [...firstSeen].every(([genome, genes]) => genome.join() === genes),
    "it changed a genome after asking for it. Change a copy.",
  );
  return asked.join("\n");
}

function checkTrial(trial: Trial): void {
  const transcript = transcriptOf(trial, { restoring: false });
  demand(
    transcriptOf(trial, { restoring: false }) === transcript,
    "two searches with one seed differed. Draw only from context.random, and remember only in the state.",
  );
  demand(
    transcriptOf(trial, { restoring: true }) === transcript,
    "a search differed once its state had been saved and restored. " +
      "Remember only in the state, and do not rely on two of its parts being the same object.",
  );
}

/** Throws at the first rule that the optimizer breaks. `settings` replace its parameters' defaults. */
export function checkOptimizer(optimizer: Optimizer, settings: ParameterValues = {}): void {
  demand(
    typeof optimizer?.parameters === "object" &&
      [optimizer.start, optimizer.ask, optimizer.tell].every((method) => typeof method === "function"),
    "An optimizer needs the object `parameters` and the functions `start`, `ask` and `tell`.",
  );
  const parameters = { ...defaultsOf(optimizer.parameters), ...settings };
  const spaces = optimizer.needsRealGenes ? [unitCube] : [unitCube, bitStrings];
  const plans = SHAPES.flatMap(({ population, genes }) =>
    spaces.map(
      (spaceOf): SearchPlan<Genome> => ({
        optimizer: optimizer as Optimizer<Genome>,
        parameters,
        space: spaceOf(genes),
        population,
        evaluations: GENERATIONS * population,
        sizeOf: (genome) => genome.filter((gene) => gene >= 0.5).length,
      }),
    ),
  );
  for (const plan of plans) {
    for (const [failEvery, failures] of FAILURES) {
      try {
        checkTrial({ plan, failEvery });
      } catch (cause) {
        const genes = `${plan.space.size} ${plan.space.realGenes ? "real" : "binary"} genes`;
        const setting = `a population of ${plan.population}, ${genes} and ${failures} failed candidates`;
        throw new Error(`The optimizer failed with ${setting}: ${messageOf(cause)}`, { cause });
      }
    }
  }
}
