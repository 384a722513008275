import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { toDataset } from "../../shared/core/table/dataset.ts";
import { columnOf } from "../../shared/core/table/matrix.ts";
import { applyToFile } from "../../shared/local/apply-file.ts";
import { runJob } from "../../shared/local/run-job.ts";
import { readRecipe } from "../../shared/local/stored-results.ts";
import { exportToSklearn } from "../../shared/results/export.ts";
import { parseRecipe } from "../../shared/results/recipe.ts";
import { Runner } from "../../shared/tasks/pipeline/search/runner.ts";
import { evoprep, readJson, readRecords, readText, scratch } from "../support/files.js";
import { plantedRecords, tableOf, toCsv } from "../support/tables.js";

const QUICK = { target: "outcome", model: "knn", check: 0, workers: 1 };
const STEP = { task: "pipeline", evaluations: 40, folds: 3 };

/** It has blanks among numbers and categories, and one column that must be scaled or dropped. */
const recordsOf = (options) =>
  plantedRecords(options).map((record, row) => ({
    ...record,
    colour: row % 11 ? record.colour : null,
    noise1: 1000 * record.noise1,
  }));
const reordered = (record) => Object.fromEntries(Object.entries(record).reverse());

async function searched(records, job = STEP) {
  const folder = scratch({ "in.csv": toCsv(records) });
  await runJob({ ...QUICK, ...job, data: join(folder, "in.csv"), out: join(folder, "out") }, {});
  const recipe = await readRecipe(join(folder, "out/recipe.json"));
  const apply = async (rows, options) => {
    writeFileSync(join(folder, "new.csv"), toCsv(rows));
    await applyToFile(recipe, join(folder, "new.csv"), join(folder, "applied.csv"), options);
    return readRecords(folder, "applied.csv");
  };
  return { folder, recipe, step: recipe.steps.at(-1), apply };
}

describe("apply", () => {
  test.each(["IENF", "IERDF", "IED", "IEFN"])(
    "transforms reordered columns with blanks and new levels as the search did: %s",
    async (prototype) => {
      const known = recordsOf();
      const unknown = recordsOf({ rows: 30, seed: 1 }).map(({ outcome, ...record }, row) =>
        row ? record : { ...record, colour: "mauve", signal1: null },
      );
      const { step, apply } = await searched(known, { ...STEP, prototypes: [prototype] });
      expect(step.pipeline.operations).not.toEqual([]);
      const applied = await apply(unknown.map(reordered));

      const dataset = toDataset(await tableOf(toCsv(known)), QUICK);
      const { columns } = await tableOf(toCsv(unknown));
      const { validation } = new Runner(
        dataset,
        { columns, rows: Int32Array.from(unknown.keys()) },
        "",
      ).rowsAfter(step.pipeline);
      expect(applied.columns).toEqual(step.outputs);
      for (const [column, name] of step.outputs.entries())
        expect(applied.map((row) => Number(row[name]))).toEqual(
          [...columnOf(validation, column)].map((value) => value + 0),
        );
    },
  );

  test("gives the job's own table for the job's own rows, and keeps the target and other columns", async () => {
    const records = recordsOf().map((record, row) => ({ note: `00${row}`, ...record }));
    const { folder, step, apply } = await searched(records, { ...STEP, ignore: ["note"] });
    const applied = await apply(records);
    expect(applied).toEqual(readRecords(folder, "out/data.csv"));
    expect(applied.columns).toEqual([...step.outputs, "note", "outcome"]);
    expect(applied.map(({ note }) => note)).toEqual(records.map(({ note }) => note));
  });

  test("reads a code or an accent as the search did, however it is spelled", async () => {
    const records = plantedRecords().map((record, row) => ({
      ...record,
      code: `${row % 3}.0`,
      drink: row % 2 ? "cafe\u0301" : "tea",
    }));
    const { apply } = await searched(records, { ...STEP, categorical: ["code"], tuningShare: 1 });
    const applied = await apply([records[1], { ...records[1], code: "1", drink: " café" }]);
    for (const row of applied) expect(row).toMatchObject({ "code=1": "1", "drink=café": "1" });
  });

  test("never gives two columns one name", async () => {
    const records = plantedRecords().map(({ noise1, ...record }) => ({ ...record, "colour=red": noise1 }));
    const { step, apply } = await searched(records, { ...STEP, tuningShare: 1 });
    expect(step.outputs).toEqual(expect.arrayContaining(["colour=red", "colour=red (2)"]));
    const applied = await apply(records.map((record) => ({ ...record, "colour=blue": 7 })));
    expect(applied.map((record) => [record["colour=blue"], record["colour=blue (input)"]])).toEqual(
      records.map(({ colour }) => [String(+(colour === "blue")), "7"]),
    );
  });

  test("adds predictions and probabilities from a model trained on the rows that it is given", async () => {
    const { folder, apply } = await searched(recordsOf({ rows: 200 }));
    const unknown = recordsOf({ rows: 60, seed: 1 });
    await expect(apply(unknown, { predict: true })).rejects.toThrow(/--train/);
    const applied = await apply(unknown.map(reordered), { predict: true, train: join(folder, "in.csv") });
    expect(applied.filter(({ outcome, prediction }) => outcome === prediction).length).toBeGreaterThan(48);
    for (const row of applied) {
      expect(Number(row.probability_class0) + Number(row.probability_class1)).toBeCloseTo(1);
      expect(Number(row[`probability_${row.prediction}`])).toBeGreaterThanOrEqual(0.5);
    }
  });

  test("refuses to predict from a recipe with no model, or to train for nothing", async () => {
    const { apply } = await searched(recordsOf(), { task: "select", evaluations: 10, runs: 1 });
    await expect(apply(recordsOf(), { predict: true })).rejects.toThrow(/no model.bin with it/);
    await expect(apply(recordsOf(), { train: "in.csv" })).rejects.toThrow(/only for --predict/);
  });

  test("refuses a recipe whose fitted steps do not fit together", async () => {
    const { recipe, step } = await searched(recordsOf(), { ...STEP, evaluations: 5 });
    step.outputs.pop();
    expect(() => parseRecipe(JSON.stringify(recipe), "recipe.json")).toThrow(/is damaged/);
  });
});

