import { expect, test } from "vitest";
import { checkOptimizer } from "../../../shared/core/conformance/optimizer.ts";
import { optimizers } from "../../../shared/core/optimizers/registry.ts";

test.each(Object.keys(optimizers))("%s conforms", (name) => {
  expect(() => checkOptimizer(optimizers[name])).not.toThrow();
});

const extremes = Object.entries(optimizers).flatMap(([name, { parameters }]) =>
  Object.entries(parameters).flatMap(([setting, { choices, min, max = 1000 }]) =>
    (choices ?? (min === undefined ? [] : [min, max])).map((value) => [name, setting, value]),
  ),
);

test.each(extremes)("%s conforms when %s is %s", (name, setting, value) => {
  expect(() => checkOptimizer(optimizers[name], { [setting]: value })).not.toThrow();
});

const sampleOne = (_state, { space, random }) => [space.sample(random)];
let calls = 0;

test.each([
  ["lacks a method", { tell: undefined }, /needs the object/],
  ["asks for nothing", { ask: () => [] }, /empty batch/],
  ["asks for ordinary arrays", { ask: () => [[0.5]] }, /not a Float32Array of 1 genes/],
  ["leaves the cube", { ask: () => [Float32Array.of(1.5)] }, /1.5, which is outside/],
  [
    "makes real vectors without saying so",
    { ask: (_, { space }) => [new Float32Array(space.size)] },
    /binary genes.*set needsRealGenes/,
  ],
  ["keeps a Map", { start: () => ({ seen: [new Map()] }) }, /state.seen.0 is not plain data/],
  ["keeps a function", { start: () => ({ next() {} }) }, /state.next is not plain data/],
  ["changes what it is told of", { tell: (_, { genomes }) => genomes[0].fill(0) }, /changed a genome/],
  [
    "remembers outside its state",
    { ask: (_, { space }) => [new Float32Array(space.size).fill(1 / ++calls)] },
    /two searches with one seed differed/,
  ],
  [
    "relies on a shared reference",
    {
      start() {
        const counter = { count: 1 };
        return { written: counter, read: counter };
      },
      ask: (state, { space }) => [new Float32Array(space.size).fill(1 / state.read.count)],
      tell: (state) => state.written.count++,
    },
    /saved and restored/,
  ],
  [
    "turns a failure into NaN",
    {
      needsRealGenes: true,
      start: () => ({ loss: 0 }),
      ask: (state, { space }) => [new Float32Array(space.size).fill(0 * state.loss)],
      tell: (state, { losses }) => Object.assign(state, { loss: losses[0] }),
    },
    /some failed candidates: it asked for the gene NaN/,
  ],
])("an optimizer that %s is refused", (_, fault, message) => {
  expect(() => checkOptimizer({ ...optimizers.random, ask: sampleOne, ...fault })).toThrow(message);
});
