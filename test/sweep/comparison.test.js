import { expect, test } from "vitest";
import { compareResults } from "../../shared/sweep/comparison.ts";
import { comparisonPage, comparisonSections } from "../../shared/sweep/comparison-page.ts";
import { runOn } from "../support/jobs.js";
import { plantedRecords } from "../support/tables.js";

const records = plantedRecords({ rows: 300, noise: 6 });

async function compared(jobs) {
  const entries = [];
  for (const [name, options] of Object.entries(jobs)) {
    const { result } = await runOn(records, { task: "select", method: "none", model: "knn", ...options });
    entries.push({ name, table: "t", result });
  }
  return compareResults(entries);
}

test("results that differ by noise are tied, and settings are not merged", async () => {
  const comparison = await compared({
    a: { modelOptions: { k: 15 } },
    b: { modelOptions: { k: 17 } },
    c: { modelOptions: { k: 1 } },
  });
  expect(Object.fromEntries(comparison.standings.map(({ name, tied }) => [name, tied]))).toEqual({
    a: true,
    b: true,
    c: false,
  });
  expect(comparison.averageRanks.map(({ approach }) => approach).sort()).toEqual(
    [1, 15, 17].map((k) => `select none, knn, k ${k}`),
  );
  expect(comparisonPage(comparison)).toContain("No clear winner");
});

test("the untouched table has a row, and each gain an interval", async () => {
  const comparison = await compared({ few: { method: "anova", maxColumns: 3 }, all: {} });
  const { rows } = comparisonSections(comparison).find(({ heading }) => heading === "Scores").table;
  expect(rows.map((cells) => cells[3])).toEqual(["few", "all", "untouched"]);
  expect(rows[0].at(-1)).toMatch(/^\+[\d.]+ \(\+[\d.]+ to \+[\d.]+\)$/);
});

test.each([
  [
    "other test rows",
    { test: plantedRecords({ noise: 6, seed: 1 }) },
    { test: plantedRecords({ noise: 6, seed: 2 }) },
  ],
  ["test rows and outer folds", { test: plantedRecords({ noise: 6, seed: 1 }) }, {}],
  ["groups and none", { groupColumn: "colour", check: 3 }, { check: 3 }],
  ["each class's f1", { metric: "f1", positive: "class0" }, { metric: "f1", positive: "class1" }],
])("scores from %s are not ranked together", async (_, a, b) => {
  const { standings, averageRanks } = await compared({ a, b });
  expect(standings.map(({ contest, rank }) => [contest, rank])).toEqual([
    [1, 1],
    [2, 1],
  ]);
  expect(averageRanks).toEqual([]);
});

test("other seeds score the same rows, and are one approach", async () => {
  const { standings, averageRanks } = await compared({ a: { seed: 1 }, b: { seed: 2 } });
  expect(standings.map(({ contest, tied }) => [contest, tied])).toEqual([
    [1, true],
    [1, true],
  ]);
  expect(averageRanks).toHaveLength(1);
});