describe("export", () => {
  const withSteps = (recipe, ...operations) => {
    const [step] = recipe.steps;
    return exportToSklearn({ ...recipe, steps: [{ ...step, pipeline: { ...step.pipeline, operations } }] });
  };

  test("has the tuned model, no hidden scaling, and each step on the columns that it touched", async () => {
    const { recipe, step } = await searched(recordsOf(), { ...STEP, tuningShare: 1 });
    expect(withSteps(recipe)).toContain(`n_neighbors=${step.pipeline.modelOptions.k},`);
    expect(recipe.model.options).toEqual(step.pipeline.modelOptions);
    expect(withSteps(recipe)).not.toMatch(/Scaler|imblearn/);
    const [scale, pca] = [{ operator: "min-max" }, { operator: "pca", components: 2 }];
    expect(withSteps(recipe, scale, pca)).toContain('("numbers", MinMaxScaler(), slice(');
    expect(withSteps(recipe, pca, scale)).toContain('("normalise", MinMaxScaler())');
    expect(withSteps(recipe, { operator: "smote", neighbours: 3, seed: 9 })).toMatch(
      /from imblearn.pipeline import Pipeline[\s\S]*SMOTE\(k_neighbors=3, random_state=9\)/,
    );
  });

  test("and apply of a chain need only the selected columns", async () => {
    const select = { task: "select", keep: ["signal1", "colour"], maxColumns: 2, evaluations: 10, runs: 1 };
    const { recipe, step, apply } = await searched(recordsOf(), { steps: [select, STEP] });
    expect(exportToSklearn(recipe)).toContain('NUMBERS = ["signal1"]\nCATEGORIES = ["colour"]');
    expect((await apply([{ colour: "red", signal1: 0.5 }])).columns).toEqual(step.outputs);
  });
});

describe("study", () => {
  async function study(name, more) {
    const folder = scratch({ "a.csv": toCsv(recordsOf()), "b.csv": toCsv(recordsOf({ seed: 1 })) });
    const words = `study ${name} ${more} --target outcome --models knn --folds 2 --workers 1 --out out`;
    const { stdout, stderr, code } = await evoprep(folder, words);
    expect(code, stderr).toBe(0);
    return { folder, stdout, ...readJson(folder, "out/study.json").findings };
  }

  test("orders writes rules that a search can use", async () => {
    const { folder, pairs, prototypes } = await study("orders", "a.csv b.csv --evaluations 6");
    expect(pairs.map(({ pair }) => pair)).toEqual(["NF", "DF", "FR", "DR"]);
    for (const { outcomes } of pairs) expect(Object.values(outcomes).reduce((a, b) => a + b)).toBe(2);
    const rules = readText(folder, "out/rules.txt").trim();
    const { stdout } = await evoprep(
      folder,
      `pipeline a.csv --target outcome --rules ${rules} --evaluations 9 --check 0 --workers 1 --json`,
    );
    expect(JSON.parse(stdout).options.prototypes).toEqual(prototypes);
  });

  test("prototypes gives each of the 24 the whole budget, and shares out the wins", async () => {
    const { folder, wins, cases } = await study("prototypes", "a.csv --evaluations 5");
    expect(readJson(folder, "out/1-a-knn-exhaustive/result.json").evaluations).toBe(1 + 24 * 5);
    expect(wins.reduce((total, { share }) => total + share, 0)).toBeCloseTo(1);
    expect(cases[0].exhaustive).toBeGreaterThan(cases[0].baseline);
  });

  test("impact credits preprocessing where tuning cannot help", async () => {
    const { stdout, cases } = await study("impact", "a.csv --evaluations 40");
    expect(cases[0].impact).toBeGreaterThan(0.7);
    expect(stdout).toContain("Preprocessing beat tuning alone in 1 of 1");
  });
});
