import { describe, expect, test } from "vitest";
import { Network } from "../../../shared/core/learners/network.ts";
import { mean, range, sum } from "../../../shared/core/numeric/arrays.ts";
import { randomStream } from "../../../shared/core/numeric/random.ts";
import { fitAll, foldOf } from "./folds.js";

describe("the perceptron", () => {
  test("has the gradient that nudging each weight shows, with dense and mostly usual columns", () => {
    const random = randomStream("gradient");
    const X = Array.from({ length: 12 }, () => [
      random(),
      random() < 0.2 ? 2 : -0.5,
      0.7,
      random() < 0.3 ? random() : 0,
    ]);
    const rows = 11;
    const network = new Network(foldOf({ X, y: Array(rows).fill(0), classCount: 0 }), {
      units: 23,
      mostOutputs: 3,
      batchRows: rows,
    });
    const { weights, scores } = network.space;
    const errors = scores.map((_, at) => (at % network.height < rows ? random() - 0.5 : 0));
    const loss = () => {
      network.forward(rows);
      return sum(scores.map((score, at) => score * errors[at]));
    };
    network.reset(range(4), 3, random);
    network.space.rows.set(range(rows));
    const learnt = range(weights.length).filter((at) => weights[at] !== 0);
    const before = loss();
    scores.set(errors);
    network.backward(rows);
    const misses = Array.from(learnt, (at) => {
      const weight = weights[at];
      weights[at] += 1e-3;
      const slope = (loss() - before) / 1e-3;
      weights[at] = weight;
      return Math.abs(slope - weights[weights.length / 4 + at]);
    });
    expect(learnt.length).toBe(23 * (4 + 1 + 3) + 3);
    // A nudge now and then switches a unit on or off.
    expect(misses.filter((miss) => miss > 2e-3).length).toBeLessThan(5);
  });

  const random = randomStream("quadrants");
  const X = Array.from({ length: 700 }, () => [4 * random() - 2, 4 * random() - 2]);
  const labels = X.map(([first, second]) => Number(first * second > 0));
  const quadrants = { X, y: labels.slice(0, 500), classCount: 2 };
  const accuracy = ({ values }) => mean(values.map((label, row) => label === labels[500 + row]));

  test("learns what no straight line can", () => {
    expect(accuracy(fitAll("mlp", quadrants))).toBeGreaterThan(0.95);
  });

  test("stops after eleven epochs that gain too little", () => {
    const stopped = fitAll("mlp", quadrants, { options: { tolerance: 10 } });
    expect(stopped).toEqual(fitAll("mlp", quadrants, { options: { maxEpochs: 12 } }));
    expect(stopped).not.toEqual(fitAll("mlp", quadrants, { options: { maxEpochs: 11 } }));
  });

  test("is flattened by a strong penalty", () => {
    for (const share of fitAll("mlp", quadrants, { options: { alpha: 1000 } }).probabilities) {
      expect(share).toBeCloseTo(0.5, 1);
    }
  });

  test("fails, and predicts nothing, when its loss overflows", () => {
    expect(() => fitAll("mlp", { X: [[0], [1], [2]], y: [0, 1e60], classCount: 0 })).toThrow("overflowed");
  });
});

test.each([{ options: { c: 1e-9 } }, { weights: new Float64Array(40).fill(1e-6) }])(
  "logistic regression gives the classes' shares when the penalty outweighs the rows, case %#",
  (setup) => {
    const X = Array.from({ length: 41 }, (_, row) => [row / 10, row % 3]);
    const y = X.slice(0, 40).map((_, row) => Number(row >= 30));
    expect(fitAll("logistic", { X, y, classCount: 2 }, setup).probabilities[1]).toBeCloseTo(0.25, 2);
  },
);
