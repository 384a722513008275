import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { mean } from "../../shared/core/numeric/arrays.ts";
import { randomNormal, randomStream } from "../../shared/core/numeric/random.ts";
import { EvoAuto, loadModel, predictToFile, readRecipe, runJob } from "../../shared/index.ts";
import { jobFileOf } from "../../shared/results/repeat.ts";
import { summaryText } from "../../shared/results/report/summary.ts";
import { pooled } from "../../shared/tasks/construct/search/pooling.ts";
import { readRecords, scratch } from "../support/files.js";
import { houseRecords } from "../support/houses.js";
import { resolveOn, runOn } from "../support/jobs.js";
import { plantedRecords, toCsv } from "../support/tables.js";

const auto = (records, options) => runOn(records, { task: "auto", check: 0, ...options });
const tasksOf = ({ steps }) => steps.map(({ options }) => options.task);

function generated(name, rows, outcomeOf) {
  const random = randomStream(name);
  return Array.from({ length: rows }, () => {
    const [a, b, c] = [0, 0, 0].map(() => Number(randomNormal(random).toFixed(3)));
    return { a, b, c, outcome: outcomeOf({ a, b, c }, randomNormal(random)) };
  });
}

const multiplying = generated("prices", 700, ({ a, b }, noise) =>
  Math.exp(3 + 0.8 * a + 0.5 * b + 0.1 * noise),
);

describe("the plan", () => {
  const rolesOf = (options, records = plantedRecords()) =>
    Object.fromEntries(
      resolveOn(records, { task: "auto", ...options }).steps[0].chains.map(({ model, steps }) => [
        model,
        steps.map(({ role }) => role).join(" "),
      ]),
    );

  test.each([
    [{}, { boosting: "construct select tuning averaging", logistic: "construct select tuning" }],
    [
      { model: "boosting", metric: "f1", maxColumns: 2 },
      { boosting: "select construct tuning averaging weight" },
    ],
    [{ model: "cart", metric: "f1" }, { cart: "construct select sample tuning" }],
    [{ model: "knn" }, { knn: "construct select pipeline" }],
    [{ effort: "quick" }, { boosting: "construct", logistic: "" }],
  ])("under %j", (options, expected) => {
    expect(rolesOf(options)).toEqual(expected);
  });

  test("leaves the user's own settings as they are", () => {
    const [{ chains }] = resolveOn(plantedRecords(), {
      task: "auto",
      modelOptions: { rowShare: 0.9 },
    }).steps;
    expect(chains.map(({ steps }) => steps.at(-1).modelOptions)).toEqual([{ members: 5, stoppingFolds: 1 }]);
  });

  test.each([
    [{ steps: [{ task: "auto" }, { task: "select" }] }, "cannot be part of a chain"],
    [{ task: "auto", evaluations: 5 }, 'no option "evaluations"'],
    [{ task: "auto", effort: "quik" }, "quick"],
  ])("refuses %j", (options, words) => {
    expect(() => resolveOn(plantedRecords(), options)).toThrow(words);
  });
});

test("the true model is left as it is", async () => {
  const records = generated("sum", 400, ({ a, b, c }, noise) => a + b + c + noise);
  const { result } = await auto(records, { model: "linear", check: 2 });
  expect(tasksOf(result)).toEqual(["auto"]);
  expect(result.verdict.untouched.judgement).toBe("same");
  expect(summaryText(result)).toContain("Nothing was changed: construct did not help.");
});

test("boosting stays where a line cannot follow, and the linear chain gets no steps", async () => {
  const records = generated("steps", 500, ({ a, b }) => (a * b > 0 ? "same" : "other"));
  const { result } = await auto(records, { effort: "quick" });
  expect(result.options).toMatchObject({ task: "auto", model: "boosting" });
  expect(result.steps[0].changes.chains[1]).toMatchObject({ model: "logistic", steps: [{ name: "model" }] });
});

test("on a short table, the linear model does not win by the optimistic scores of its steps", async () => {
  const records = generated("curve", 300, ({ a, b }, noise) => a + b + 0.55 * a * b + noise);
  const { result } = await auto(records);
  const [first, second] = result.steps[0].changes.chains;
  const lastScoreOf = ({ steps }) => steps.findLast(({ kept }) => kept).score;
  expect([first.model, second.model]).toEqual(["boosting", "linear"]);
  expect(lastScoreOf(second)).toBeLessThan(lastScoreOf(first));
});

test("a product is learnt as a logarithm by a linear model, whose steps' gains add up to the verdict's", async () => {
  const { result } = await auto(multiplying, { effort: "quick", check: 3 });
  const { verdict, options } = result;
  expect([options.model, verdict.model, verdict.improved]).toEqual(["linear", "boosting", true]);
  expect(verdict.steps.map(({ name, folds }) => [name, folds])).toEqual([
    ["model", 3],
    ["target", 3],
  ]);
  expect(verdict.steps[0].gain + verdict.steps[1].gain).toBeCloseTo(verdict.untouched.gain, 9);
  expect(summaryText(result)).toMatch(
    /By step: linear regression \+\d+\.\d%, the target's logarithm −\d+\.\d%\./,
  );
});

