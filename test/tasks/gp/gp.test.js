import { describe, expect, test } from "vitest";
import { encode } from "../../../shared/core/codec.ts";
import { prepareScorer } from "../../../shared/core/metrics/scorers.ts";
import { randomStream } from "../../../shared/core/numeric/random.ts";
import { heldOutTable } from "../../../shared/core/verdict/held-out.ts";
import { evolve } from "../../../shared/job/evolve.ts";
import { draftJob, storeJob } from "../../../shared/job/ingest/draft.ts";
import { taskRequest } from "../../../shared/job/ingest/request.ts";
import { resolveRequest } from "../../../shared/job/ingest/resolve.ts";
import { OpenJob } from "../../../shared/job/open-job.ts";
import { reduce } from "../../../shared/job/reduce.ts";
import { memoryStore } from "../../../shared/job/store.ts";
import { drive } from "../../../shared/local/drive.ts";
import { stepsInThisThread } from "../../../shared/local/steps.ts";
import { gpTask } from "../../../shared/tasks/gp/index.ts";
import { predictorOf } from "../../../shared/tasks/gp/search/formula.ts";
import { evoprep, readJson, readRecords, readText, scratch } from "../../support/files.js";
import { plan } from "../../support/jobs.js";
import { plantedRecords, tableOf, toCsv } from "../../support/tables.js";

const SMALL = { population: 30, evaluations: 300, terms: 3 };

async function newJob(records, options) {
  const table = await tableOf(toCsv(records));
  const { steps } = resolveRequest(table, taskRequest("gp", { target: "outcome", check: 0, ...options }));
  return storeJob(memoryStore(), draftJob(steps, table));
}

async function finished(job, driving) {
  await drive(job, stepsInThisThread(job), { workers: 1, ...driving });
  return reduce(job, 0);
}

const findingOf = async (records, options) => (await finished(await newJob(records, options))).findings[0];

async function scoreOn(records, finding) {
  const heldOut = heldOutTable(finding.dataset, await tableOf(toCsv(records)), {});
  const score = prepareScorer(finding.settings, heldOut.truth);
  return score(predictorOf(finding.answer, true)(heldOut));
}

function recordsOf(rows, describeRow) {
  const random = randomStream("records");
  return Array.from({ length: rows }, () => describeRow(1 + 4 * random(), 1 + 4 * random(), random));
}

