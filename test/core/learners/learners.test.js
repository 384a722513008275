import { describe, expect, test } from "vitest";
import { learners } from "../../../shared/core/learners/registry.ts";
import { argmax } from "../../../shared/core/numeric/arrays.ts";
import { readFixture } from "../../support/files.js";
import { fitAll, foldOf, prepare } from "./folds.js";

describe.each(readFixture("learners.json"))(
  "as its peer, on a $kind table with $classCount classes",
  (problem) => {
    test.each(problem.fits)("$model $options, training $training", (fit) => {
      const { model, options, digits, expected } = fit;
      const { mask, weights, repeated } = problem.trainings[fit.training];
      const training = {
        mask: Uint8Array.from(mask),
        weights: weights && Float64Array.from(weights),
        repeated,
      };
      const { values, probabilities } = prepare(model, foldOf(problem), { options, probabilities: true })(
        training,
      );
      expect(prepare(model, foldOf(problem), { options })(training).values).toEqual(values);
      expect(expected.filter(Boolean).length).toBeGreaterThan(5);
      for (const [row, answer] of expected.entries()) {
        if (!answer) continue;
        if (problem.classCount === 0) expect(values[row]).toBeCloseTo(answer[0], digits);
        else expect(values[row]).toBe(argmax(answer));
        for (let label = 0; label < problem.classCount; label++) {
          expect(probabilities[label * values.length + row]).toBeCloseTo(answer[label], Math.min(digits, 5));
        }
      }
    });
  },
);

describe.each(Object.keys(learners))("%s", (model) => {
  const classCount = learners[model].problems.includes("classification") ? 2 : 0;

  test("falls back on the targets when every column is constant", () => {
    const X = Array.from({ length: 9 }, () => [0.1, 7]);
    const { values } = fitAll(model, { X, y: [1, 1, 0, 1, 1, 1, classCount ? 1 : 2], classCount });
    for (const value of values) expect(value).toBeCloseTo(1, 9);
  });

  test("predicts a row far beyond the training rows", () => {
    const X = Array.from({ length: 40 }, (_, row) => [row < 20 ? -1 - row / 20 : row / 20, row % 3]);
    const y = X.map(([value]) => Number(value > 0));
    const { values, probabilities } = fitAll(model, { X: [...X, [1e60, -1e60], [1.5, 1]], y, classCount });
    expect([...values, ...probabilities].every(Number.isFinite)).toBe(true);
    expect(values[1]).toBeGreaterThan(0.5);
  });
});
