import { median } from "simple-statistics";
import { describe, expect, test } from "vitest";
import { InputError } from "../../../shared/core/errors.ts";
import { mean, sum } from "../../../shared/core/numeric/arrays.ts";
import { randomStream } from "../../../shared/core/numeric/random.ts";
import { bitStrings } from "../../../shared/core/optimizers/bit-strings.ts";
import { checkSuitsSpace, optimizers } from "../../../shared/core/optimizers/registry.ts";
import { unitCube } from "../../../shared/core/optimizers/unit-cube.ts";
import { evaluateBatch } from "../../../shared/core/search/evaluation.ts";
import { Search } from "../../../shared/core/search/search.ts";
import { CONTENDERS, lossesBySeed, planOf, runSearch } from "./problems.js";

/** The first `count` batches of a search. */
function batchesOf(plan, count, objective = sum) {
  const search = new Search(planOf({ evaluations: Infinity, ...plan }), randomStream(0));
  return Array.from({ length: count }, () => {
    const batch = search.pending;
    search.advance(evaluateBatch(objective, batch));
    return batch;
  });
}

const differences = (first, second) => first.filter((gene, at) => gene !== second[at]).length;

describe.each([
  ["sphere", 20, 0.25],
  ["rastrigin", 20, 0.85],
  ["subset", 60, 0.6],
])("on %s with %i genes", (problem, size, share) => {
  const lossesOf = (contender) => lossesBySeed({ ...contender, problem, size, population: 16, seeds: 10 });
  const yardstick = lossesOf(CONTENDERS.random);

  test.each(Object.keys(CONTENDERS).filter((label) => label !== "random"))(
    "%s beats random search",
    (label) => {
      const losses = lossesOf(CONTENDERS[label]);
      expect(losses.filter((loss, seed) => loss < yardstick[seed]).length).toBeGreaterThanOrEqual(9);
      expect(median(losses)).toBeLessThan(share * median(yardstick));
    },
  );
});

test.each(Object.keys(optimizers))("%s starts from the space's own samples", (name) => {
  const samples = [];
  const sample = (random) => samples[samples.push(Float32Array.of(random(), 0)) - 1];
  const { pending } = new Search(planOf({ name, space: { ...unitCube(2), sample } }), randomStream(0));
  expect(pending).toEqual(samples);
});

test("an optimizer that needs real genes is refused elsewhere, with the names of those that work", () => {
  expect(() => checkSuitsSpace("pso", bitStrings(3))).toThrow(InputError);
  expect(() => checkSuitsSpace("pso", bitStrings(3))).toThrow(/pso needs genes.*Choose one of ga, nsga2/);
  expect(() => checkSuitsSpace("pso", unitCube(3))).not.toThrow();
  expect(() => checkSuitsSpace("ga", bitStrings(3))).not.toThrow();
});

describe("the genetic algorithm", () => {
  const still = { mutationRate: 0, leastMutations: 0 };

  test("flips exactly its share of bits, even in a short genome", () => {
    const space = { ...bitStrings(2), sample: () => new Uint8Array(2) };
    const settings = { ...still, mutationRate: 0.2 };
    const [, children] = batchesOf({ name: "ga", space, settings, population: 5000 }, 2);
    expect(mean(children.map(mean))).toBeCloseTo(0.2, 1.6);
  });

  test("copies its elites into every generation, untouched", () => {
    const settings = { elitism: "copy", mutationRate: 0.5 };
    const [parents, children] = batchesOf({ name: "ga", settings }, 2);
    expect(children).toHaveLength(10);
    expect(children.slice(0, 2)).toEqual(parents.toSorted((a, b) => sum(a) - sum(b)).slice(0, 2));
  });

  test("takes its parents from the best share alone", () => {
    const settings = { ...still, crossoverRate: 0, tournament: 1, parentShare: 0.03 };
    const [parents, children] = batchesOf({ name: "ga", settings, population: 100 }, 2);
    expect(new Set(children)).toEqual(new Set(parents.toSorted((a, b) => sum(a) - sum(b)).slice(0, 3)));
  });

  test("uses a named crossover on real genes", () => {
    const space = { ...unitCube(4), sample: (random) => new Float32Array(4).fill(random()) };
    const settings = { ...still, crossover: "alternating" };
    const [, children] = batchesOf({ name: "ga", space, settings }, 2);
    expect(children.every(([a, b, c, d]) => a === c && b === d)).toBe(true);
    expect(children.some(([a, b]) => a !== b)).toBe(true);
  });

  test("refuses a crossover that the space lacks", () => {
    const space = { ...unitCube(4), crossovers: undefined };
    const plan = planOf({ name: "ga", space, settings: { crossover: "one-point" } });
    expect(() => new Search(plan, randomStream(0))).toThrow(/no one-point crossover/);
  });

  test("finds a planted bit string", () => {
    const planted = bitStrings(40).sample(randomStream("planted"));
    const objective = (genome) => differences(genome, planted);
    const { outcome } = runSearch({ name: "ga", space: bitStrings(40, "one-point"), objective });
    expect(outcome.best.genome).toEqual(planted);
  });
});

test("a plus strategy keeps a parent that a comma strategy loses", () => {
  const distanceFromFirst = (selection) => {
    let calls = 0;
    const settings = { selection, mu: 1, sigma: 0.001 };
    const batches = batchesOf({ name: "es", settings, space: unitCube(2000) }, 30, () => calls++);
    return mean(batches[29][0].map((gene, at) => Math.abs(gene - batches[0][0][at])));
  };
  expect(distanceFromFirst("comma")).toBeGreaterThan(3 * distanceFromFirst("plus"));
});

test.each([
  ["de", { crossoverRate: 0 }],
  ["abc", { modificationRate: 0 }],
])("%s changes one gene when its rate is 0", (name, settings) => {
  const [first, second] = batchesOf({ name, settings }, 2);
  expect(second.map((genome, member) => differences(genome, first[member]))).toEqual(Array(10).fill(1));
});

test("a bee scouts only once its source is exhausted", () => {
  const scoutsWith = (limit) => {
    let samples = 0;
    const space = { ...unitCube(1), sample: () => Float32Array.of(1 / ++samples) };
    batchesOf({ name: "abc", space, settings: { limit } }, 10, () => 1);
    return samples - 10;
  };
  expect([scoutsWith(1), scoutsWith(100)]).toEqual([4, 0]);
});

test("a competitive swarm scores only its losers", () => {
  expect(batchesOf({ name: "cso", population: 7 }, 3).map((batch) => batch.length)).toEqual([7, 3, 3]);
});
