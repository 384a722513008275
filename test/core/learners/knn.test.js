import { expect, test } from "vitest";
import { argsort, mean, sum } from "../../../shared/core/numeric/arrays.ts";
import { randomStream } from "../../../shared/core/numeric/random.ts";
import { fitAll, foldOf, prepare } from "./folds.js";

const draw = (random, count) => Math.floor(count * random());

// Whole numbers, so that distances are exact and ties are real.
const CELLS = {
  "spread-out values": (random) => draw(random, 200),
  "indicators that tie often": (random) => Number(random() < 0.08),
  "a large offset": (random) => 1e12 + draw(random, 9),
  "far-apart clusters": (random, column) => (column === 0 ? 1e6 * draw(random, 3) : draw(random, 4)),
  "rare outliers": (random) => (random() < 0.001 ? 3000 : draw(random, 9)),
  "huge units": (random) => 2 ** 200 * draw(random, 50),
  "tiny units": (random) => 2 ** -200 * draw(random, 50),
};
const GAPS = { euclidean: (gap) => gap * gap, manhattan: Math.abs };

const cases = Object.keys(CELLS).flatMap((kind) =>
  [
    { columns: 3, distance: "euclidean", k: 19 },
    { columns: 25, distance: "euclidean", k: 5 },
    { columns: 64, distance: "euclidean", k: 1 },
    { columns: 25, distance: "manhattan", k: 1 },
    // Long and narrow enough for a k-d tree.
    { rows: 4000, columns: 2, distance: "euclidean", k: 7 },
  ].map((setup) => ({ kind, ...setup })),
);

test.each(cases)("finds the $k earliest nearest by $distance in $columns columns of $kind", (setup) => {
  const { kind, rows = 301, columns, distance, k } = setup;
  const random = randomStream("knn", kind);
  const X = Array.from({ length: rows + 35 }, () =>
    Array.from({ length: columns }, (_, column) => CELLS[kind](random, column)),
  );
  const y = Array.from({ length: rows }, random);
  const { values } = fitAll("knn", { X, y, classCount: 0 }, { options: { k, distance } });
  for (const [at, query] of X.slice(rows).entries()) {
    const distances = y.map((_, row) =>
      sum(query.map((value, column) => GAPS[distance](value - X[row][column]))),
    );
    expect(values[at]).toBeCloseTo(
      mean(
        argsort(distances)
          .slice(0, k)
          .map((row) => y[row]),
      ),
      12,
    );
  }
});

test.each([false, true])(
  "a k-d tree counts copies and distances as brute force does, fitted once: %s",
  (once) => {
    const random = randomStream("knn tree");
    const narrow = Array.from({ length: 6100 }, () => [draw(random, 90), draw(random, 90)]);
    const y = Array.from({ length: 6000 }, () => draw(random, 3));
    const weights = Float64Array.from(y, () => draw(random, 3));
    const predict = (X) => {
      const refit = prepare(
        "knn",
        { ...foldOf({ X, y, classCount: 3 }), once },
        { options: { votes: "distance" }, probabilities: true },
      );
      return [...refit({ mask: new Uint8Array(X[0].length).fill(1), weights }).probabilities];
    };
    const tooWideForATree = narrow.map((row) => [...row, ...new Array(15).fill(0)]);
    expect(predict(narrow)).toEqual(predict(tooWideForATree));
  },
);

test("by distance, only rows that equal the query vote", () => {
  const data = { X: [[1], [1], [1.001], [5], [1]], y: [10, 20, 1000, 1000], classCount: 0 };
  expect([...fitAll("knn", data, { options: { k: 3, votes: "distance" } }).values]).toEqual([15]);
});
