import { expect, test } from "vitest";
import { exp, log, pow } from "../../../shared/core/numeric/portable-math.ts";
import { randomStream, restoreRandom } from "../../../shared/core/numeric/random.ts";

test("paths that read alike give different streams", () => {
  const paths = [[1], [11], [1, 1], ["1"], [1, 11], [11, 1]];
  expect(new Set(paths.map((path) => randomStream(...path)())).size).toBe(paths.length);
});

test("a restored stream goes on where it stopped", () => {
  const random = randomStream(5);
  random();
  const restored = restoreRandom(random.state());
  expect([restored(), restored()]).toEqual([random(), random()]);
});

test("the portable functions agree with Math's to rounding", () => {
  for (const x of [1e-9, 0.3, 1, 2.5, 40]) {
    expect(exp(x) / Math.exp(x)).toBeCloseTo(1, 14);
    expect(log(x)).toBeCloseTo(Math.log(x), 14);
    expect(pow(x, 3.5) / x ** 3.5).toBeCloseTo(1, 14);
  }
  expect(log(0)).toBe(-Infinity);
});
