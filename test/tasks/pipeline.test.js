import { describe, expect, test } from "vitest";
import { chainEstimator, fitChain } from "../../shared/core/chain/chain.ts";
import { gather, range } from "../../shared/core/numeric/arrays.ts";
import { toDataset } from "../../shared/core/table/dataset.ts";
import { parseRequest } from "../../shared/job/ingest/request.ts";
import { resolveRequest } from "../../shared/job/ingest/resolve.ts";
import { runTable } from "../../shared/local/run-table.ts";
import { Runner } from "../../shared/tasks/pipeline/search/runner.ts";
import { preparePipelineLoss } from "../../shared/tasks/pipeline/search/scoring.ts";
import { searches } from "../../shared/tasks/registry.ts";
import { plantedRecords, tableOf, toCsv } from "../support/tables.js";

const QUICK = { task: "pipeline", target: "outcome", model: "knn", evaluations: 60, folds: 3, check: 0 };
const INTAKE = { impute: "mean", fillsCategories: false, encode: "pooled" };

/** One noise column drowns the rest, unless it is scaled or dropped. */
const drowned = (options) =>
  plantedRecords(options).map((record) => ({ ...record, noise1: 1000 * record.noise1 }));

async function contextOf(records, options) {
  const table = await tableOf(toCsv(records));
  const [settings] = resolveRequest(table, parseRequest({ ...QUICK, ...options })).steps;
  return { table, settings, dataset: toDataset(table, settings), seed: "test" };
}

async function search(records, options, host) {
  const { table, settings } = await contextOf(records, options);
  const reduction = await runTable(table, [settings], { workers: 1, ...host });
  return { ...reduction, ...reduction.findings[0] };
}

describe("a search", () => {
  test.each(["tpe", "ga", "random", "de", "nsga2"])(
    "by %s rescues kNN from a badly scaled column",
    async (optimizer) => {
      const { answer } = await search(drowned(), { optimizer, metric: "accuracy", ranges: "paper" });
      expect(answer.baseline).toBeLessThan(0.65);
      expect(answer.score).toBeGreaterThan(0.8);
    },
  );

  test("splits its budget between the prototypes and the model", async () => {
    const { outcomes, answer } = await search(drowned(), { preset: "paper", evaluations: 40 });
    expect(outcomes.map((stage) => stage.map(({ evaluations }) => evaluations))).toEqual([
      [1],
      [4, 4, 4, 4, 4],
      [20],
      [0],
    ]);
    expect(answer.prototypes).toHaveLength(5);
    expect(answer.score).toBeGreaterThanOrEqual(answer.prototypes[0].score);
  });

  test("can spend everything on tuning, and holds a setting that the user changed", async () => {
    const { answer } = await search(plantedRecords(), {
      tuningShare: 1,
      modelOptions: { votes: "distance" },
    });
    expect(answer).toMatchObject({
      prototypes: [],
      pipeline: { operations: [{ operator: "standard" }], modelOptions: { votes: "distance" } },
    });
    expect(answer.score).toBeGreaterThan(answer.baseline);
  });

  test.each([
    { max_depth: 6, learning_rate: 0.3 },
    { max_depth: 2, eta: 0.3 },
  ])("tunes neither setting of %j, though 0.3 and 6 are the defaults", async (modelOptions) => {
    const tunedWith = async (options) =>
      (await contextOf(drowned(), { model: "xgboost", ...options })).settings.tuned;
    const [all, rest] = [await tunedWith({}), await tunedWith({ modelOptions })];
    expect(all.filter((name) => !rest.includes(name)).sort()).toEqual(["learning_rate", "max_depth"]);
  });

  test("with a stand-in model reports the score of the real one", async () => {
    const finding = await search(drowned(), { searchModel: "gnb" });
    const { pipeline, score } = finding.answer;
    expect(
      -preparePipelineLoss(finding)(pipeline, { model: "knn", modelOptions: pipeline.modelOptions }),
    ).toBe(score);
  });

  test("under the preset tries pipelines with 10 trees, unless the user chose a number", async () => {
    const standInOf = async (options) =>
      (await contextOf(drowned(), { model: "forest", ...options })).settings.searchModel;
    expect((await standInOf({ preset: "paper" })).modelOptions.trees).toBe(10);
    expect(await standInOf({ preset: "paper", modelOptions: { trees: 30 } })).toBeUndefined();
    expect(await standInOf({})).toBeUndefined();
  });

  test("for a numeric target lowers the error, and rebalances nothing", async () => {
    const { answer, settings } = await search(drowned({ classes: 0 }), { ranges: "paper", metric: "mse" });
    expect(settings.prototypes).toEqual(["IENF", "IEDF"]);
    expect(answer.score).toBeLessThan(answer.baseline / 2);
  });

  test("gives one digest, however it is spread", async () => {
    const digestOn = async (host) => (await search(drowned(), { evaluations: 30 }, host)).digest;
    expect(await digestOn({ workers: 2, shards: 2 })).toBe(await digestOn({}));
  });

  test("proposes no more neighbours than the rarest class has", async () => {
    const records = plantedRecords().map((record, row) => ({
      ...record,
      outcome: row < 4 ? "rare" : "usual",
    }));
    const { outcomes, answer } = await search(records, {
      preset: "paper",
      prototypes: ["R"],
      optimizer: "random",
    });
    expect(outcomes[1][0].failures).toBe(0);
    expect(answer.score).toBeGreaterThanOrEqual(0.5);
  });

  test.each(["wide", "paper"])(
    "under the %s ranges proposes no more components than there are columns",
    async (ranges) => {
      const records = plantedRecords({ noise: 0 });
      const { outcomes } = await search(records, {
        ranges,
        prototypes: ["IEF", "IEDF"],
        optimizer: "random",
        evaluations: 150,
      });
      expect(outcomes[1].map(({ failures }) => failures)).toEqual([0, 0]);
    },
  );

  test("for boosting can leave the table as it came", async () => {
    const finding = await search(plantedRecords(), { model: "boosting", tuningShare: 1, evaluations: 4 });
    expect(finding.fitted().training.features).toBe(finding.dataset.features);
  });

  test("predicts each outer fold's rows for the verdict", async () => {
    const { checks } = await search(drowned(), { check: 2, evaluations: 40 });
    expect(checks).toHaveLength(2);
    for (const {
      truth: { values: answers },
      predictions,
    } of checks) {
      const right = answers.filter((label, row) => label === predictions.result.values[row]);
      expect(right.length / answers.length).toBeGreaterThan(0.7);
    }
  });

  test("trains with the user's weights", async () => {
    const records = plantedRecords().map((record) => ({
      ...record,
      weight: record.outcome === "class0" ? 1e9 : 1e-9,
    }));
    const finding = await contextOf(records, { model: "logistic", weightColumn: "weight" });
    const pipeline = { intake: INTAKE, operations: [], modelOptions: finding.settings.modelOptions };
    const rows = { columns: finding.dataset.features, rows: range(records.length) };
    const fitted = searches.pipeline.fit(searches.pipeline.refit({ pipeline }, finding));
    expect(
      new Set(chainEstimator(fitChain([fitted], finding, searches), searches).predict(rows).values),
    ).toEqual(new Set([0]));
  });
});