test("a stored logarithm predicts on the target's scale, and refuses to be refitted on a negative one", async () => {
  const [known, fresh] = [multiplying.slice(0, 400), multiplying.slice(400)];
  const folder = scratch({
    "in.csv": toCsv(known),
    "new.csv": toCsv(fresh),
    "bad.csv": toCsv(known.with(5, { ...known[5], outcome: -1 })),
  });
  const [data, out, newRows] = ["in.csv", "out", "new.csv"].map((name) => join(folder, name));
  await runJob({ task: "auto", data, out, target: "outcome", effort: "quick", check: 0, workers: 1 });
  const predictions = (await loadModel(out)).predict(fresh);
  expect(mean(fresh.map(({ outcome }, row) => predictions[row] / outcome))).toBeCloseTo(1, 1);
  expect(readRecords(out, "data.csv").map(({ outcome }) => Number(outcome))).toEqual(
    known.map(({ outcome }) => outcome),
  );
  const refit = async (train) =>
    predictToFile(await readRecipe(out), newRows, join(folder, `by-${train}`), {
      train: join(folder, train),
    });
  await refit("in.csv");
  expect(Number(readRecords(folder, "by-in.csv")[0].prediction)).toBeCloseTo(predictions[0], 6);
  await expect(refit("bad.csv")).rejects.toThrow("which is -1 in row 6");
});

test.each([
  { model: "cart", metric: "f1" },
  { model: "gnb", maxColumns: 2, keep: ["noise1"] },
])("under %j, shards change nothing, and the job file repeats the job", async (options) => {
  const records = plantedRecords({ rows: 150, noise: 2 });
  const first = await auto(records, options);
  const { data, test: _, ...again } = jobFileOf(first, { name: "planted.csv" });
  expect(again).toEqual({ task: "auto", target: "outcome", check: 0, ...options });
  expect((await runOn(records, { ...again, shards: 2 })).digest).toBe(first.digest);
  if (!options.keep) return;
  const kept = first.result.steps[1].changes.columns.flatMap(({ name, kept }) => (kept ? name : []));
  expect(kept).toContain("noise1");
  expect(first.result.table.featuresUsed).toBeLessThanOrEqual(options.maxColumns);
});

test("EvoAuto predicts the labels as they were given", async () => {
  const records = generated("flags", 300, ({ a }) => a > 0.5);
  const rows = records.map(({ outcome, ...row }) => row);
  const found = await new EvoAuto({ effort: "quick", check: 0, workers: 1 }).fit(
    rows,
    records.map(({ outcome }) => outcome),
  );
  expect(
    found.predict([
      { a: 2, b: 0, c: 0 },
      { a: -2, b: 0, c: 0 },
    ]),
  ).toEqual([true, false]);
  expect(found.result.model.threshold).toBeGreaterThan(0);
});

test("a sweep ranks auto beside another task", async () => {
  const folder = scratch({ "in.csv": toCsv(multiplying.slice(0, 200)) });
  const sweep = {
    variants: [
      { task: "auto", effort: "quick" },
      { task: "select", method: "none" },
    ],
  };
  const { result } = await runJob({
    data: join(folder, "in.csv"),
    out: join(folder, "out"),
    target: "outcome",
    check: 3,
    workers: 1,
    sweep,
  });
  expect(JSON.stringify(result.ranking[0])).toContain("auto");
});

test("pooling keeps the best answer whole, and adds the others' best columns over their own sources", () => {
  const answerOf = (cut, worths, replaced = []) => ({
    cut,
    replaced,
    worths: Object.values(worths),
    sources: Object.keys(worths).map((column) => ({ kind: "number", column })),
    columns: Object.keys(worths).map((name, input) => ({ name, tree: { input }, decimals: 2 })),
  });
  const { columns, sources, worths, replaced } = pooled(
    [answerOf(0.1, { c: 9, b: 5, d: 2 }), answerOf(0.2, { a: 3, b: 1 }, ["x"])],
    3,
  );
  expect(columns.map(({ name, tree }) => [name, sources[tree.input].column])).toEqual([
    ["c", "c"],
    ["a", "a"],
    ["b", "b"],
  ]);
  expect([worths, replaced, sources.length]).toEqual([[9, 3, 1], ["x"], 3]);
});

test("no new column replaces one that the user keeps", async () => {
  const keptBy = async (keep) => {
    const { findings } = await auto(houseRecords({ rows: 400 }), {
      effort: "quick",
      model: "boosting",
      keep,
    });
    return findings
      .at(-1)
      .fitted()
      .training.features.map(({ name }) => name);
  };
  expect(await keptBy(undefined)).not.toContain("listed");
  expect(await keptBy(["listed", "agent"])).toEqual(expect.arrayContaining(["listed", "agent"]));
});
