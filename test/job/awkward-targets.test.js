import { expect, test } from "vitest";
import { randomIndex, randomStream } from "../../shared/core/numeric/random.ts";
import { principalComponents } from "../../shared/core/operators/pca.ts";
import { withSynthetic } from "../../shared/core/resampling/sample.ts";
import { leadOf } from "../../shared/results/report/verdict-words.ts";
import { resolveOn, runOn } from "../support/jobs.js";
import { matrixOf } from "../support/tables.js";

const records = (describeRow, rows = 260) => {
  const random = randomStream("awkward");
  return Array.from({ length: rows }, (_, row) => describeRow(random, row));
};

test("synthetic rows keep whole numbers and flags whole, and still mix fractions", async () => {
  const table = records((random, row) => ({
    flag: +(random() < 0.5),
    kids: randomIndex(random, 5),
    size: random(),
    outcome: row % 5 ? "no" : "yes",
  }));
  const { findings } = await runOn(table, { task: "sample", method: "smote", check: 0 });
  const [flag, kids, size] = findings[0].fitted().training.features.map(({ values }) => new Set(values));
  expect([[...flag].sort(), [...kids].sort()]).toEqual([
    [0, 1],
    [0, 1, 2, 3, 4],
  ]);
  expect(size.size).toBeGreaterThan(table.length + 100);
});

test("a target that may be codes gets a note, and a synthetic row takes one of its two rows' values", async () => {
  const table = records((random, row) => ({ x: random(), outcome: row % 26 }));
  expect(resolveOn(table, { task: "sample" }).notes.join()).toContain("--problem classification");
  const { findings } = await runOn(table, { task: "sample", method: "none", check: 0 });
  const mixed = withSynthetic(findings[0].dataset, {
    parents: Int32Array.of(3, 3),
    neighbours: Int32Array.of(11, 11),
    gaps: Float64Array.of(0.4, 0.6),
  });
  expect([...mixed.target.values.slice(-2)]).toEqual([3, 11]);
});

test.each([
  [
    "a count with a rare value",
    (random, row) => ({ x: random(), outcome: row ? row % 4 : 9 }),
    { task: "select" },
    "--problem regression",
  ],
  [
    "a target whose squares overflow",
    (random) => ({ x: random(), outcome: 1e200 * random() }),
    { task: "select" },
    "limit is 1e+150",
  ],
  [
    "a target beyond a formula's floats",
    (random) => ({ x: random(), outcome: 1e40 * random() }),
    { task: "gp" },
    "limit is 1e+30",
  ],
])("%s is refused with its remedy", (_, describeRow, options, remedy) => {
  expect(() => resolveOn(records(describeRow), options)).toThrow(remedy);
});

test("PCA says when its columns are too large", () => {
  expect(() =>
    principalComponents(
      matrixOf([
        [1e300, 1],
        [-1e300, 2],
        [0, 4],
      ]),
      1,
    ),
  ).toThrow("too large for PCA");
});

test("a tiny gain is shown with its exponent", async () => {
  const table = records((random) => ({ a: random(), b: random() })).map(({ a, b }) => ({
    a,
    b,
    outcome: 1e-9 * (a + b),
  }));
  const { result } = await runOn(table, { task: "gp", check: 2, terms: 2, evaluations: 200 });
  expect(leadOf(result).sentences[0]).toMatch(/a gain of \+[\d.]+e-1\d/);
});
