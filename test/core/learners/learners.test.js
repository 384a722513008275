import { describe, expect, test } from "vitest";
import { learners } from "../../../shared/core/learners/registry.ts";
import { argmax } from "../../../shared/core/numeric/arrays.ts";
import { randomStream } from "../../../shared/core/numeric/random.ts";
import { defaultsOf } from "../../../shared/core/parameters.ts";
import { readFixture } from "../../support/files.js";
import { matrixOf } from "../../support/tables.js";

const problems = readFixture("learners.json");

function foldOf({ X, y, trainRows, classCount }) {
  const [train, validation] = [matrixOf(X.slice(0, trainRows)), matrixOf(X.slice(trainRows))];
  return { train, validation, targets: Float64Array.from(y.slice(0, trainRows)), classCount };
}

function prepare(model, fold, { options, probabilities = false } = {}) {
  const parameters = { ...defaultsOf(learners[model].parameters), ...options };
  return learners[model].prepare(fold, { parameters, probabilities, seed: "0" });
}

describe.each(problems)("as scikit-learn, on a $kind table with $classCount classes", (problem) => {
  test.each(problem.fits)(
    "$model $options, fit %#",
    ({ model, options, mask, weights, repeated, expected }) => {
      const training = {
        mask: Uint8Array.from(mask),
        weights: weights && Float64Array.from(weights),
        repeated,
      };
      const withProbabilities = prepare(model, foldOf(problem), { options, probabilities: true })(training);
      const { values } = prepare(model, foldOf(problem), { options })(training);
      expect(withProbabilities.values).toEqual(values);
      expect(expected.filter(Boolean).length).toBeGreaterThan(10);
      for (const [row, answer] of expected.entries()) {
        if (!answer) continue;
        if (problem.classCount === 0) expect(values[row]).toBeCloseTo(answer[0], 6);
        else expect(values[row]).toBe(argmax(answer));
        for (let label = 0; label < problem.classCount; label++) {
          expect(withProbabilities.probabilities[label * values.length + row]).toBeCloseTo(answer[label], 5);
        }
      }
    },
  );
});

const pairings = Object.entries(learners).flatMap(([model, { problems: known }]) =>
  problems
    .filter(
      ({ kind, classCount }) =>
        kind === "plain" && known.includes(classCount ? "classification" : "regression"),
    )
    .map((problem) => ({ model, problem, classCount: problem.classCount })),
);

describe.each(pairings)("$model with $classCount classes", ({ model, problem }) => {
  test("predicts the very same whatever was fitted before", () => {
    const fold = foldOf(problem);
    const random = randomStream("refits");
    const refit = prepare(model, fold, { probabilities: true });
    for (let fit = 0; fit < 200; fit++) {
      const mask = new Uint8Array(fold.train.columns).map(
        (_, column) => column === fit % 6 || random() < 0.4,
      );
      const weights = fit % 50 === 30 ? fold.targets.map(() => Math.floor(3 * random())) : undefined;
      const predictions = refit({ mask, weights });
      if (fit % 10 < 2)
        expect(predictions).toEqual(prepare(model, fold, { probabilities: true })({ mask, weights }));
    }
  });

  test("learns from the one row that carries weight", () => {
    const fold = foldOf(problem);
    const weights = fold.targets.map((_, row) => (row === 7 ? 2 : 0));
    const { values } = prepare(model, fold)({ mask: new Uint8Array(6).fill(1), weights, repeated: true });
    for (const value of values) expect(value).toBeCloseTo(fold.targets[7], 9);
  });

  test("falls back on the targets when every column is constant", () => {
    const X = Array.from({ length: 9 }, () => [0.1, 7]);
    const y = [0, 1, 1, 1, 1, 1, 2 % (problem.classCount || 9)];
    const fold = foldOf({ X, y, trainRows: 7, classCount: problem.classCount });
    for (const value of prepare(model, fold)({ mask: Uint8Array.of(1, 1) }).values)
      expect(value).toBeCloseTo(1, 9);
  });
});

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
