import { readdirSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { evoprep, readJson, readRecords, readText, scratch } from "../support/files.js";
import { plantedRecords, toCsv } from "../support/tables.js";

const ODD_CELLS = [
  "007",
  "1.50",
  "12345678901234567890",
  '=SUM("a", 1)',
  "2024-01-02",
  "two\nlines",
  " spaced ",
];

const withTable = (options) => scratch({ "in.csv": toCsv(plantedRecords(options)) });

describe("select", () => {
  test.each([2, 3, 0])("finds the planted columns with %i classes", async (classes) => {
    const folder = withTable({ rows: 600, noise: 17, classes });
    const { code, stdout } = await evoprep(
      folder,
      `select in.csv --target outcome --preset paper --metric ${classes ? "log-loss" : "mse"} --out out`,
    );
    expect(code).toBe(0);
    expect(stdout).toMatch(/Kept \d+ of 20 columns/);
    const kept = readRecords(folder, "out/data.csv").columns;
    expect(kept).toEqual(expect.arrayContaining(["signal1", "signal2", "colour", "outcome"]));
    expect(kept.length).toBeLessThan(21);
    expect(readJson(folder, "out/result.json")).toMatchObject({
      evaluations: 20_000,
      options: { model: classes ? "gnb" : "linear", folds: 2, runs: 10, population: 10, optimizer: "ga" },
    });
    expect(readdirSync(folder).sort()).toEqual(["in.csv", "out"]);
  });

  test("lets an option override the preset, and prints JSON on request", async () => {
    const words =
      "select in.csv --target OUTCOME --preset paper --model cart --model-options maxDepth=2 --runs 1 --json";
    const { options, folder } = JSON.parse((await evoprep(withTable(), words)).stdout);
    expect(options).toMatchObject({
      target: "outcome",
      model: "cart",
      modelOptions: { maxDepth: 2 },
      runs: 1,
    });
    expect(folder).toMatch(/evoprep-results.in-select-/);
  });
});

describe("with odd cells and a row that has no target", () => {
  const records = plantedRecords().map((record, row) => ({
    note: ODD_CELLS[row % ODD_CELLS.length],
    ...record,
  }));
  records[5].outcome = "";
  const run = async (task) => {
    const folder = scratch({ "in.csv": toCsv(records) });
    const { stdout } = await evoprep(
      folder,
      `${task} in.csv --target outcome --preset paper --runs 2 --out out`,
    );
    expect(stdout).toContain("1 row with no target");
    return { folder, given: readRecords(folder, "in.csv"), written: readRecords(folder, "out/data.csv") };
  };

  test("sample writes exact copies of the rows that it names", async () => {
    const { folder, given, written } = await run("sample");
    const origins = readRecords(folder, "out/origins.csv").map(({ source_row }) => source_row - 1);
    expect([...written]).toEqual(origins.map((row) => given[row]));
    expect(origins.filter((row) => row === 5)).toHaveLength(1);
    expect(new Set(origins).size).toBeLessThan(Math.min(origins.length, given.length));
  });

  test("weight adds its column and changes nothing else", async () => {
    const { given, written } = await run("weight");
    expect(written.map(({ sample_weight, ...cells }) => cells)).toEqual([...given]);
    const weights = written.map(({ sample_weight }) => Number(sample_weight));
    expect(weights.every((weight) => weight >= 0 && weight <= 2)).toBe(true);
    expect(new Set(weights).size).toBe(given.length);
    expect(weights[5]).toBe(1);
  });
});

describe("apply", () => {
  const fit = async (task) => {
    const folder = scratch({
      "in.csv": toCsv(plantedRecords({ rows: 400 })),
      "new.csv": "id,noise4,noise3,noise2,noise1,colour,signal2,signal1\n009,1,1,1,1,pink,0.20,\n",
      "short.csv": "signal1\n1\n",
    });
    await evoprep(folder, `${task} in.csv --target outcome --preset paper --runs 3 --out out`);
    return folder;
  };

  test("repeats a selection on its own table, and by name on new rows with no target", async () => {
    const folder = await fit("select");
    await evoprep(folder, "apply out/recipe.json in.csv --out again.csv");
    expect(readText(folder, "again.csv")).toBe(readText(folder, "out/data.csv"));
    await evoprep(folder, "apply out/recipe.json new.csv --out applied.csv");
    const applied = readRecords(folder, "applied.csv");
    expect(applied.columns).toEqual(["id", ...readJson(folder, "out/recipe.json").steps[0].columns]);
    expect(applied[0]).toMatchObject({ id: "009", colour: "pink", signal1: "", signal2: "0.20" });
  });

  test.each(["sample", "weight"])("never repeats %s", async (task) => {
    const folder = await fit(task);
    await evoprep(folder, "apply out/recipe.json in.csv --out again.csv");
    expect(readText(folder, "again.csv")).toBe(readText(folder, "in.csv"));
  });

  test("refuses absent columns, an existing file and a file that is no recipe, and leaves nothing behind", async () => {
    const folder = await fit("select");
    const errorOf = async (words) => (await evoprep(folder, `apply ${words}`)).stderr;
    expect(await errorOf("out/recipe.json short.csv --out x.csv")).toContain('lacks "signal2"');
    expect(await errorOf("out/recipe.json in.csv --out in.csv")).toContain("never overwritten");
    expect(await errorOf("out/result.json in.csv --out x.csv")).toContain("is not a recipe");
    expect(readdirSync(folder).sort()).toEqual(["in.csv", "new.csv", "out", "short.csv"]);
  });
});

test("inspect says how a file was read", async () => {
  const folder = scratch({ "in.csv": "age,zip,town\n31,1010,Graz\n,1020,\u001b[2J\n40,1010,\n" });
  expect(JSON.parse((await evoprep(folder, "inspect in.csv --categorical zip --json")).stdout)).toMatchObject(
    {
      rows: 3,
      columns: [
        { name: "age", type: "number", missing: 1, min: 31, max: 40 },
        { name: "zip", type: "category", missing: 0, levels: 2 },
        { name: "town", type: "category", missing: 1 },
      ],
    },
  );
  const { stdout } = await evoprep(folder, "inspect in.csv");
  expect(stdout).toContain("3 rows, 3 columns");
  expect(stdout).not.toContain("\u001b");
});

test("a column of twelve levels is one gene with one name, and a new level passes through apply", async () => {
  const records = plantedRecords({ rows: 360 }).map((record, row) => ({
    ...record,
    month: `m${row % 12}`,
    outcome: row % 12 < 5 ? "early" : "late",
  }));
  const folder = scratch({ "in.csv": toCsv(records), "new.csv": "month\nm3\nm99\n" });
  const { stdout } = await evoprep(
    folder,
    "select in.csv --target outcome --max-columns 1 --check 0 --out out",
  );
  expect(stdout).toMatch(/Kept 1 of 8 columns\n.*\n {2}month /);
  await evoprep(folder, "apply out new.csv --out kept.csv");
  expect(readText(folder, "kept.csv")).toBe("month\nm3\nm99\n");
});

test("a LIBSVM file of new rows need not reach the last feature", async () => {
  const lines = Array.from({ length: 40 }, (_, row) => `${row % 2} 1:${row % 2} 4:${row % 7}`);
  const folder = scratch({ "in.svm": lines.join("\n"), "new.svm": "1 1:1\n0 2:3\n" });
  await evoprep(folder, "select in.svm --target target --method none --test new.svm --out out");
  expect(readJson(folder, "out/result.json").verdict.score).toBe(1);
  await evoprep(folder, "apply out new.svm --out kept.csv");
  expect(readText(folder, "kept.csv")).toBe(
    "feature1,feature2,feature3,feature4,target\n1,0,0,0,1\n0,3,0,0,0\n",
  );
});