describe("the formula", () => {
  test.each([
    { classes: 2, metric: "accuracy", least: 0.95 },
    { classes: 2, metric: "roc-auc", least: 0.99 },
    { classes: 3, metric: "f1", least: 0.88 },
    { classes: 0, metric: "r2", least: 0.999 },
    { classes: 2, metric: "accuracy", least: 0.95, sampling: "sbs:300:5,dss:100:1" },
    { classes: 2, metric: "accuracy", least: 0.72, preset: "paper", evaluations: 8000 },
    { classes: 2, metric: "mcc", least: 0.7, preset: "paper", evaluations: 8000, sampling: "3l-rss-rss" },
    { classes: 3, metric: "accuracy", least: 0.6, preset: "paper", evaluations: 4000 },
    { classes: 0, metric: "r2", least: 0.5, preset: "paper", evaluations: 8000 },
  ])("predicts new rows with blanks and categories: %o", async ({ classes, least, ...options }) => {
    const budget = options.preset ? {} : { terms: 5, evaluations: 1000 };
    const finding = await findingOf(plantedRecords({ rows: 600, classes }), { ...budget, ...options });
    expect(await scoreOn(plantedRecords({ rows: 600, classes, seed: 1 }), finding)).toBeGreaterThan(least);
  });

  test("is the law that made the table, in the columns' names", async () => {
    const records = recordsOf(300, (mass, volume, random) => ({
      mass,
      volume,
      other: random(),
      outcome: 2 + (3 * mass) / volume,
    }));
    const finding = await findingOf(records, { terms: 3 });
    expect(gpTask.changes(finding).formula).toBe("outcome = 2\n    + 3 * (mass / volume)");
  });

  test("has no term where the columns say nothing", async () => {
    const records = recordsOf(400, (a, b, random) => ({ a, b, outcome: random() < 0.3 ? "yes" : "no" }));
    const { answer } = await findingOf(records, { terms: 3, metric: "accuracy" });
    expect(answer.formulas[0].terms).toEqual([]);
    expect(answer.confusion.map((counts) => counts[1])).toEqual([0, 0]);
  });

  test("comes from samples of a large table, but has the whole table's odds and says so", async () => {
    const records = recordsOf(52_000, (a, b, random) => ({
      a,
      b,
      outcome: Number(random() < 1 / (1 + Math.exp(6 - a))),
    }));
    const finding = await findingOf(records, { ...SMALL, terms: 1 });
    const [{ intercept, terms }] = finding.answer.formulas;
    expect([finding.answer.inputs[0].column, terms[0].tree]).toEqual(["a", { input: 0 }]);
    expect(intercept).toBeCloseTo(-6, 0);
    expect(gpTask.changes(finding).sampling).toMatch(
      /4000 rows by RSS.*Finalists were scored on 50,000 rows/,
    );
  });

  test("has a threshold that suits the metric", async () => {
    const records = recordsOf(2000, (a, b, random) => ({ a, b, outcome: Number(random() < 0.01 * a * a) }));
    const finding = await findingOf(records, { ...SMALL, metric: "balanced-accuracy" });
    expect(finding.answer.formulas[0].threshold).toBeLessThan(-1.5);
    expect(finding.score).toBeGreaterThan(0.63);
  });

  test.each([{ terms: 3 }, { preset: "paper", evaluations: 2000 }])(
    "follows the heavier rows: %o",
    async (options) => {
      const records = recordsOf(400, (a, b, random) => {
        const heavy = random() < 0.3;
        return { a, b, weight: heavy ? 50 : 1, outcome: Number(a > b === heavy) };
      });
      const finding = await findingOf(records, { ...options, metric: "accuracy", weightColumn: "weight" });
      // Exact copies of training rows would not be scored.
      const heavy = records
        .filter(({ weight }) => weight > 1)
        .map((record) => ({ ...record, a: record.a + 1e-9 }));
      expect(await scoreOn(heavy, finding)).toBeGreaterThan(0.95);
    },
  );

  test.each([{}, { preset: "paper", terms: 1 }])(
    "stays finite on huge, tiny and constant columns: %o",
    async (options) => {
      const records = recordsOf(100, (a, b) => ({
        a,
        huge: b * 1e300,
        tiny: b * 1e-300,
        zero: 0,
        outcome: a * 1e20,
      }));
      const { findings, outcomes } = await finished(await newJob(records, { ...SMALL, ...options }));
      expect(findings[0].score).toBeLessThan(Infinity);
      expect(outcomes.filter(({ failures }) => failures > 0)).toEqual([]);
    },
  );
});

test.each([
  { ...SMALL, sampling: "sbs:100:4,rss:60:3,dss:30:2", classes: 3 },
  { ...SMALL, sampling: "dss:40:1", classes: 0 },
  { ...SMALL, sampling: "sbs:100:4,dss:30:1", classes: 2, preset: "paper", terms: 1 },
])("DSS ends alike in shards, and resumed after every generation: %o", async ({ classes, ...options }) => {
  const start = () => newJob(plantedRecords({ rows: 200, classes }), options);
  const { digest } = await finished(await start());
  expect((await finished(await start(), { shards: 7 })).digest).toBe(digest);
  const { store } = await start();
  for (;;) {
    const cold = await OpenJob.from(store);
    const [work] = await plan(cold, { workers: 1 });
    if (!work) break;
    await evolve(cold, work, 0);
  }
  expect((await reduce(await OpenJob.from(store), 0)).digest).toBe(digest);
});

