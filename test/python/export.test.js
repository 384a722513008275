// Exports, run by scikit-learn itself, beside what evoprep makes of the same rows.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { learners } from "../../shared/core/learners/registry.ts";
import { mean } from "../../shared/core/numeric/arrays.ts";
import { applyToFile, readRecipe } from "../../shared/local/apply-file.ts";
import { runTask } from "../../shared/local/run-task.ts";
import { exportToSklearn } from "../../shared/results/export.ts";
import { ROOT, readRecords, scratch } from "../support/files.js";
import { plantedRecords, toCsv } from "../support/tables.js";

const TARGET = 'the """outcome"""';
const COLOUR = "colour]), #";

/** Blanks, booleans, a rare level and names that would break a careless script. The new rows' columns are reversed. */
function awkwardTables(classes) {
  const records = plantedRecords({ rows: 500, classes }).map(
    ({ signal1, signal2, colour, outcome, ...noise }, row) => ({
      'it\'s "one" \\': signal1,
      "größe\n{two} 😀": signal2,
      [COLOUR]: row % 13 ? ({ 50: "rare", 400: "unseen" }[row] ?? colour) : null,
      flag: row % 3 === 0 ? "True" : "False",
      ...noise,
      [TARGET]: outcome,
    }),
  );
  const fresh = records.slice(300).map((record) => Object.fromEntries(Object.entries(record).reverse()));
  const folder = scratch({ "train.csv": toCsv(records.slice(0, 300)), "new.csv": toCsv(fresh) });
  const [train, data] = ["train.csv", "new.csv"].map((name) => join(folder, name));
  let made = 0;
  const newPath = (ending) => join(folder, `${made++}${ending}`);

  async function run(task, options) {
    const common = { target: TARGET, test: data, workers: 1, out: newPath("") };
    const { folder: out, result } = await runTask(task, train, { ...common, ...options });
    const recipe = await readRecipe(out);
    const script = newPath(".py");
    writeFileSync(script, exportToSklearn(recipe));
    return { recipe, result, script };
  }

  return {
    answers: fresh.map((record) => record[TARGET]),
    /** Each job's recipe and result, with what its export made of the new rows. */
    async exported(task, optionSets) {
      const jobs = [];
      for (const options of optionSets) jobs.push(await run(task, options));
      const words = [join(ROOT, "test/python/fit.py"), train, data, ...jobs.map(({ script }) => script)];
      const findings = JSON.parse(execFileSync("python", words, { maxBuffer: 1e8 }));
      return jobs.map((job, at) => ({ ...job, ...findings[at] }));
    },
    async applied(recipe) {
      const out = newPath(".csv");
      await applyToFile(recipe, data, out);
      return readRecords(out);
    },
  };
}

const PROBLEMS = [
  { problem: "classification", classes: 3, metric: "accuracy", loss: (a, b) => +(a === b), scale: 1 },
  { problem: "regression", classes: 0, metric: "mae", loss: (a, b) => Math.abs(a - b), scale: 20 },
];

describe.each(PROBLEMS)("in $problem", ({ problem, classes, metric, loss, scale }) => {
  const gapOf = ({ answers }, { predictions, result }) =>
    Math.abs(mean(predictions.map((value, row) => loss(value, answers[row]))) - result.verdict.score) / scale;

  test("every learner scores as it does here, exactly where no chance or tie comes in", async () => {
    const tables = awkwardTables(classes);
    const models = Object.keys(learners).filter((name) => learners[name].problems.includes(problem));
    const jobs = await tables.exported(
      "select",
      models.map((model) => ({ method: "none", model, metric })),
    );
    for (const [at, model] of models.entries()) {
      const exact = ["gnb", "linear", "logistic", "knn"].includes(model);
      expect(gapOf(tables, jobs[at]), model).toBeLessThan(exact ? 1e-6 : 0.08);
    }
  });

  test("every choice in a learner's settings runs there", async () => {
    const tables = awkwardTables(classes);
    // From half of the rows, scikit-learn finds neighbours by brute force, as it does in a wide table.
    const base = { knn: { k: 151 } };
    const optionSets = Object.entries(learners)
      .filter(([, { problems }]) => problems.includes(problem))
      .flatMap(([model, { parameters }]) =>
        Object.entries(parameters).flatMap(([name, { choices = [], default: usual }]) =>
          choices
            .filter((choice) => choice !== usual)
            .map((choice) => ({ model, modelOptions: { ...base[model], [name]: choice } })),
        ),
      );
    const jobs = await tables.exported(
      "select",
      optionSets.map((own) => ({ method: "none", metric, ...own })),
    );
    for (const [at, options] of optionSets.entries())
      expect(gapOf(tables, jobs[at]), JSON.stringify(options)).toBeLessThan(0.08);
  });

  test("a pipeline's steps give the numbers that apply gives", async () => {
    const tables = awkwardTables(classes);
    const prototypes = ["IEN", "IED", "IEF", "IENF", "IEDF", "IERF"];
    const options = { metric, model: "knn", evaluations: 30, optimizer: "random", tuningShare: 0 };
    const jobs = await tables.exported(
      "pipeline",
      prototypes.map((each, seed) => ({ ...options, seed, prototypes: [each] })),
    );
    expect(
      jobs.filter(({ recipe }) => recipe.steps[0].pipeline.operations.length > 0).length,
    ).toBeGreaterThan(3);
    for (const { recipe, prepared } of jobs) {
      const [{ outputs }] = recipe.steps;
      const gaps = (await tables.applied(recipe)).flatMap((record, row) =>
        outputs.map((name, column) => Math.abs(record[name] - prepared[row][column])),
      );
      expect(prepared[0]).toHaveLength(outputs.length);
      expect(Math.max(...gaps), JSON.stringify(recipe.steps[0].pipeline)).toBeLessThan(1e-3);
    }
  });

  test("a formula predicts what apply predicts", async () => {
    const tables = awkwardTables(classes);
    const [{ recipe, predictions }] = await tables.exported("gp", [{ metric, terms: 4, evaluations: 500 }]);
    const own = (await tables.applied(recipe)).map(({ prediction }) => prediction);
    if (classes > 0) expect(predictions).toEqual(own);
    else expect(predictions).toEqual(own.map((text) => expect.closeTo(Number(text), 3)));
  });

  test.each(["sample", "weight"])("%s's rule trains a model about as good as the job's", async (task) => {
    const tables = awkwardTables(classes);
    const baselines = classes > 0 ? [{ method: task === "sample" ? "smote" : "balanced" }] : [];
    const seeds = [0, 1, 2].map((seed) => ({ seed }));
    const jobs = await tables.exported(
      task,
      [...seeds, ...baselines].map((own) => ({ metric, ...own })),
    );
    expect(jobs.some(({ recipe }) => recipe.steps[0].policy)).toBe(true);
    for (const job of jobs) expect(gapOf(tables, job)).toBeLessThan(0.08);
  });
});
