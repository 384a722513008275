import { quantile, sampleCorrelation } from "simple-statistics";
import { describe, expect, test } from "vitest";
import { mean, variance } from "../../../shared/core/numeric/arrays.ts";
import { randomStream } from "../../../shared/core/numeric/random.ts";
import { bitStrings } from "../../../shared/core/optimizers/bit-strings.ts";
import { levyNoise, normalNoise, uniformNoise } from "../../../shared/core/optimizers/noise.ts";
import { bounceFrom, clampGene, unitCube } from "../../../shared/core/optimizers/unit-cube.ts";

describe.each([
  ["real", unitCube, Float32Array],
  ["binary", bitStrings, Uint8Array],
])("with %s genes", (_, spaceOf, Type) => {
  const cross = (name, size, random) =>
    spaceOf(size).crossovers[name](new Type(size), new Type(size).fill(1), random);

  test("alternating crossover takes the even genes from the first parent", () => {
    expect(cross("alternating", 70, randomStream(0)).join("")).toBe("01".repeat(35));
  });

  test("one-point crossover cuts anywhere between two genes", () => {
    const random = randomStream(0);
    const children = Array.from({ length: 50 }, () => cross("one-point", 4, random).join(""));
    expect(new Set(children)).toEqual(new Set(["0111", "0011", "0001"]));
  });

  test("the default crossover is uniform, and it and the samples are unbiased", () => {
    const space = spaceOf(10_000);
    expect(space.crossover).toBe(space.crossovers.uniform);
    expect(mean(cross("uniform", 10_000, randomStream(0)))).toBeCloseTo(0.5, 1.5);
    expect(mean(space.sample(randomStream(0)))).toBeCloseTo(0.5, 1.5);
  });

  test.each([0, 0.1, 1])(
    "mutation changes a share of %d of the genes, and no operator changes a parent",
    (rate) => {
      const [space, parent, random] = [spaceOf(10_000), new Type(10_000), randomStream(0)];
      space.crossover(parent, space.sample(random), random);
      expect(mean(space.mutate(parent, rate, random).map(Math.ceil))).toBeCloseTo(rate, 1.7);
      expect(mean(parent)).toBe(0);
    },
  );
});

test("a bit string's own crossover is the one that it was made with, and mutation flips", () => {
  const space = bitStrings(4, "alternating");
  const child = space.crossover(Uint8Array.of(0, 0, 0, 0), Uint8Array.of(1, 1, 1, 1), randomStream(0));
  expect([child.join(""), space.mutate(child, 1, randomStream(0)).join("")]).toEqual(["0101", "1010"]);
});

test("genes stop at the walls, or bounce from them", () => {
  expect([-1e30, -0.3, 0, 0.25, 1, 1.3, 1e30].map(clampGene)).toEqual([0, 0, 0, 0.25, 1, 1, 1]);
  const bounced = bounceFrom(new Float32Array(4).fill(0.5), Float32Array.of(0.25, 0.75, -0.75, 2.25));
  expect([...bounced]).toEqual([0.75, 0.75, 0.25, 0.75]);
});

describe("noise", () => {
  const COUNT = 50_000;
  const listed = (noise) => [...noise.subarray(0, COUNT)];

  test("is uniform below 1, and finer than its table", () => {
    const values = listed(uniformNoise(COUNT, randomStream(0)));
    expect(values.every((value) => value >= 0 && value < 1)).toBe(true);
    for (const share of [0.1, 0.5, 0.9]) expect(quantile(values, share)).toBeCloseTo(share, 2);
    expect(new Set(values).size).toBeGreaterThan(0.9 * COUNT);
  });

  test.each([1, 2, 64, 4096])("is not correlated %i genes apart", (lag) => {
    const values = listed(uniformNoise(COUNT, randomStream(0)));
    expect(Math.abs(sampleCorrelation(values.slice(lag), values.slice(0, -lag)))).toBeLessThan(0.02);
  });

  test("is standard normal", () => {
    const values = listed(normalNoise(COUNT, randomStream(0)));
    expect(mean(values)).toBeCloseTo(0, 1.5);
    expect(variance(values)).toBeCloseTo(1, 0.8);
    expect(quantile(values, 0.975)).toBeCloseTo(1.96, 0.6);
  });

  test.each([1, 1.5])("has a Lévy tail that falls with the exponent %d", (exponent) => {
    const lengths = listed(levyNoise(COUNT, exponent, randomStream(0))).map(Math.abs);
    expect(1 / Math.log10(quantile(lengths, 0.99) / quantile(lengths, 0.9))).toBeCloseTo(exponent, 0.3);
  });
});
