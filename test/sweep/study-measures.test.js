import { describe, expect, test } from "vitest";
import {
  binomialTail,
  judgePair,
  learnOrder,
  normalisedDistance,
  preprocessingImpact,
  sharesOfWins,
} from "../../shared/sweep/study-measures.ts";

describe("studies", () => {
  const full = (score) => ({ score, full: true });
  const partial = (score) => ({ score, full: false });

  test.each([
    [full(2), full(1), "forward"],
    [partial(1), full(2), "backward"],
    [full(1), full(1), "no evidence"],
    [full(1), partial(1), "no evidence"],
    [partial(0.1 + 0.2), partial(0.3), "no evidence"],
    [full(1), partial(2), "invalid"],
    [partial(2), partial(1), "invalid"],
  ])("%j against %j is %s", (forward, backward, outcome) => {
    expect(judgePair(forward, backward)).toBe(outcome);
  });

  test("the binomial tail includes the count itself", () => {
    expect([binomialTail(5, 5), binomialTail(8, 10), binomialTail(0, 0)]).toEqual([1 / 32, 56 / 1024, 1]);
  });

  test("an order becomes a rule only when its wins are significant", () => {
    const wins = (forward, backward) => [
      ...Array(forward).fill("forward"),
      ...Array(backward).fill("backward"),
      "invalid",
    ];
    expect(learnOrder("NF", wins(8, 2)).rule).toBeUndefined();
    expect(learnOrder("NF", wins(9, 1)).rule).toBe("NF");
    expect(learnOrder("NF", wins(0, 5)).rule).toBe("FN");
  });

  test("distance and impact are shares of a gain, and undefined without one", () => {
    expect(normalisedDistance({ baseline: 50, effective: 59, exhaustive: 60 })).toBe(0.9);
    expect(normalisedDistance({ baseline: 50, effective: 50, exhaustive: 50 })).toBeUndefined();
    expect(preprocessingImpact({ baseline: 50, preprocessed: 56, tuned: 52 })).toBe(0.75);
    expect(preprocessingImpact({ baseline: 50, preprocessed: 50, tuned: 50 })).toBeUndefined();
  });

  test("prototypes that draw share the win", () => {
    const scores = (...values) => values.map((score, at) => ({ prototype: "ABC"[at], score }));
    expect(sharesOfWins([scores(1, 2, 0), scores(3, 3, 0)])).toEqual([
      { prototype: "B", share: 0.75 },
      { prototype: "A", share: 0.25 },
      { prototype: "C", share: 0 },
    ]);
  });
});
