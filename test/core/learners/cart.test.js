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

test.each([
  ["cart", 2, {}],
  ["cart", 5, {}],
  ["cart", 0, {}],
  ["forest", 2, { bootstrap: false, trees: 3 }],
  ["forest", 3, { bootstrap: false, trees: 3, criterion: "entropy" }],
])("%s with %i classes and %j splits indicators as it does any number", (model, classCount, options) => {
  const random = randomStream("indicators", classCount);
  const shares = Array.from({ length: 70 }, (_, column) => (column === 40 ? 0 : random()));
  const rowOf = (noise) =>
    shares.map((share, column) =>
      column % 9 === 0 ? Math.floor(50 * random()) : (random() < share ? 3 : -1) + noise(),
    );
  const known = Array.from({ length: 400 }, () => rowOf(() => 0));
  const fresh = Array.from({ length: 101 }, () => rowOf(() => Math.floor(7 * random()) - 3));
  const y = known.map(() => Math.floor((classCount || 16) * random()));
  const weights = y.map(() => 1 + Math.floor(3 * random()));
  // Two more rows, of no weight, give each column more values or none.
  const predictWith = (first, second) => {
    const fold = foldOf({ X: [...known, first, second, ...fresh], y: [...y, 0, 0], classCount });
    const refit = prepare(model, { ...fold, once: true }, { options, probabilities: true });
    return refit({ mask: new Uint8Array(70).fill(1), weights: Float64Array.of(...weights, 0, 0) });
  };
  expect(predictWith(known[0], known[1])).toEqual(
    predictWith(new Array(70).fill(-60), new Array(70).fill(-70)),
  );
});

test("a narrow table is fitted in the memory that a wide one has just used", () => {
  const random = randomStream("wide");
  const fitOnce = (columns) => {
    const X = Array.from({ length: 30 }, () => Array.from({ length: columns }, random));
    const y = X.map((_, row) => row % 2);
    const fold = { ...foldOf({ X: [...X, ...X], y, classCount: 2 }), once: true };
    expect([...prepare("cart", fold)({ mask: new Uint8Array(columns).fill(1) }).values]).toEqual(y);
  };
  for (let columns = 4; columns < 400; columns += 9) for (const own of [columns, 1]) fitOnce(own);
});
