import { existsSync, readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { cellsOf } from "../../shared/job/ingest/job-file.ts";
import { runJob } from "../../shared/local/run-job.ts";
import { rankCells } from "../../shared/sweep/ranking.ts";
import { rankingCsv } from "../../shared/sweep/ranking-table.ts";
import { evoprep, ROOT, readJson, readRecords, scratch } from "../support/files.js";
import { plantedRecords, toCsv } from "../support/tables.js";

const TABLES = { "a.csv": toCsv(plantedRecords()), "b.csv": toCsv(plantedRecords({ classes: 0 })) };
const SMALL = { preset: "paper", runs: 1, evaluations: 20 };
const BASE = { target: "outcome", task: "select", ...SMALL, out: "out", workers: 1 };

test("a job file runs a chain, with its paths starting from its own folder", async () => {
  const steps = [
    { task: "select", ...SMALL },
    { task: "weight", ...SMALL },
  ];
  const folder = scratch({
    ...TABLES,
    "job.json": JSON.stringify({ data: "a.csv", target: "outcome", steps, out: "out" }),
  });
  const { code, stderr } = await evoprep(dirname(folder), ["run", join(basename(folder), "job.json")]);
  expect(code, stderr).toBe(0);
  expect(readJson(folder, "out/result.json").steps.map(({ options }) => options.task)).toEqual([
    "select",
    "weight",
  ]);
});

test("the example sweep's dry run counts its work, and writes nothing", async () => {
  const folder = scratch();
  const { stdout } = await evoprep(folder, ["run", join(ROOT, "examples/sweep.json"), "--dry-run"]);
  expect(stdout).toMatch(/would score about [\d,]+ candidates.*Here, on.*On a default fleet.*\$\d/s);
  expect(readdirSync(folder)).toEqual([]);
});

describe("a sweep", () => {
  test("ranks each table's cells, reports its bad ones, and can rerun any", async () => {
    const sweep = {
      tables: [{ data: "a.csv" }, { data: "b.csv" }],
      model: ["cart", "knn", "gnb"],
      seed: { from: 1, to: 2 },
    };
    const folder = scratch({ ...TABLES, "sweep.json": JSON.stringify({ ...BASE, sweep }) });
    const { stdout } = await evoprep(folder, "run sweep.json --workers 2");
    expect(stdout).toMatch(/optimistic.*2 cells failed.*evoprep run sweep.json --cell N/s);
    const rows = readRecords(folder, "out/ranking.csv");
    const scoresOf = (data) =>
      rows
        .filter((row) => row.data === data && row.seed === "1" && !row.error)
        .map(({ score }) => Number(score));
    expect(["a.csv", "b.csv"].map((data) => new Set(scoresOf(data)).size)).toEqual([3, 2]);
    expect(scoresOf("a.csv")).toEqual(scoresOf("a.csv").sort((first, second) => second - first));
    expect(scoresOf("b.csv")).toEqual(scoresOf("b.csv").sort((first, second) => first - second));
    expect(rows.filter(({ error }) => error).map(({ cell }) => cell)).toEqual(["11", "12"]);
    expect(readdirSync(join(folder, "out/cells/3")).sort()).toEqual(["recipe.json", "result.json"]);

    await evoprep(folder, "run sweep.json --cell 3 --out three");
    expect(readJson(folder, "three/result.json").digest).toBe(
      readJson(folder, "out/cells/3/result.json").digest,
    );
    expect(existsSync(join(folder, "three/data.csv"))).toBe(true);
  });

  test("finishes its other cells when one breaks while it searches, packed or not", async () => {
    const broken =
      'export const optimizers = { broken: { parameters: {}, start() {}, ask() { throw new Error("no idea"); }, tell() {} } };';
    const base = scratch({ ...TABLES, "broken.js": broken });
    const job = {
      ...BASE,
      data: "a.csv",
      runs: 30,
      evaluations: 2,
      sweep: { optimizer: ["ga", "broken", "de"] },
    };
    const { result } = await runJob(job, { base, plugins: [join(base, "broken.js")] });
    expect(result.ranking.at(-1)).toMatchObject({ cell: 2, error: "no idea" });
    expect(result.evaluations).toBe(2 * 60 * 2);
  });

  test("whose every cell is bad fails", async () => {
    const job = { ...BASE, data: "a.csv", sweep: { target: ["x", "y"] } };
    await expect(runJob(job, { base: scratch(TABLES) })).rejects.toThrow("Every cell of the sweep failed");
  });

  test.each([
    [{ seed: [] }, "must be a list"],
    [{ seed: 3 }, "must be a list"],
    [{ tables: ["a.csv"] }, "must be an object"],
    [{ workers: [1, 2] }, "cannot vary"],
    [{ seed: { from: 0, to: 1e15 } }, "over 50000 cells"],
    [{ seed: { from: 1, to: 1000 }, runs: { from: 1, to: 1000 } }, "over 50000 cells"],
  ])("over %j is refused", (sweep, message) => {
    expect(() => cellsOf({ sweep })).toThrow(message);
  });

  test("ranks held-out scores apart from optimistic ones, shares ranks, and keeps formulas out of its CSV", () => {
    const options = { target: "=y", metric: "r2" };
    const verdictOf = (score) => ({
      score,
      scores: [score - 0.01, score + 0.01],
      untouched: { score: 0, gain: score, low: -1, high: 1 },
    });
    const results = [
      { score: 0.9 },
      { score: 1, verdict: verdictOf(-0.5) },
      { score: 0, verdict: verdictOf(0.7) },
      { score: 0.9 },
    ];
    const ranking = rankCells(
      results.map((result, at) => ({
        cell: at + 1,
        data: "a",
        varied: {},
        result: { ...result, higherIsBetter: true, options, table: {} },
      })),
    );
    expect(ranking.map(({ cell, contest, rank }) => [cell, contest, rank])).toEqual([
      [3, 1, 1],
      [2, 1, 2],
      [1, 2, 1],
      [4, 2, 1],
    ]);
    expect(rankingCsv(ranking).split("\n")[2]).toMatch(/^a,'=y,r2,2,-0.5,held-out,.*,1,false,0,-0.5,-1,1$/);
  });
});

test.each([
  ["{", "is not JSON"],
  ["[]", "one object"],
  ['{"task": "select", "target": "outcome"}', 'needs "data"'],
  ['{"task": "select", "data": "a.csv", "target": "outcome", "plugins": ["x.js"]}', "cannot load code"],
  ['{"task": "select", "data": "s3://b/a.csv", "target": "outcome"}', "needs --fleet"],
])("the job file %s is refused", async (text, message) => {
  const { code, stderr } = await evoprep(scratch({ ...TABLES, "job.json": text }), "run job.json");
  expect([code, stderr]).toEqual([1, expect.stringContaining(message)]);
});
