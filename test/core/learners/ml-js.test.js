import { expect, test } from "vitest";
import { fromMlJs } from "../../../shared/core/learners/ml-js.ts";
import { fitAll, foldOf } from "./folds.js";

test("an ml.js estimator gets the kept columns, copies of rows, and classes numbered without gaps", () => {
  const calls = [];
  const estimator = {
    train: (...given) => calls.push(given),
    predict: (rows) => rows.map(([value]) => Number(value > 4)),
  };
  const learner = fromMlJs({ problems: ["classification"], create: () => estimator });
  const fold = foldOf({ X: [1, 2, 3, 4, 5].map((value) => [-value, value]), y: [2, 1, 0], classCount: 3 });
  const refit = learner.prepare(fold, { parameters: {}, probabilities: true, seed: "0" });
  const { values, probabilities } = refit({
    mask: Uint8Array.of(0, 1),
    weights: Float64Array.of(2, 0, 1),
    repeated: true,
  });
  expect(calls).toEqual([
    [
      [[1], [1], [3]],
      [1, 1, 0],
    ],
  ]);
  expect([...values]).toEqual([0, 2]);
  expect([...probabilities]).toEqual([1, 0, 0, 0, 0, 1]);
});

test("ml-cart finds a separable class of one row in 200", () => {
  const X = Array.from({ length: 200 }, (_, row) => [row]);
  const data = { X: [...X, [199], [100]], y: X.map(([row]) => Number(row === 199)), classCount: 2 };
  expect([...fitAll("ml-cart", data).values]).toEqual([1, 0]);
});

test.each([[[5, 5, 5, 9, 9, 9]], [[5, 5, 7, 7, 20, 20]]])("ml-cart takes the perfect splits of %j", (y) => {
  const X = y.map((_, row) => [row]);
  expect([...fitAll("ml-cart", { X: [...X, ...X], y, classCount: 0 }).values]).toEqual(y);
});

test("ml-cart gives a leaf's shares as probabilities", () => {
  const data = { X: [[0], [0], [0], [0], [0]], y: [0, 1, 1, 1], classCount: 3 };
  expect([...fitAll("ml-cart", data).probabilities]).toEqual([0.25, 0.75, 0]);
});
