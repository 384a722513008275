import { describe, expect, test } from "vitest";
import { learners } from "../../shared/core/learners/registry.ts";
import { mean, sum } from "../../shared/core/numeric/arrays.ts";
import { randomStream } from "../../shared/core/numeric/random.ts";
import { chiSquared, mutualInformation } from "../../shared/core/operators/filters.ts";
import { guardOwnMetric } from "../../shared/tasks/select/search/race.ts";
import { generate } from "../bench/generated.js";
import { keptNames, resolveOn, runOn } from "../support/jobs.js";
import { noiseRecords, plantedRecords } from "../support/tables.js";

const PLANTED = ["signal1", "signal2", "colour"];
const select = (records, options) =>
  runOn(records, {
    task: "select",
    check: 0,
    model: "cart",
    metric: typeof records[0].outcome === "string" ? "f1" : "mse",
    ...options,
  });

/** Runs a job with a learner that notes the rows and the number of columns that each fit was given. */
async function spyOnFits(records, options) {
  const fits = [];
  const prepare = (fold, context) => {
    const refit = learners.gnb.prepare(fold, context);
    return (training) => {
      fits.push({ rows: [fold.train.rows, fold.validation.rows], size: sum(training.mask) });
      return refit(training);
    };
  };
  learners.spy = { ...learners.gnb, prepare };
  const { result } = await select(records, { model: "spy", ...options }).finally(() => delete learners.spy);
  return { fits, result };
}

async function sizesFitted(records, options) {
  const { fits } = await spyOnFits(records, { runs: 2, evaluations: 30, ...options });
  return fits.map(({ size }) => size);
}

