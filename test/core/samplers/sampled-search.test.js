import { expect, test } from "vitest";
import { mean, range } from "../../../shared/core/numeric/arrays.ts";
import { randomStream } from "../../../shared/core/numeric/random.ts";
import { optimizers } from "../../../shared/core/optimizers/registry.ts";
import { unitCube } from "../../../shared/core/optimizers/unit-cube.ts";
import { defaultsOf } from "../../../shared/core/parameters.ts";
import { sampledUnit } from "../../../shared/core/samplers/sampled-search.ts";
import { parseStack } from "../../../shared/core/samplers/stacks.ts";
import { joinEvaluations, splitBatch } from "../../../shared/core/search/evaluation.ts";

function unitOf(name, stack, prepare) {
  const optimizer = optimizers[name];
  const plan = {
    optimizer,
    parameters: defaultsOf(optimizer.parameters),
    space: unitCube(3),
    population: 10,
    evaluations: 200,
    sizeOf: ([gene]) => Math.round(4 * gene),
  };
  const sampling = {
    levels: parseStack(stack),
    pool: () => [range(1000)],
    finalists: 4,
    stream: randomStream,
  };
  return sampledUnit(plan, { ...sampling, prepare });
}

function finish(unit) {
  const search = unit.open({});
  while (!search.done) search.advance(unit.evaluate({ genomes: search.pending, sample: search.sample }));
  return search.outcome;
}

test.each(Object.keys(optimizers))(
  "%s is not swayed by samples that are easier or harder for all",
  (name) => {
    const bowl = (genome) => Math.round(1e6 * mean(genome.map((gene) => (gene - 0.3) * (gene - 0.3))));
    const steady = finish(unitOf(name, "rss:10:2", () => bowl));
    const shifting = finish(unitOf(name, "rss:10:2", (rows) => (genome) => bowl(genome) + 1e4 * rows[0]));
    expect(shifting.finalists).toEqual(steady.finalists);
    expect(shifting.evaluations).toBe(200);
  },
);

test("an objective is prepared only when the sample changes, and the finalists differ and end with the best", () => {
  const samples = [];
  const { finalists, best } = finish(
    unitOf("ga", "rss:5:4", (rows) => {
      samples.push(rows);
      return ([gene]) => Math.abs(gene - rows[2] / 1000);
    }),
  );
  expect(samples.map((rows) => rows.length)).toEqual([5, 5, 5, 5, 5]);
  expect(new Set(finalists.map(String)).size).toBe(4);
  expect(finalists.at(-1)).toEqual(best.genome);
});

test("the shards' misses add up to the whole generation's", () => {
  const unit = unitOf("ga", "dss:8:1", (rows, misses) => ([gene]) => {
    rows.forEach((row, at) => {
      misses[at] += Number(gene < row / 1000);
    });
    return gene;
  });
  const { pending, sample } = unit.open({});
  const whole = unit.evaluate({ genomes: pending, sample });
  expect(Math.max(...whole.misses)).toBeGreaterThan(4);
  expect(
    joinEvaluations(splitBatch(pending, 3).map((genomes) => unit.evaluate({ genomes, sample }))),
  ).toEqual(whole);
});
