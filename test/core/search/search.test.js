import { describe, expect, test } from "vitest";
import { decode, encode } from "../../../shared/core/codec.ts";
import { randomStream } from "../../../shared/core/numeric/random.ts";
import { optimizers } from "../../../shared/core/optimizers/registry.ts";
import { evaluateBatch, joinEvaluations, splitBatch } from "../../../shared/core/search/evaluation.ts";
import { Search } from "../../../shared/core/search/search.ts";
import { planOf, runSearch } from "../optimizers/problems.js";

const sphere = (genome) => genome.reduce((total, gene) => total + (gene - 0.3) ** 2, 0);

describe.each(Object.keys(optimizers))("%s", (name) => {
  test.each([1, 10, 95])("scores exactly %i candidates", (budget) => {
    let calls = 0;
    const { outcome } = runSearch({ name, evaluations: budget, objective: () => calls++ });
    expect([calls, outcome.evaluations]).toEqual([budget, budget]);
  });

  test("ends alike when saved and restored after every generation", () => {
    const plan = planOf({ name, evaluations: 200 });
    let search = new Search(plan, randomStream(0));
    while (!search.done) {
      search.advance(evaluateBatch(sphere, search.pending));
      search = new Search(plan, decode(encode(search.checkpoint()), "checkpoint"));
    }
    expect(search.outcome).toEqual(runSearch({ name, evaluations: 200, objective: sphere }).outcome);
  });

  test("ranks candidates that throw or give NaN last, and counts them", () => {
    let calls = 0;
    const flaky = (genome) => {
      calls++;
      if (calls % 6 === 0) throw new Error("no luck");
      return calls % 6 === 3 ? Number.NaN : sphere(genome);
    };
    const { outcome } = runSearch({ name, evaluations: 300, objective: flaky });
    expect(outcome.failures).toBe(100);
    expect(outcome.best.loss).toBe(sphere(outcome.best.genome));
  });

  test("has a checkpoint whose size levels off", () => {
    const sizeAfter = (budget) =>
      encode(runSearch({ name, evaluations: budget, objective: sphere }).checkpoint()).length;
    expect(sizeAfter(20_000)).toBeLessThan(1.1 * sizeAfter(2500));
  });
});

test.each([1, 3, 7, 50])("%i shards give the losses of the whole batch", (shards) => {
  const genomes = new Search(planOf({ name: "random", evaluations: 10 }), randomStream(0)).pending;
  const parts = splitBatch(genomes, shards);
  expect(parts).toHaveLength(Math.min(shards, 10));
  expect(joinEvaluations(parts.map((part) => evaluateBatch(sphere, part)))).toEqual(
    evaluateBatch(sphere, genomes),
  );
});
