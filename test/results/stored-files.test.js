// Recipes and results as users keep them: from an earlier release, from a later one, or damaged.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { InputError } from "../../shared/core/errors.ts";
import { applyRecipe } from "../../shared/results/apply.ts";
import { exportToSklearn } from "../../shared/results/export.ts";
import { parseRecipe } from "../../shared/results/recipe.ts";
import { parseResult } from "../../shared/results/result-file.ts";
import { compareResults } from "../../shared/sweep/comparison.ts";
import { comparisonPage } from "../../shared/sweep/comparison-page.ts";
import { ROOT, readText } from "../support/files.js";
import { sourceOf } from "../support/tables.js";

// These files were written by the release that their folder names, and are never written again.
const STORED = join(ROOT, "test/fixtures/stored");
const JOBS = readdirSync(STORED, { recursive: true })
  .filter((name) => name.endsWith("recipe.json"))
  .map((name) => join(name, ".."));

async function applied(text, rows) {
  const recipe = parseRecipe(text, "recipe.json");
  let written = "";
  const { content } = await applyRecipe({ recipe }, sourceOf(rows), { format: "csv" });
  for await (const part of content) written += part;
  return written;
}

const compared = (text) =>
  comparisonPage(compareResults([{ name: "kept", table: "rows", result: parseResult(text, "result.json") }]));

const pathsIn = (value, path = []) =>
  typeof value === "object" && value !== null
    ? Object.entries(value).flatMap(([key, part]) => [[...path, key], ...pathsIn(part, [...path, key])])
    : [];

/** The JSON with one part removed or replaced. */
function damaged(text) {
  const junk = fc.constantFrom(
    undefined,
    null,
    -1,
    0,
    1,
    0.5,
    99,
    "",
    "x",
    "constructor",
    true,
    [],
    {},
    [1],
    ["x"],
  );
  return fc.tuple(fc.constantFrom(...pathsIn(JSON.parse(text))), junk).map(([path, value]) => {
    const json = JSON.parse(text);
    const parent = path.slice(0, -1).reduce((part, key) => part[key], json);
    if (value === undefined && Array.isArray(parent)) parent.splice(path.at(-1), 1);
    else parent[path.at(-1)] = value;
    return JSON.stringify(json);
  });
}

async function worksOrIsRefused(use) {
  try {
    expect(await use()).not.toMatch(/\bNaN\b|undefined/);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
  }
}

test("there is a stored job of every task", () => {
  expect(JOBS.map((job) => job.split("/")[1])).toEqual(
    expect.arrayContaining(["select", "sample", "weight", "pipeline", "gp"]),
  );
});

describe.each(JOBS)("%s", (job) => {
  const [recipe, result] = ["recipe.json", "result.json"].map((name) => readText(STORED, job, name));
  const rows = readText(STORED, job.includes("messy") ? "messy-rows.csv" : "rows.csv");

  test("opens whole, and applies as it did", async () => {
    const opened = parseRecipe(recipe, "recipe.json");
    const renamed = {
      boosting: "xgboost",
      rounds: "n_estimators",
      learningRate: "learning_rate",
      maxDepth: "max_depth",
      minChildWeight: "min_child_weight",
      lambda: "reg_lambda",
    };
    const inNewNames = (text) =>
      JSON.parse(text, (_, value) => {
        if (value === "boosting") return renamed.boosting;
        return value?.minChildWeight === undefined
          ? value
          : Object.fromEntries(Object.entries(value).map(([name, own]) => [renamed[name] ?? name, own]));
      });
    const { steps, ...frame } = inNewNames(recipe);
    expect(opened).toMatchObject({ ...frame, version: 2 });
    for (const [at, { seed, weightColumn, fitted, ...step }] of steps.entries())
      expect(opened.steps[at]).toMatchObject(step);
    expect(parseRecipe(JSON.stringify(opened), "recipe.json")).toEqual(opened);
    expect(parseResult(result, "result.json")).toEqual({ ...inNewNames(result), version: 2 });
    expect(await applied(recipe, rows)).toBe(readText(STORED, job, "applied.csv"));
    expect(exportToSklearn(parseRecipe(recipe, "recipe.json"))).toContain("def build_pipeline()");
    expect(compared(result)).toContain("held-out");
  });

  test("is refused if it is cut short, or from a later release", () => {
    fc.assert(
      fc.property(fc.nat(recipe.trimEnd().length - 1), fc.integer({ min: 3 }), (length, version) => {
        expect(() => parseRecipe(recipe.slice(0, length), "r")).toThrow("is damaged");
        expect(() => parseRecipe(JSON.stringify({ ...JSON.parse(recipe), version, steps: 0 }), "r")).toThrow(
          "Upgrade",
        );
        expect(() => parseResult(JSON.stringify({ ...JSON.parse(result), version }), "r")).toThrow("Upgrade");
      }),
    );
  });

  test("still works, or is refused with a message, whatever part is damaged", async () => {
    await fc.assert(
      fc.asyncProperty(damaged(recipe), damaged(result), async (brokenRecipe, brokenResult) => {
        await worksOrIsRefused(() => applied(brokenRecipe, rows));
        await worksOrIsRefused(() => exportToSklearn(parseRecipe(brokenRecipe, "recipe.json")));
        await worksOrIsRefused(() => compared(brokenResult));
      }),
      { numRuns: 300 },
    );
  });
});
