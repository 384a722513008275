import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { dot, mean, sum } from "../../shared/core/numeric/arrays.ts";
import { randomNormal, randomStream } from "../../shared/core/numeric/random.ts";
import { predictToFile } from "../../shared/local/apply-file.ts";
import { runJob } from "../../shared/local/run-job.ts";
import { leadOf } from "../../shared/results/report/verdict-words.ts";
import { evoprep, readRecords, scratch } from "../support/files.js";
import { resolveOn, runOn } from "../support/jobs.js";
import { noiseRecords, plantedRecords, toCsv } from "../support/tables.js";

const NONE = { task: "select", method: "none" };

/** One row in ten is rare, and is hard to tell. */
function rareRecords(rows, seed) {
  const random = randomStream("rare", seed);
  return Array.from({ length: rows }, () => {
    const [x, other] = [randomNormal(random), random()];
    return { x, other, outcome: x + randomNormal(random) > 1.8 ? "fraud" : "ok" };
  });
}

test.each([
  [{ task: "select" }, 2, "roc-auc"],
  [{ task: "pipeline" }, 3, "log-loss"],
  [{ task: "gp" }, 0, "rmse"],
  [{ task: "sample" }, 3, "f1"],
  [{ task: "weight" }, 0, "rmse"],
  [{ steps: [{ task: "select" }, { task: "weight" }] }, 2, "f1"],
  [{ task: "weight", cost: { fn: 5 } }, 2, "cost"],
  [{ task: "select", metric: "AUC" }, 2, "roc-auc"],
])("%j with %i classes improves boosting's %s", (options, classes, metric) => {
  expect(resolveOn(plantedRecords({ classes }), options).steps[0]).toMatchObject({
    model: "boosting",
    metric,
  });
});

test.each([
  ["select", "paper", 2, "gnb", "f1"],
  ["select", "distributed-ga", 2, "cart", "f1"],
  ["weight", "paper", 0, "linear", "mse"],
  ["pipeline", "paper", 0, "cart", "mse"],
  ["gp", "paper", 2, "cart", "accuracy"],
])("%s's preset %s with %i classes keeps %s and %s", (task, preset, classes, model, metric) => {
  expect(resolveOn(plantedRecords({ classes }), { task, preset }).steps[0]).toMatchObject({ model, metric });
});

test.each(["rf", "random-forest", "Random_Forest"])("%s is the forest", (model) => {
  expect(resolveOn(plantedRecords(), { ...NONE, model }).steps[0].model).toBe("forest");
});

test.each([
  [{ cost: { fn: 5 }, metric: "f1" }, 2, "leave out --metric"],
  [{ metric: "cost" }, 2, "needs its prices"],
  [{ cost: { miss: 5 } }, 2, "must give fn, fp or both"],
  [{ cost: { fn: 5 } }, 3, "needs two classes"],
  [{ threshold: 0.3 }, 0, "needs two classes"],
  [{ threshold: 1.5 }, 2, "between 0 and 1"],
  [{ tolerance: "some" }, 2, "a percentage"],
])("%j with %i classes is refused", (options, classes, message) => {
  expect(() => resolveOn(plantedRecords({ classes }), { ...NONE, ...options })).toThrow(message);
});

test("mape is refused for a target with a 0", () => {
  const records = plantedRecords({ classes: 0 }).map((record, row) => ({ ...record, outcome: row - 7 }));
  expect(() => resolveOn(records, { ...NONE, metric: "mape" })).toThrow("is 0 in row 8");
});

describe("the threshold", () => {
  async function shipped(options, running) {
    const base = scratch({ "a.csv": toCsv(rareRecords(3000, 0)), "b.csv": toCsv(rareRecords(1000, 1)) });
    const job = {
      model: "logistic",
      target: "outcome",
      data: "a.csv",
      test: "b.csv",
      workers: 1,
      out: "out",
      ...options,
    };
    const { result, folder } = await runJob(job, { base, ...running });
    await predictToFile(folder, join(base, "b.csv"), join(base, "p.csv"));
    return { result, folder, rows: readRecords(join(base, "p.csv")) };
  }
  const decidesAt = (rows, threshold) =>
    expect(rows.map(({ prediction }) => prediction)).toEqual(
      rows.map((row) => (row.probability_fraud >= threshold ? "fraud" : "ok")),
    );

  test("is tuned to a cost, near where theory puts it, and predict pays what the verdict said", async () => {
    const { result, rows } = await shipped({ ...NONE, cost: { fn: 9, fp: 1 } });
    expect(Math.abs(result.model.threshold - 0.1)).toBeLessThan(0.04);
    decidesAt(rows, result.model.threshold);
    const prices = rows.map(({ outcome, prediction }) =>
      outcome === prediction ? 0 : outcome === "fraud" ? 9 : 1,
    );
    expect(mean(prices)).toBeCloseTo(result.verdict.score, 12);
  });

  test.each([[{ task: "sample", method: "smote" }], [{ task: "weight", method: "balanced" }]])(
    "is tuned on the real rows, after %j has evened the classes",
    async (step) => {
      const { result } = await shipped({ ...step, cost: { fn: 9, fp: 1 } });
      expect(Math.abs(result.model.threshold - 0.5)).toBeLessThan(0.2);
    },
  );

  test.each([
    NONE,
    { task: "gp", terms: 2, evaluations: 200 },
    { task: "gp", method: "paper", evaluations: 400 },
  ])("can be given, in %j", async (step) => {
    decidesAt((await shipped({ ...step, threshold: 0.2 })).rows, 0.2);
  });

  test("is tuned to a plug-in's metric, and the command then predicts without the plug-in", async () => {
    const plugin = `export const metrics = { found: { problem: "classification", higherIsBetter: true, needsProbabilities: false,
      prepare: (truth) => ({ values }) => values.reduce((total, label, row) => total + (label !== truth.positive ? 0 : truth.values[row] === label ? 19 : -1), 0) } };`;
    const plugins = [join(scratch({ "found.js": plugin }), "found.js")];
    const { result, folder } = await shipped({ ...NONE, metric: "found", threshold: "tuned" }, { plugins });
    expect(result.model.threshold).toBeLessThan(0.1);
    await evoprep(folder, "predict . ../b.csv --out ../again.csv");
    decidesAt(readRecords(join(folder, "../again.csv")), result.model.threshold);
  });
});

