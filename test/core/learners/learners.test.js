import { describe, expect, test } from "vitest";
import { argmax } from "../../../shared/core/numeric/arrays.ts";
import { randomStream } from "../../../shared/core/numeric/random.ts";
import { readFixture } from "../../support/files.js";
import { foldOf, prepare } from "./folds.js";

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

describe("cart", () => {
  test("splits where no single column gains anything", () => {
    const X = [
      [0, 0],
      [0, 1],
      [1, 0],
      [1, 1],
    ];
    const fold = foldOf({ X: [...X, ...X], y: [0, 1, 1, 0], trainRows: 4, classCount: 2 });
    expect([...prepare("cart", fold)({ mask: Uint8Array.of(1, 1) }).values]).toEqual([0, 1, 1, 0]);
  });

  test("grows a tree thousands of splits deep", () => {
    const X = Array.from({ length: 4000 }, (_, row) => [row - 2000]);
    const y = X.map((_, row) => row % 2);
    const refit = prepare("cart", foldOf({ X: [...X, ...X], y, trainRows: X.length, classCount: 2 }));
    expect([...refit({ mask: Uint8Array.of(1) }).values]).toEqual(y);
  });

  test("predicts alike after its memory of nodes has filled up", () => {
    const random = randomStream("wide");
    const X = Array.from({ length: 60 }, () => Array.from({ length: 40_000 }, random));
    const fold = foldOf({ X, y: X.map(random), trainRows: 40, classCount: 0 });
    const masks = [0, 1, 2, 3, 4].map((first) => new Uint8Array(40_000).fill(1, 3 * first, 3 * first + 3));
    const refit = prepare("cart", fold);
    const unremembered = masks.map((mask) =>
      refit({ mask, weights: new Float64Array(40).fill(1) }).values.slice(),
    );
    for (let fit = 0; fit < 100; fit++)
      expect(refit({ mask: masks[fit % 5] }).values).toEqual(unremembered[fit % 5]);
  });
});
