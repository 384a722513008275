import { copyFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { range } from "../../../shared/core/numeric/arrays.ts";
import { randomIndex, randomStream } from "../../../shared/core/numeric/random.ts";
import { toDataset } from "../../../shared/core/table/dataset.ts";
import { crossValidation, verdictSplits } from "../../../shared/core/table/splits.ts";
import { pickPredictions } from "../../../shared/core/verdict/blocks.ts";
import { runJob } from "../../../shared/local/run-job.ts";
import { summaryText } from "../../../shared/results/report/summary.ts";
import { definitions } from "../../../shared/tasks/registry.ts";
import { scratch } from "../../support/files.js";
import { resolveOn, runOn, tableOfRecords } from "../../support/jobs.js";
import { noiseRecords, plantedRecords, toCsv } from "../../support/tables.js";

const QUICK = {
  construct: { runs: 2, evaluations: 60 },
  select: { runs: 2, evaluations: 20 },
  sample: { runs: 1, evaluations: 8, folds: 2 },
  weight: { runs: 1, evaluations: 8, folds: 2 },
  pipeline: { evaluations: 12, folds: 2 },
  gp: { terms: 3, evaluations: 200 },
};
const stepOf = (task) => ({ task, ...QUICK[task] });
const NONE = { task: "select", method: "none" };

describe.each([
  ...Object.keys(definitions).map((task) => [[task]]),
  [["select", "sample"]],
  [["sample", "pipeline"]],
])("in %j", (tasks) => {
  test("a held-out row's predictions owe nothing to the labels or features of the rows held out with it", async () => {
    const records = plantedRecords({ rows: 150 }).map((record, row) => ({ ...record, fold: row % 3 }));
    const options = { steps: tasks.map(stepOf), foldColumn: "fold", positive: "class1", threshold: "tuned" };
    // Every label of fold 0 is flipped, and every other one of its rows gets features that no other row has.
    const altered = records.map((record, row) => {
      if (record.fold > 0) return record;
      const features = row % 2 ? { signal1: 50 + row, signal2: null, colour: "mauve", noise1: -row } : {};
      return { ...record, ...features, outcome: record.outcome === "class0" ? "class1" : "class0" };
    });
    const [plain, changed] = [(await runOn(records, options)).checks, (await runOn(altered, options)).checks];
    const unaltered = range(50).filter((at) => at % 2 === 0);
    expect(changed[0].truth.values).not.toEqual(plain[0].truth.values);
    expect(Object.keys(changed[0].predictions).length).toBeGreaterThan(1);
    for (const [name, predictions] of Object.entries(plain[0].predictions))
      expect(pickPredictions(changed[0].predictions[name], unaltered), name).toEqual(
        pickPredictions(predictions, unaltered),
      );
    expect(changed[1].predictions.untouched).not.toEqual(plain[1].predictions.untouched);
  });
});

/** Columns of so many equally likely levels. */
function drawn(rows, levels, outcomeOf) {
  const random = randomStream("levels", rows, ...levels);
  return Array.from({ length: rows }, () => {
    const cells = levels.map((count) => randomIndex(random, count));
    return {
      ...Object.fromEntries(cells.map((cell, at) => [`c${at}`, `v${cell}`])),
      outcome: outcomeOf(cells, random) ? "yes" : "no",
    };
  });
}

const coin = (_, random) => random() < 0.5;
const copiesIn = (records, options) => resolveOn(records, { ...NONE, ...options }).steps[0].copies;

describe("copies of a row", () => {
  const noise = noiseRecords({ rows: 150, oneIn: 2 });
  const repeated = [...noise, ...noise.slice(0, 60)];

  test("stay on one side of every split, and are counted", async () => {
    const { result, checks, findings } = await runOn(repeated, {
      ...NONE,
      model: "knn",
      modelOptions: { k: 1 },
    });
    const inner = crossValidation(findings[0].dataset, 4, randomStream(0)).map(
      ({ validation }) => validation,
    );
    for (const rows of [...checks.map((check) => check.rows), ...inner])
      expect(range(60).filter((row) => rows.includes(row) !== rows.includes(150 + row))).toHaveLength(0);
    expect(result.verdict.score).toBeLessThan(0.6);
    expect(summaryText(result)).toContain("60 rows are copies of others");
  });

  test("are not trained on where their group is another than the scored row's", async () => {
    const records = repeated.map((record, row) => ({ ...record, ward: row % 13 }));
    const { result } = await runOn(records, {
      ...NONE,
      model: "knn",
      modelOptions: { k: 1 },
      groupColumn: "ward",
    });
    expect(result.verdict.score).toBeLessThan(0.6);
  });

  test("are not scored as test rows", async () => {
    const test = [...noise.slice(0, 50), ...noiseRecords({ rows: 100, oneIn: 2, seed: 1 })];
    expect((await runOn(noise, { ...NONE, test })).result.verdict).toMatchObject({ rows: 100, copies: 50 });
  });

  test("are found among categories that leave room for many more rows", () => {
    const rows = drawn(400, [5, 5, 5, 5, 5, 5], coin);
    expect(copiesIn(rows)).toBeUndefined();
    expect(copiesIn([...rows, ...rows.slice(0, 150)])).toBeGreaterThanOrEqual(150);
  });

  test.each([
    ["a few categories", drawn(600, [3, 4, 2], coin)],
    ["categories that decide the target", drawn(600, [10, 8, 6], ([a, b]) => a > b)],
    [
      "a shop and its name",
      drawn(600, [60], ([shop]) => shop % 2).map((record) => ({ ...record, name: `${record.c0}!` })),
    ],
  ])("are told from the natural repeats of %s", (_, records) => {
    expect(copiesIn(records)).toBeUndefined();
  });
});

describe("a table that sample wrote", () => {
  async function sampled(records) {
    const base = scratch({ "in.csv": toCsv(records) });
    await runJob(
      { task: "sample", method: "smote", data: "in.csv", target: "outcome", check: 0, workers: 1, out: "s" },
      { base },
    );
    return base;
  }
  const again = (data, base) =>
    runJob({ ...NONE, model: "knn", data, target: "outcome", workers: 1, out: "again" }, { base });

  test("has only its real rows scored, by a model that saw none of their children", async () => {
    const whole = noiseRecords().map(({ outcome, ...xs }) => ({
      ...Object.fromEntries(Object.entries(xs).map(([name, x]) => [name, Math.round(1000 * x)])),
      outcome,
    }));
    const { result } = await again("s/data.csv", await sampled(whole));
    expect(result.input.notes.join()).toContain("160 synthetic rows");
    expect(result.verdict.rows).toBe(200);
    expect(result.verdict.score).toBeLessThan(0.65);
  });

  test("has only its real rows scored as a test table", async () => {
    const base = await sampled(noiseRecords());
    writeFileSync(join(base, "other.csv"), toCsv(noiseRecords({ seed: 1 })));
    const job = {
      ...NONE,
      data: "other.csv",
      test: "s/data.csv",
      target: "outcome",
      workers: 1,
      out: "tested",
    };
    expect((await runJob(job, { base })).result.verdict.rows).toBe(200);
  });

  test("gets no verdict once it has left its origins behind", async () => {
    const base = await sampled(noiseRecords());
    copyFileSync(join(base, "s/data.csv"), join(base, "moved.csv"));
    await expect(again("moved.csv", base)).rejects.toThrow("has synthetic rows");
  });

  test.each([
    ["a grid", (row) => ({ a: (row % 7) / 7, b: (row % 7) / 3 + Math.floor(row / 7) / 7 })],
    ["one measure in two units", (row) => ({ a: Math.sqrt(row), b: 32 + 1.8 * Math.sqrt(row) })],
  ])("is not seen in %s", (_, cellsOf) => {
    const records = Array.from({ length: 300 }, (_, row) => ({ ...cellsOf(row), outcome: row / 7 }));
    expect(resolveOn(records, NONE).steps[0].check).toBe(5);
  });
});

describe("groups, times and the user's own folds", () => {
  const panel = plantedRecords({ rows: 240, classes: 0 }).map((record, row) => ({
    ...record,
    shop: row % 6,
    day: Math.floor(row / 6),
    quarter: Math.floor(row / 60),
  }));

  test("a panel is split by time, with every shop on both sides", async () => {
    const { checks } = await runOn(panel, { ...NONE, groupColumn: "shop", timeColumn: "day" });
    expect(checks).toHaveLength(5);
    expect(checks.flatMap(({ rows }) => [...rows])).toEqual([...range(240).subarray(36)]);
  });

  test("folds that are periods are each scored from those before", () => {
    const [settings] = resolveOn(panel, { ...NONE, foldColumn: "quarter", timeColumn: "day" }).steps;
    const splits = verdictSplits(toDataset(tableOfRecords(panel), settings), 3, 0);
    expect(splits.map(({ train, validation }) => [train.at(-1), validation[0]])).toEqual([
      [59, 60],
      [119, 120],
      [179, 180],
    ]);
  });

  test.each([
    [{ foldColumn: "quarter", groupColumn: "shop" }, "in more than one fold"],
    [{ foldColumn: "shop", timeColumn: "day" }, "overlap in time"],
  ])("%j is refused", (options, message) => {
    expect(() => resolveOn(panel, { ...NONE, ...options })).toThrow(message);
  });

  test("test rows are resampled by whole groups", async () => {
    const random = randomStream("wards");
    const wards = (seed) =>
      plantedRecords({ rows: 40, classes: 0, seed }).flatMap((record, ward) =>
        Array.from({ length: 10 }, () => ({ ...record, noise1: random(), ward: `w${seed} ${ward}` })),
      );
    const base = scratch({ "a.csv": toCsv(wards(0)), "b.csv": toCsv(wards(1)) });
    const widthUnder = async (options, out) => {
      const job = {
        task: "select",
        method: "anova",
        maxColumns: 1,
        model: "linear",
        target: "outcome",
        data: "a.csv",
        test: "b.csv",
        workers: 1,
        out,
      };
      const { high, low } = (await runJob({ ...job, ...options }, { base })).result.verdict.untouched;
      return high - low;
    };
    expect(await widthUnder({ groupColumn: "ward" }, "groups")).toBeGreaterThan(
      2 * (await widthUnder({ ignore: ["ward"] }, "rows")),
    );
  });
});