test("the user's weights weigh the scores, and a step's own do not", async () => {
  const records = plantedRecords({ rows: 300 }).map((record, row) => ({
    ...record,
    weight: 1 + (row % 5) * 10,
  }));
  const { checks, result } = await runOn(records, {
    task: "weight",
    method: "balanced",
    model: "gnb",
    metric: "accuracy",
    weightColumn: "weight",
  });
  const [{ rows, truth, predictions }] = checks;
  const weights = Array.from(rows, (row) => records[row].weight);
  const right = truth.values.map((label, at) => +(label === predictions.result.values[at]));
  expect(result.verdict.scores[0]).toBeCloseTo(dot(right, weights) / sum(weights), 12);
  expect(result.verdict.metrics.accuracy.result).toBe(result.verdict.score);
});

describe("a rival", () => {
  test("that does as well is in the headline, and its job gives the score that it was given", async () => {
    const records = rareRecords(3000, 0);
    const { result } = await runOn(records, {
      task: "weight",
      method: "balanced",
      model: "logistic",
      metric: "balanced-accuracy",
    });
    const { headline, sentences } = leadOf(result, "t.csv");
    expect(headline).toMatch(/^It helped, but .* does as well$/);
    expect(sentences.at(-1)).toMatch(/^To ship that instead: evoprep \w+ t.csv .*--target outcome/);
    for (const { job, score } of result.verdict.baselines)
      expect((await runOn(records, job)).result.verdict.score).toBe(score);
  });

  test("that does better denies the claim", async () => {
    // Balanced weights put the threshold too low for F1.
    const { result } = await runOn(rareRecords(20_000, 0), {
      task: "weight",
      method: "balanced",
      model: "logistic",
    });
    expect(result.verdict).toMatchObject({ improved: false, untouched: { judgement: "better" } });
    expect(leadOf(result).headline).toBe("It beats the untouched table, but a tuned threshold does better");
  });

  test.each([
    [{ task: "pipeline", model: "knn", evaluations: 12, folds: 2 }, ["tuning the model alone"]],
    [{ task: "gp", terms: 2, evaluations: 200 }, ["a linear model", "a pruned tree"]],
    [{ task: "select", runs: 2, evaluations: 10 }, ["an ANOVA filter"]],
  ])("of %j can be run as a job", async (options, names) => {
    const { baselines } = (await runOn(plantedRecords(), { ...options, check: 2 })).result.verdict;
    expect(baselines.map(({ name }) => name).sort()).toEqual(names);
    for (const { job } of baselines)
      expect((await runOn(plantedRecords(), job)).result.verdict.score).toBeGreaterThan(0.7);
  });
});

test("fewer columns are as good only within the tolerance", async () => {
  const leadUnder = async (options) =>
    leadOf(
      (
        await runOn(plantedRecords({ rows: 600, noise: 3 }), {
          task: "select",
          method: "anova",
          maxColumns: 3,
          model: "logistic",
          ...options,
        })
      ).result,
    );
  expect((await leadUnder({})).headline).toBe("As good with 3 of 6 columns");
  expect((await leadUnder({ maxColumns: 2 })).headline).toMatch(/did harm/);
  expect((await leadUnder({ maxColumns: 2, tolerance: 0.2 })).headline).toBe("As good with 2 of 6 columns");
});

test("a verdict from a sample says so first", async () => {
  const { result } = await runOn(noiseRecords({ rows: 61_000, columns: 1 }), {
    ...NONE,
    model: "gnb",
    check: 2,
  });
  expect(leadOf(result).sentences[0]).toMatch(/^On a sample of 60,000 of the 61,000 rows/);
});
