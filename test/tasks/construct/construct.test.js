import { EvoFeatureConstruction } from "evoprep";
import { describe, expect, test } from "vitest";
import { randomNormal, randomStream } from "../../../shared/core/numeric/random.ts";
import { summaryText } from "../../../shared/results/report/summary.ts";
import { FAMILIES } from "../../../shared/tasks/construct/search/sources.ts";
import { evoprep, readRecords, readText, scratch } from "../../support/files.js";
import { dayText, houseRecords } from "../../support/houses.js";
import { resolveOn, runOn } from "../../support/jobs.js";
import { toCsv } from "../../support/tables.js";

const CONSTRUCT = { task: "construct", check: 0 };
const namesIn = ({ columns }) => columns.map(({ name }) => name);
const kindsIn = ({ sources }) => new Set(sources.map(({ kind }) => kind));
const HOUSES = houseRecords();

function numbers(outcomeOf, rows = 800) {
  const random = randomStream("numbers");
  return Array.from({ length: rows }, () => {
    const [a, b, c, d] = [1, 2, 3, 4].map(() => Math.round(100 + 900 * random()) / 100);
    return { a, b, c, d, outcome: outcomeOf({ a, b, c, d }) + 0.05 * randomNormal(random) };
  });
}

describe("the columns", () => {
  test.each([0, 2, 3])("lower boosting's loss on new rows, with %i classes", async (classes) => {
    const { result } = await runOn(houseRecords({ classes }), {
      task: "construct",
      metric: classes ? "log-loss" : "rmse",
      test: houseRecords({ classes, seed: 1 }),
    });
    expect(result.verdict.improved).toBe(true);
    expect(result.verdict.score).toBeLessThan(0.8 * result.verdict.untouched.score);
  });

  test("are named for what they are, each with its worth, and dates give way to them", async () => {
    const { answer, result } = await runOn(HOUSES, CONSTRUCT);
    expect(namesIn(answer)).toEqual(
      expect.arrayContaining(["weekday of listed", "days from listed to sold", "mean outcome by agent"]),
    );
    expect(namesIn(answer).join("\n")).toMatch(/^people \/ households/m);
    expect(answer.replaced.slice(0, 2)).toEqual(["listed", "sold"]);
    expect(answer.worths).toEqual([...answer.worths].sort((a, b) => b - a));
    expect(summaryText(result)).toMatch(/\d\.\d% {2}weekday of listed/);
  });

  test("suit the model: a bend is of use to a linear one alone", async () => {
    const records = numbers(({ a, b }) => Math.max(0, a - 5) + Math.log(b));
    const { answer, result } = await runOn(records.slice(0, 500), {
      task: "construct",
      model: "linear",
      without: ["sums"],
      test: records.slice(500),
    });
    for (const name of ["a", "b"])
      expect(namesIn(answer).join()).toMatch(new RegExp(`(log|max|min)\\([^,]*\\b${name}\\b`));
    expect(result.verdict.score).toBeLessThan(0.08);
    expect(namesIn((await runOn(records, CONSTRUCT)).answer).join()).not.toMatch(/log\(|max\(/);
  });

  test("of several steps are found by evolution", async () => {
    const records = numbers(({ a, b, c, d }) => Math.sin((a * b) / (c + d)), 1500);
    const options = { ...CONSTRUCT, without: ["sums", "neighbours"] };
    expect((await runOn(records, options)).answer.cut).toBeGreaterThan(0.5);
  });

  test("keep to --max-new and --without", async () => {
    expect((await runOn(HOUSES, { ...CONSTRUCT, maxNew: 3 })).answer.columns).toHaveLength(3);
    const only = async (family) =>
      kindsIn(
        (await runOn(HOUSES, { ...CONSTRUCT, without: FAMILIES.filter((own) => own !== family) })).answer,
      );
    expect(await only("dates")).toEqual(new Set(["part", "gap", "number"]));
    expect(await only("targets")).toEqual(new Set(["mean"]));
    expect(await only("arithmetic")).toEqual(new Set(["number"]));
    expect(await only(undefined)).toEqual(new Set());
  });

  test("are the same in shards, after pauses and under active sampling", async () => {
    const options = { ...CONSTRUCT, sampling: "rss:300:2" };
    const { result, answer } = await runOn(HOUSES, options);
    expect(answer.columns.length).toBeGreaterThan(3);
    expect((await runOn(HOUSES, { ...options, shards: 3, sliceSeconds: 0 })).result.digest).toBe(
      result.digest,
    );
  });
});

test("daily sales of 120 stores, split by time, are predicted as well as with the calendar given", async () => {
  const random = randomStream("sales");
  const levels = Array.from({ length: 120 }, () => 100 + 20 * randomNormal(random));
  const records = levels.flatMap((level, store) =>
    // Each store reports on one day in twelve, which keeps the table short.
    Array.from({ length: 90 }, (_, visit) => {
      const day = 12 * visit + (store % 12);
      const date = dayText(day);
      const dayOfYear = (Date.parse(date) - Date.parse(date.slice(0, 4))) / 86_400_000;
      const seasons = [0, 2, 4, 6, 10, 30, -20][day % 7] + 15 * Math.sin((2 * Math.PI * dayOfYear) / 365);
      const outcome = level + seasons + 5 * randomNormal(random);
      return { store: `s${store}`, date, weekday: day % 7, dayOfYear, outcome };
    }),
  );
  const [past, test] = [true, false].map((side) => records.filter(({ date }) => date < "2023-05" === side));
  const common = { timeColumn: "date", test };
  const given = await runOn(past, { ...common, task: "select", method: "none", model: "xgboost" });
  const found = await runOn(past, { ...common, task: "construct", ignore: ["weekday", "dayOfYear"] });
  expect(found.result.verdict.improved).toBe(true);
  expect(found.result.verdict.score).toBeLessThan(1.01 * given.result.verdict.score);
});

test.each([
  [["construct", "select"]],
  [["select", "construct"]],
  [["sample", "construct"]],
  [["construct", "weight"]],
  [["construct", "pipeline"]],
])("the chain %j gets one verdict, and keeps the gain", async (tasks) => {
  const quick = { runs: 1, evaluations: 4, folds: 2 };
  const own = { select: { method: "anova", maxColumns: 6 }, sample: quick, weight: quick, pipeline: quick };
  const { result } = await runOn(houseRecords({ rows: 700, classes: 2 }), {
    steps: tasks.map((task) => ({ task, ...own[task] })),
    metric: "log-loss",
    test: houseRecords({ classes: 2, seed: 1 }),
  });
  expect(result.steps.map(({ options }) => options.task)).toEqual(tasks);
  expect(result.verdict.untouched.low).toBeGreaterThan(0);
});

test("the command line, on two threads, and the library give one table", async () => {
  const fresh = houseRecords({ rows: 30, seed: 1 }).map(({ outcome, ...record }) => record);
  const folder = scratch({
    "in.csv": toCsv(HOUSES.map(({ outcome, ...record }) => ({ ...record, target: outcome }))),
    "new.csv": toCsv(fresh),
  });
  await evoprep(folder, "construct in.csv --target target --check 0 --workers 2 --out job");
  await evoprep(folder, "apply job new.csv --out out.csv");
  const construction = new EvoFeatureConstruction({ check: 0, workers: 1 });
  const [features, targets] = [
    HOUSES.map(({ outcome, ...rest }) => rest),
    HOUSES.map(({ outcome }) => outcome),
  ];
  const training = await construction.fitTransform(features, targets);
  const cells = (records) =>
    records.map(({ target, ...record }) =>
      Object.entries(record)
        .map(([name, cell]) => `${name}: ${cell ?? ""}`)
        .sort(),
    );
  expect(construction.columns.length).toBeGreaterThan(3);
  expect(cells(training)).toEqual(cells(readRecords(folder, "job/data.csv")));
  expect(cells(construction.transform(fresh))).toEqual(cells(readRecords(folder, "out.csv")));

  expect(readText(folder, "job/report.html")).toContain("weekday of listed");
});

test.each([
  [{ without: ["magic"] }, "must list some of arithmetic"],
  [{ sampling: "dss:100:1" }, "cannot use dss"],
  [{ maxNew: 0 }, "--max-new"],
])("%j is refused", (options, message) => {
  expect(() => resolveOn(HOUSES, { ...CONSTRUCT, ...options })).toThrow(message);
});
