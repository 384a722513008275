import { expect, test } from "vitest";
import { mean } from "../../../shared/core/numeric/arrays.ts";
import { choiceSpace, INACTIVE } from "../../../shared/core/optimizers/choice-space.ts";
import { runSearch } from "./problems.js";

const LEVELS = [0, 1, 2, 3, 4];
const slot = [{ kind: ["none"] }, { kind: ["one"], a: LEVELS }, { kind: ["two"], a: LEVELS, b: LEVELS }];

test("a slot takes one grid's settings, and the other grids' genes are inactive", () => {
  const space = choiceSpace([slot, [{ fixed: [true] }]]);
  const genome = Float32Array.of(0.5, 1, 0.3, 0.3);
  expect(space.decode(genome)).toEqual([{ kind: "one", a: 4 }, { fixed: true }]);
  expect([...space.cellsOf(genome)]).toEqual([1, 4, INACTIVE, INACTIVE]);
  expect(space.candidates).toBe(1 + 5 + 25);
});

test("a space with nothing to choose can still be searched", () => {
  const space = choiceSpace([[{ fixed: [1] }]]);
  expect(runSearch({ name: "tpe", space, evaluations: 30, objective: () => 1 }).outcome.evaluations).toBe(30);
});

test("tpe beats random search in a conditional space", () => {
  const space = choiceSpace([slot, slot, slot]);
  const objective = (genome) =>
    mean(space.decode(genome).map(({ a = 0, b = 0 }) => Math.abs(a - 3) + Math.abs(b - 2)));
  const lossOf = (name) =>
    mean(
      LEVELS.map(
        (seed) =>
          runSearch({ name, space, objective, seed, population: 2, evaluations: 200 }).outcome.best.loss,
      ),
    );
  expect(lossOf("tpe")).toBeLessThan(0.3 * lossOf("random"));
});

test("tpe spends its budget on choices that it has not tried", () => {
  const space = choiceSpace([slot, slot]);
  const seen = new Set();
  const objective = (genome) => seen.add(space.cellsOf(genome).join()).size;
  runSearch({ name: "tpe", space, objective, population: 2, evaluations: 300 });
  expect(seen.size).toBeGreaterThan(295);
});
