import { describe, expect, test } from "vitest";
import { mean } from "../../../shared/core/numeric/arrays.ts";
import { fitAll, foldOf, prepare } from "./folds.js";

describe("forest", () => {
  // A tree gets a row right if it drew that row. Otherwise it takes a neighbour's target.
  const X = Array.from({ length: 200 }, (_, row) => [row]);
  const ownClasses = { X: [...X, ...X], y: X.map(([row]) => row % 20), classCount: 20 };
  const ownShare = ({ probabilities }) => mean(X.map(([row]) => probabilities[(row % 20) * 200 + row]));

  test("leaves a row out of 1/e of its trees, and a row with two copies out of 1/e²", () => {
    const refit = prepare("forest", foldOf(ownClasses), { probabilities: true });
    const mask = Uint8Array.of(1);
    expect(ownShare(refit({ mask }))).toBeCloseTo(1 - Math.exp(-1), 1);
    expect(ownShare(refit({ mask, weights: new Float64Array(200).fill(2) }))).toBeCloseTo(
      1 - Math.exp(-1),
      1,
    );
    expect(ownShare(refit({ mask, weights: new Float64Array(200).fill(2), repeated: true }))).toBeCloseTo(
      1 - Math.exp(-2),
      1,
    );
  });

  test("draws other rows under another seed", () => {
    const [first, second] = ["0", "1"].map((seed) =>
      fitAll("forest", ownClasses, { seed, options: { trees: 3 } }),
    );
    expect(first.values).not.toEqual(second.values);
  });

  test.each([
    { splitColumns: 0, drawn: 4 },
    { splitColumns: 12, drawn: 12 },
  ])("offers a split $drawn of 16 columns when splitColumns is $splitColumns", ({ splitColumns, drawn }) => {
    const y = [0, 0, 1, 1];
    const rows = y.map((label, row) => [label, ...Array(15).fill(row % 2)]);
    const options = { trees: 1000, maxDepth: 1, bootstrap: false, splitColumns };
    const { probabilities } = fitAll("forest", { X: [...rows, rows[0]], y, classCount: 2 }, { options });
    expect(2 * probabilities[0] - 1).toBeCloseTo(drawn / 16, 1);
  });

  test("looks further when the drawn columns are constant", () => {
    const rows = [0, 1].map((label) => [...Array(30).fill(3), label]);
    const options = { bootstrap: false, splitColumns: 1 };
    const { probabilities } = fitAll(
      "forest",
      { X: [...rows, ...rows], y: [0, 1], classCount: 2 },
      { options },
    );
    expect([...probabilities]).toEqual([1, 0, 0, 1]);
  });
});