describe("the default method", () => {
  test.each([2, 3, 0])("keeps the planted columns and few others with %i classes", async (classes) => {
    const kept = keptNames((await select(plantedRecords({ rows: 400, noise: 30, classes }))).result);
    expect(kept).toEqual(expect.arrayContaining(PLANTED));
    expect(kept.length).toBeLessThanOrEqual(6);
  });

  test("changes nothing where every column counts", async () => {
    const records = noiseRecords({ rows: 300, columns: 8 }).map(({ outcome, ...xs }) => ({
      ...xs,
      outcome: sum(Object.values(xs)),
    }));
    expect(keptNames((await select(records, { model: "linear" })).result)).toHaveLength(8);
  });

  test("does no worse on new rows with twenty times the budget", async () => {
    const scores = { 10: [], 200: [] };
    for (let seed = 0; seed < 12; seed++) {
      const random = randomStream("flips", seed);
      const weaken = (record) =>
        random() < 0.25 ? { ...record, outcome: record.outcome === "class0" ? "class1" : "class0" } : record;
      const records = plantedRecords({ rows: 1200, noise: 20, seed }).map(weaken);
      for (const evaluations of [10, 200]) {
        const options = { evaluations, model: "gnb", metric: "accuracy", runs: 8, test: records.slice(200) };
        scores[evaluations].push((await select(records.slice(0, 200), options)).result.verdict.score);
      }
    }
    expect(mean(scores[200])).toBeGreaterThan(mean(scores[10]) - 0.01);
  });

  test("samples a table of many cells, and says so", () => {
    const rowsFor = (rows) =>
      resolveOn(noiseRecords({ rows, columns: 200 }), { task: "select" }).steps[0].searchRows;
    expect([rowsFor(2000), rowsFor(10_500)]).toEqual([undefined, 10_000]);
  });

  test("finds columns that only work together, and drops one that repeats another", async () => {
    const records = noiseRecords({ rows: 600, columns: 10 }).map(({ outcome, ...xs }) => ({
      ...xs,
      twin: 2 * xs.x2 + 1,
      outcome: +(xs.x0 > 0.5 !== xs.x1 > 0.5) + xs.x2,
    }));
    const { result } = await select(records, { model: "boosting" });
    const kept = result.steps[0].changes.columns.filter(({ kept }) => kept);
    expect(keptNames(result).join()).toMatch(/^x0,x1,(x2|twin)$/);
    expect(kept.map(({ status }) => status)).toEqual(["confirmed", "confirmed", "confirmed"]);
    const other = kept[2].name === "twin" ? "x2" : "twin";
    expect(kept.map(({ standIns }) => standIns.map(({ name }) => name))).toEqual([[], [], [other]]);
  });

  test("gives a short list for 62 rows of 2,000 columns", async () => {
    const records = noiseRecords({ rows: 62, columns: 2000 }).map((record) => ({
      ...record,
      outcome: record.x7 > 0.5 ? "yes" : "no",
    }));
    const kept = keptNames((await select(records, { model: "boosting", metric: "roc-auc" })).result);
    expect(kept).toContain("x7");
    expect(kept.length).toBeLessThan(10);
  });

  test("keeps fewer columns under a wider tolerance", async () => {
    const records = noiseRecords({ rows: 300, columns: 4 }).map(({ x0, x1, x2, x3 }) => ({
      x0,
      x1,
      x2,
      outcome: 4 * x0 + x1 + 0.5 * x2 + x3,
    }));
    const keptWithin = async (tolerance) =>
      keptNames((await select(records, { model: "linear", metric: "r2", tolerance })).result);
    expect([await keptWithin("1%"), await keptWithin(0.04), await keptWithin(0.15)]).toEqual([
      ["x0", "x1", "x2"],
      ["x0", "x1"],
      ["x0"],
    ]);
  });

  test("keeps the whole table where many weak columns count together", async () => {
    const records = noiseRecords({ rows: 500, columns: 120 }).map(({ outcome, ...xs }) => ({
      ...xs,
      outcome: sum(Object.values(xs)),
    }));
    expect(keptNames((await select(records, { model: "linear" })).result)).toHaveLength(120);
  });

  test("counts the outer folds that kept each column", async () => {
    const { changes } = (await select(plantedRecords({ rows: 400 }), { model: "logistic", check: 3 })).result
      .steps[0];
    expect(changes.outerFolds).toBe(3);
    expect(changes.columns.slice(0, 3).map(({ foldsKept }) => foldsKept)).toEqual([3, 3, 3]);
    expect(sum(changes.columns.slice(3).map(({ foldsKept }) => foldsKept))).toBeLessThan(4);
  });

  test.each([
    ["independent rows", {}, {}],
    ["groups", { unit: 10 }, { groupColumn: "unit" }],
    ["copies", { copies: 0.4 }, {}],
  ])("hardly ever confirms a column of noise, among %s", async (name, shape, options) => {
    let confirming = 0;
    for (let seed = 0; seed < 12; seed++) {
      const records = generate(`${name} ${seed}`, { rows: 200, columns: 10, share: 0.4, ...shape });
      const { changes } = (await select(records, { model: "gnb", evaluations: 10, ...options })).result
        .steps[0];
      confirming += changes.columns.some(({ status }) => status === "confirmed");
    }
    expect(confirming).toBeLessThanOrEqual(2);
  });
});

describe.each(["votes", "paper", "distributed-ga"])("within the user's limits, %s", (method) => {
  test("scores only 1 to 5 of 2,000 columns when at most 5 are wanted", async () => {
    const records = noiseRecords({ rows: 60, columns: 2000, oneIn: 2 });
    for (const record of records)
      for (let at = 0; at < 8; at++) record[`x${at}`] += record.outcome === "rare" ? 0.6 : 0;
    const sizes = await sizesFitted(records, {
      method,
      maxColumns: 5,
    });
    expect([Math.min(...sizes) >= 1, Math.max(...sizes)]).toEqual([true, 5]);
  });

  test("never scores an empty subset of two columns", async () => {
    expect(Math.min(...(await sizesFitted(noiseRecords({ columns: 2 }), { method })))).toBe(1);
  });

  test("keeps what it must, and at least as many as asked", async () => {
    const kept = keptNames(
      (await select(plantedRecords(), { method, keep: ["NOISE3"], minColumns: 6, runs: 2, evaluations: 30 }))
        .result,
    );
    expect(kept).toContain("noise3");
    expect(kept.length).toBeGreaterThanOrEqual(6);
  });
});

