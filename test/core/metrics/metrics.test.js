import { expect, test } from "vitest";
import { metrics } from "../../../shared/core/metrics/registry.ts";
import { bestThreshold } from "../../../shared/core/metrics/scorers.ts";
import { readFixture } from "../../support/files.js";

const cases = readFixture("metrics.json").flatMap((problem) =>
  Object.entries(problem.scores).map(([name, expected]) => ({
    ...problem,
    name,
    expected,
    weighted: Boolean(problem.weights),
  })),
);

test.each(cases)("$name agrees with scikit-learn on $classCount classes, weighted: $weighted", (given) => {
  const score = metrics[given.name].prepare({
    ...given,
    values: Float64Array.from(given.truth),
    weights: given.weights && Float64Array.from(given.weights),
  });
  const predictions = {
    values: Float64Array.from(given.values),
    probabilities: Float64Array.from(given.probabilities),
  };
  expect(score(predictions)).toBeCloseTo(given.expected, 10);
  // A scorer reuses its buffers, so the second call must agree too.
  expect(score(predictions)).toBeCloseTo(given.expected, 10);
});

test("every metric has a fixture", () => {
  expect(new Set(cases.map(({ name }) => name))).toEqual(new Set(Object.keys(metrics)));
});

test("with no positive row, the tuned threshold is a number above every probability", () => {
  const positive = Array.from({ length: 100 }, (_, row) => (row + 1) / 200);
  const values = new Float64Array(100);
  const probabilities = Float64Array.from([...positive.map((probability) => 1 - probability), ...positive]);
  const truth = { values, classCount: 2, positive: 1 };
  expect(bestThreshold({ metric: "accuracy" }, truth, { values, probabilities })).toBe(0.75);
});
