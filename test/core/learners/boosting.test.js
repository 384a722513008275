import { describe, expect, test } from "vitest";
import { fitLearner } from "../../../shared/core/chain/fitted-learner.ts";
import { binFold } from "../../../shared/core/learners/boosting/bins.ts";
import { LIGHTGBM, settingsOf, XGBOOST } from "../../../shared/core/learners/boosting/libraries.ts";
import { learners } from "../../../shared/core/learners/registry.ts";
import { sum } from "../../../shared/core/numeric/arrays.ts";
import { randomStream } from "../../../shared/core/numeric/random.ts";
import { defaultsOf } from "../../../shared/core/parameters.ts";
import { preparationFor } from "../../../shared/core/preparation/training-set.ts";
import { toDataset } from "../../../shared/core/table/dataset.ts";
import { resolveOn, runOn, tableOfRecords } from "../../support/jobs.js";
import { noiseRecords, plantedRecords } from "../../support/tables.js";
import { fitAll, foldOf } from "./folds.js";

const settingsFor = (model, options) =>
  settingsOf(
    { ...defaultsOf(learners[model].parameters), ...options },
    { xgboost: XGBOOST, lightgbm: LIGHTGBM }[model],
  );
const alone = (options) => ({ task: "select", method: "none", ...options });

test("a column of many values is cut into bins of equal size, beside one for its commonest value", () => {
  const random = randomStream("bins");
  const X = Array.from({ length: 4081 }, (_, row) => [row % 2 ? random() ** 3 : 0]);
  const fold = foldOf({ X, y: Array(4080).fill(0), classCount: 0 });
  const [{ sizes, bins, cuts }] = binFold(fold, settingsFor("xgboost")).columns;
  expect([...sizes]).toEqual([2040, ...Array(255).fill(8)]);
  expect([...bins]).toEqual(
    X.slice(0, 4080).map(([value]) => cuts.filter((cut) => cut <= Math.fround(value)).length),
  );
});

test.each([
  [{ gamma: 3.9 }, [0, 2]],
  [{ gamma: 4.1 }, [1, 1]],
  [{ reg_alpha: 1 }, [0.5, 1.5]],
  [{ max_delta_step: 0.25 }, [0.75, 1.25]],
])("a split that gains 4 gives, under %j, %j", (own, expected) => {
  const data = { X: [[0], [0], [1], [1], [0], [1]], y: [0, 0, 2, 2], classCount: 0 };
  const options = { n_estimators: 1, learning_rate: 1, reg_lambda: 0, ...own };
  expect([...fitAll("xgboost", data, { options }).values]).toEqual(expected);
});

describe.each(["boosting", "xgboost", "lightgbm"])("%s", (model) => {
  test.each([[0], [1], [2]])(
    "sends blanks to the side of class %i, whose rows they are",
    async (blankClass) => {
      const records = Array.from({ length: 400 }, (_, row) => {
        const label = row % 4 === 3 ? blankClass : row % 2;
        return { x: row % 4 === 3 ? null : label + row / 1000, outcome: `class${label}` };
      });
      const stumps = { boosting: { maxDepth: 1 }, xgboost: { max_depth: 1 }, lightgbm: { max_depth: 1 } }[
        model
      ];
      const { result } = await runOn(records, alone({ model, modelOptions: stumps, metric: "accuracy" }));
      expect(result.verdict.score).toBeGreaterThan(0.98);
    },
  );

  test("learns every one of 300 levels", async () => {
    const random = randomStream("stores");
    const effects = Array.from({ length: 300 }, random);
    const records = Array.from({ length: 9000 }, (_, row) => ({
      store: `s${row % 300}`,
      outcome: effects[row % 300] + random() / 100,
    }));
    expect(
      (await runOn(records, alone({ model, metric: "r2", check: 2 }))).result.verdict.score,
    ).toBeGreaterThan(0.95);
  });

  test.each([1e-120, 1e120])("scales with a target that is %d times as large", (factor) => {
    const X = Array.from({ length: 120 }, (_, row) => [(row * 37) % 100]);
    const fit = (scale) =>
      fitAll(model, { X, y: X.slice(0, 100).map(([x]) => scale * x), classCount: 0 }).values;
    expect([...fit(factor)].map((value) => value / factor)).toEqual(
      [...fit(1)].map((value) => expect.closeTo(value, -1)),
    );
  });
});

test.each([["cart"], ["logistic"], ["boosting"]])("%s learns 60 shops of 7 rows each", async (model) => {
  const records = Array.from({ length: 420 }, (_, row) => ({
    shop: `s${row % 60}`,
    x: (row * 37) % 101,
    outcome: row % 60 < 30 ? "a" : "b",
  }));
  expect((await runOn(records, alone({ model }))).result.verdict.score).toBeGreaterThan(0.95);
});

describe("early stopping", () => {
  const treesFor = (records, options) => {
    const table = tableOfRecords(records);
    const [settings] = resolveOn(records, alone(options)).steps;
    const dataset = toDataset(table, settings);
    return fitLearner(dataset, preparationFor(dataset, "boosting"), { ...settings, seed: "0" }).model.trees
      .roots.length;
  };

  test("ends soon on noise, and late on a clean signal", () => {
    expect(treesFor(noiseRecords({ rows: 1000, oneIn: 2 }))).toBeLessThan(50);
    expect(treesFor(plantedRecords({ rows: 1000, classes: 0 }))).toBeGreaterThan(100);
  });

  test("holds whole groups back", () => {
    const records = noiseRecords({ rows: 100, oneIn: 2 }).flatMap((record, patient) =>
      Array.from({ length: 10 }, (_, visit) => ({ ...record, visit, patient })),
    );
    expect(treesFor(records, { ignore: ["patient"] })).toBeGreaterThan(100);
    expect(treesFor(records, { groupColumn: "patient" })).toBeLessThan(20);
  });
});

test.each([
  ["boosting", { rowShare: 0.5 }],
  ["xgboost", { colsample_bylevel: 0.5 }],
  ["lightgbm", { colsample_bynode: 0.5 }],
  ["lightgbm", { subsample: 0.5, subsample_freq: 2 }],
])("%s draws under %j, by its seed", (model, options) => {
  const random = randomStream("draws");
  const X = Array.from({ length: 220 }, () => [random(), random(), random(), random()]);
  const data = { X, y: X.slice(0, 200).map(sum), classCount: 0 };
  const [first, again, other] = ["0", "0", "1"].map(
    (seed) => fitAll(model, data, { options: { ...options }, seed }).values,
  );
  expect(again).toEqual(first);
  expect(other).not.toEqual(first);
});

describe("pasted settings", () => {
  const resolved = (model, modelOptions) =>
    resolveOn(plantedRecords(), alone({ model, modelOptions })).steps[0].modelOptions;

  test("may use other names, and have those that change nothing", () => {
    expect(
      resolved("xgb", { eta: 0.1, n_jobs: -1, objective: "binary:logistic", max_depth: "None" }),
    ).toMatchObject({ learning_rate: 0.1, max_depth: 6 });
    expect(resolved("LGBM", { min_data_in_leaf: 5, verbose: -1 })).toMatchObject({
      min_child_samples: 5,
      num_leaves: 31,
    });
  });

  test.each([
    [{ objective: "reg:tweedie" }, "must be one of"],
    [{ eta: 0.1, learning_rate: 0.2 }, "given twice"],
  ])("%j are refused", (options, message) => {
    expect(() => resolved("xgboost", options)).toThrow(message);
  });
});