test("limits that cannot be met are refused before the search", () => {
  const resolve = (options) => () => resolveOn(plantedRecords(), { task: "select", ...options });
  expect(resolve({ keep: PLANTED, maxColumns: 2 })).toThrow("--keep names 3 columns, but --max-columns is 2");
  expect(resolve({ keep: ["signal"] })).toThrow('Did you mean "signal1"?');
  expect(resolve({ minColumns: 8 })).toThrow("at most 7");
  expect(resolve({ preset: "distributed-ga", optimizer: "de" })).toThrow("real numbers");
});

test.each(["anova", "chi2", "mutual-information", "sequential"])(
  "the baseline %s finds the planted columns",
  async (method) => {
    const { result } = await select(plantedRecords({ rows: 600, noise: 10 }), { method, maxColumns: 3 });
    expect(keptNames(result)).toEqual(PLANTED);
  },
);

test("χ² and mutual information have their textbook values", () => {
  const targets = Float64Array.of(0, 0, 1, 1);
  expect(chiSquared(targets, 2)(Float64Array.of(1, 1, 3, 3))).toBe(2);
  expect(mutualInformation(targets, 2)(Float64Array.of(1, 1, 3, 3))).toBeCloseTo(Math.LN2, 12);
  expect(mutualInformation(targets, 2)(Float64Array.of(1, 3, 1, 3))).toBeCloseTo(0, 12);
});

test("the distributed GA splits 70/20/10, reports its test score, and stops at a score", async () => {
  const { fits, result } = await spyOnFits(plantedRecords({ rows: 300 }), {
    preset: "distributed-ga",
    stopAt: 0.7,
  });
  expect(fits[0].rows).toEqual([210, 60]);
  expect(result.options).toMatchObject({
    population: 150,
    evaluations: 22_500,
    optimizerOptions: { mutationRate: 0.2, elites: 2 },
  });
  expect(result.evaluations).toBe(150);
  expect(result.steps[0].changes.testScore).toBeGreaterThan(0.6);
});

test("NSGA-II returns the front of score against size", async () => {
  const { front } = (
    await select(plantedRecords({ rows: 300 }), { preset: "paper", optimizer: "nsga2", runs: 2 })
  ).result.steps[0];
  expect(front.at(-1).columns).toHaveLength(1);
  for (const [at, point] of front.slice(1).entries())
    expect([point.score < front[at].score, point.size < front[at].size]).toEqual([true, true]);
});

test("a cheap model can search for an expensive one", async () => {
  const { result } = await select(plantedRecords(), { model: "forest", modelOptions: { trees: 5 }, runs: 2 });
  expect(result.options).toMatchObject({
    model: "forest",
    searchModel: { model: "forest", modelOptions: { trees: 20 } },
  });
});

test("after a step that adds columns, a selection may keep more than the table had", async () => {
  const records = plantedRecords({ rows: 400, classes: 0, noise: 0 }).map(({ signal1, signal2 }) => ({
    signal1: signal1 ?? 0,
    signal2: signal2 ?? 0,
    outcome: (signal1 ?? 0) * (1 + (signal2 ?? 0)) + (signal2 ?? 0),
  }));
  const steps = [{ task: "construct", rounds: 1 }, { task: "select" }];
  const { result } = await runOn(records, { steps, model: "linear", check: 0 });
  expect(result.steps[1].changes.columns.filter(({ kept }) => kept).length).toBeGreaterThan(2);
});

test("a subset that log-loss prefers gives way if it loses by the user's metric", () => {
  const runnerOf = (mask, f1) => ({ mask: Uint8Array.from(mask), ownLosses: [-f1, -f1, -f1] });
  const runners = [runnerOf([1, 0, 0], 0.2), runnerOf([1, 1, 0], 0.5), runnerOf([1, 1, 1], 0.5)];
  const under = (metric) =>
    guardOwnMetric(
      { settings: { problem: "classification", model: "logistic", metric } },
      runners[0],
      runners,
    );
  expect([under("f1"), under("log-loss")]).toEqual([runners[1], runners[0]]);
});