test("over 2,000 generations, the checkpoint's size levels off", async () => {
  const options = { preset: "paper", population: 20, evaluations: 40_000, sampling: "sbs:100:30,dss:20:1" };
  const unit = await (await newJob(plantedRecords({ rows: 400 }), options)).unit(0);
  const search = unit.open({});
  const sizes = [];
  while (!search.done) {
    search.advance(unit.evaluate({ genomes: search.pending, sample: search.sample }));
    if (search.outcome.generations % 50 === 0) sizes.push(encode(search.checkpoint()).length);
  }
  expect(sizes).toHaveLength(40);
  expect(Math.max(...sizes.slice(20))).toBeLessThan(1.3 * Math.max(...sizes.slice(0, 20)));
});

test.each([
  [{ optimizer: "pso" }, "needs genes that are real numbers"],
  [{ sampling: "2l" }, "Choose one of none"],
  [{ runs: 2 }, "Use --runs 3 or more"],
  [{ stopAt: 0.9 }, "Use --patience or --terms"],
  [{ searchModel: "gnb" }, "cannot use --search-model"],
  [{ preset: "paper", terms: 2 }, "evolves one tree"],
])("%o is refused", async (options, message) => {
  await expect(newJob(plantedRecords({ classes: 3 }), options)).rejects.toThrow(message);
});

test("the command gives one digest on threads, and its recipe predicts, exports and is checked", async () => {
  const named = ({ signal1, ...rest }) => ({ 'say "hi"': signal1, ...rest });
  const records = plantedRecords({ rows: 200 }).map(named);
  const unlabelled = records.map(({ outcome, noise4, ...rest }) =>
    Object.fromEntries(Object.entries(rest).reverse()),
  );
  const folder = scratch({ "train.csv": toCsv(records), "new.csv": toCsv(unlabelled) });
  const command = "gp train.csv --target outcome --terms 3 --evaluations 400 --sampling sbs:150:2,dss:80:1";
  const { stdout } = await evoprep(folder, `${command} --check 2 --workers 1 --out one`);
  await evoprep(folder, `${command} --check 0 --workers 2 --shards 2 --out two`);
  expect(readJson(folder, "two/result.json").digest).toBe(readJson(folder, "one/result.json").digest);
  expect(stdout).toMatch(/80 rows by DSS[\s\S]*score = [\s\S]*signal2[\s\S]*Confusion matrix/);

  await evoprep(folder, "apply one/recipe.json new.csv --out new-predicted.csv");
  const predictionsIn = (name) => readRecords(folder, name).map(({ prediction }) => prediction);
  expect(predictionsIn("new-predicted.csv")).toEqual(predictionsIn("one/data.csv"));
  expect(new Set(predictionsIn("one/data.csv"))).toEqual(new Set(["class0", "class1"]));
  const again = await evoprep(folder, "apply one/recipe.json new-predicted.csv --out again.csv");
  expect(readText(folder, again.stdout.trim().split(" ")[1])).toMatch(/,prediction \(input\),.*prediction\n/);

  await evoprep(folder, "export one/recipe.json --to sklearn --out formula.py");
  expect(readText(folder, "formula.py")).toContain('number(table["say \\"hi\\""], ');
});

test.each([{ input: 1 }, { operator: "add", operands: [1] }, { operator: "exec", operands: [] }, 1e99])(
  "a recipe with the tree %o is damaged",
  (tree) => {
    const stepWith = (own) => ({
      task: "gp",
      inputs: [{ column: "x", fill: 0 }],
      digits: 7,
      formulas: [{ intercept: 0, threshold: 0, terms: [{ weight: 1, tree: own }] }],
    });
    expect([{ input: 0 }, tree].map((own) => gpTask.stepSchema.safeParse(stepWith(own)).success)).toEqual([
      true,
      false,
    ]);
  },
);