test.each([
  [{ rules: ["FE"] }, /rule FE cannot hold/],
  [{ prototypes: ["IEX"] }, /"IEX" is not a prototype/],
  [{ tuningShare: 2 }, /--tuning-share must be a number from 0 to 1/],
])("%j is refused before any search", async (options, message) => {
  await expect(contextOf(plantedRecords(), options)).rejects.toThrow(message);
});

describe("a fold", () => {
  const operations = [
    { operator: "power" },
    { operator: "smote", neighbours: 3, seed: 0 },
    { operator: "pca+best", components: 2, columns: 2 },
  ];
  const pipeline = { intake: { ...INTAKE, impute: "iterative" }, operations };

  async function runnerOf(records) {
    const { dataset } = await contextOf(records);
    const scored = { columns: dataset.features, rows: range(records.length).subarray(90) };
    return new Runner({ ...dataset, labelled: range(90) }, scored, "fold");
  }

  test("is fitted alike whatever its scored rows hold", async () => {
    const records = plantedRecords();
    const altered = records.map((record, row) =>
      row < 90 ? record : { ...record, signal1: 99, colour: "new", outcome: "class0" },
    );
    const [before, after] = [await runnerOf(records), await runnerOf(altered)].map((runner) =>
      runner.rowsAfter(pipeline),
    );
    expect(after.train).toEqual(before.train);
    expect(after.validation.rows).toBe(30);
    expect(gather(after.validation.values, range(30))).not.toEqual(
      gather(before.validation.values, range(30)),
    );
  });

  test("reuses a fitted prefix, and gives what a fresh fold would", async () => {
    const [used, fresh] = [await runnerOf(plantedRecords()), await runnerOf(plantedRecords())];
    const sibling = { ...pipeline, operations: operations.with(2, { operator: "pca", components: 4 }) };
    used.rowsAfter(sibling);
    expect(used.rowsAfter(pipeline, 2)).toBe(used.rowsAfter(sibling, 2));
    expect(used.rowsAfter(pipeline)).toEqual(fresh.rowsAfter(pipeline));
  });
});
