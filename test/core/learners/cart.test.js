import { expect, test } from "vitest";
import { randomStream } from "../../../shared/core/numeric/random.ts";
import { foldOf, prepare } from "./folds.js";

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

test.each([0, 2, 3])(
  "predicts alike from remembered nodes of sparse columns, with %i classes",
  (classCount) => {
    const random = randomStream("refits", classCount);
    const X = Array.from({ length: 400 }, () =>
      [0.1, 0.3, 0.5, 0.8, 1, 1].map((share) => (random() < share ? random() - 0.3 : 0)),
    );
    const fold = foldOf({
      X,
      y: X.map(() => Math.floor((classCount || 8) * random())),
      trainRows: 300,
      classCount,
    });
    const [remembering, forgetful] = [0, 1].map(() => prepare("cart", fold, { probabilities: true }));
    for (let fit = 0; fit < 60; fit++) {
      const mask = new Uint8Array(6).map((_, column) => column === fit % 6 || random() < 0.4);
      expect(remembering({ mask })).toEqual(forgetful({ mask, weights: new Float64Array(300).fill(1) }));
    }
  },
);

test.each([
  { below: 1, above: 2, left: 1.5, right: 1.5000001 },
  { below: -2, above: -1, left: -1.5, right: -1.4999999 },
  { below: -1, above: 1, left: 0, right: 1e-40 },
  { below: 1, above: 1.0000001, left: 1, right: 1.0000001 },
  { below: -1e300, above: 1e300, left: 0, right: 1e300 },
])("between $below and $above, sends $left left and $right right", ({ below, above, left, right }) => {
  const fold = foldOf({ X: [[below], [above], [left], [right]], y: [0, 1], classCount: 2 });
  expect([...prepare("cart", fold)({ mask: Uint8Array.of(1) }).values]).toEqual([0, 1]);
});
