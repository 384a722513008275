import { describe, expect, test } from "vitest";
import { randomStream } from "../../../shared/core/numeric/random.ts";
import { reachOf, tQuantile } from "../../../shared/core/verdict/intervals.ts";
import { verdictOf } from "../../../shared/core/verdict/verdict.ts";
import { leadOf } from "../../../shared/results/report/verdict-words.ts";
import { runOn } from "../../support/jobs.js";
import { noiseRecords, plantedRecords } from "../../support/tables.js";

const QUICK_SELECT = { task: "select", runs: 4, evaluations: 30 };
const QUICK_POLICY = { runs: 1, evaluations: 8, folds: 2 };

test("the t quantiles are those of the tables", () => {
  for (const [freedom, value] of [
    [1, 6.314],
    [4, 2.132],
    [5, 2.015],
    [9, 1.833],
    [30, 1.697],
  ]) {
    expect(tQuantile(freedom)).toBeCloseTo(value, 2);
  }
});

test("the scatter of three folds is trusted as little as three numbers deserve, and that of five as the rows' is", () => {
  const steadyBlocks = Array.from({ length: 31 }, () => 0);
  const reach = (scores) => reachOf(scores.map((score) => ({ score, withoutBlocks: steadyBlocks })));
  expect(reach([1, 2, 3])).toBeCloseTo(2.92 * Math.sqrt(1 / 3), 3);
  expect(reach([1, 2, 3, 4, 5])).toBeCloseTo(1.655 * Math.sqrt(2.5 / 5), 3);
});

test("an end of the interval that is just above 0 is not shown as 0", async () => {
  const { result } = await runOn(plantedRecords(), { task: "select", method: "anova", maxColumns: 3 });
  Object.assign(result.verdict.untouched, { low: 0.00004, high: 0.0871 });
  expect(leadOf(result).sentences[0]).toContain("+0.00004 to +0.087");
});

test("a search that leads its folds' raises the interval's upper end alone, and one that lags changes nothing", async () => {
  const { checks, findings } = await runOn(plantedRecords(), {
    task: "select",
    method: "anova",
    maxColumns: 3,
  });
  const withOwn = (gain) =>
    verdictOf(
      findings[0],
      checks.map((check) => ({ ...check, ownGain: 0.5 })),
      gain,
    ).untouched;
  const plain = verdictOf(findings[0], checks).untouched;
  expect(withOwn(0.75)).toEqual({ ...plain, high: plain.high + 0.25 });
  expect(withOwn(0.25)).toEqual(plain);
});

describe("on noise", () => {
  test.each([
    ["oversampling a rare class", noiseRecords(), { task: "sample", method: "smote" }],
    ["the default sampling", noiseRecords(), { task: "sample", ...QUICK_POLICY }],
    [
      "selecting among 2,000 columns",
      noiseRecords({ rows: 100, columns: 2000, oneIn: 2 }),
      { ...QUICK_SELECT, model: "gnb" },
    ],
  ])("%s is not shown to beat chance", async (_, records, options) => {
    const { result } = await runOn(records, options);
    expect(result.verdict.improved).toBe(false);
    expect(result.verdict.score).toBeLessThan(result.verdict.chance.score + 0.05);
    expect(["Not shown to beat chance", "No better than chance"]).toContain(leadOf(result).headline);
  });

  test("the search's own score is far above the held-out one", async () => {
    const { result } = await runOn(noiseRecords({ rows: 100, columns: 500, oneIn: 2 }), {
      ...QUICK_SELECT,
      metric: "accuracy",
      model: "gnb",
    });
    expect(result.score).toBeGreaterThan(result.verdict.score + 0.1);
  });

  test("patients with near-identical rows look learnable only until they are grouped", async () => {
    const random = randomStream("patients");
    const records = noiseRecords({ rows: 40, oneIn: 2 }).flatMap((patient, id) =>
      Array.from({ length: 5 }, () => ({ ...patient, x0: patient.x0 + random() / 1e4, patient: `p${id}` })),
    );
    const options = { ...QUICK_SELECT, metric: "accuracy" };
    expect((await runOn(records, { ...options, ignore: ["patient"] })).result.verdict.score).toBeGreaterThan(
      0.95,
    );
    expect(
      (await runOn(records, { ...options, groupColumn: "patient" })).result.verdict.chance.judgement,
    ).not.toBe("better");
  });
});

test("a real gain is claimed, with the cheap baseline beside it", async () => {
  const { result } = await runOn(plantedRecords({ rows: 400, noise: 40 }), { ...QUICK_SELECT, model: "knn" });
  expect(result.verdict).toMatchObject({
    improved: true,
    scoredOn: "outer folds",
    rows: 400,
    baselines: [{ name: "an ANOVA filter" }],
  });
  expect(leadOf(result).headline).toMatch(/^It helped/);
});

test("a gain in a metric that falls is positive too", async () => {
  const { verdict } = (
    await runOn(plantedRecords({ rows: 300, noise: 30, classes: 0 }), { ...QUICK_SELECT, model: "knn" })
  ).result;
  expect(verdict.score).toBeLessThan(verdict.untouched.score);
  expect(verdict.untouched).toMatchObject({
    gain: expect.closeTo(verdict.untouched.score - verdict.score),
    judgement: "better",
  });
});

test("harm is called harm", async () => {
  const { result } = await runOn(plantedRecords({ rows: 400 }), {
    ...QUICK_SELECT,
    keep: ["noise1"],
    maxColumns: 2,
  });
  expect(leadOf(result).headline).toMatch(/did harm/);
});

test("changing nothing is no difference, and rebalancing has its own baselines", async () => {
  const { verdict } = (await runOn(plantedRecords(), { task: "weight", method: "none" })).result;
  expect(verdict.untouched.judgement).toBe("same");
  expect(verdict.baselines.map(({ name }) => name).sort()).toEqual([
    "SMOTE",
    "a tuned threshold",
    "balanced weights",
  ]);
});

test("the check never changes the answer", async () => {
  const digests = [];
  for (const check of [0, 2, 3])
    digests.push((await runOn(plantedRecords(), { ...QUICK_SELECT, check })).digest);
  expect(new Set(digests).size).toBe(1);
});

describe("with the user's own test rows", () => {
  const [records, others] = [
    plantedRecords({ noise: 30 }),
    plantedRecords({ noise: 30, rows: 500, seed: 1 }),
  ];

  test("they alone are scored", async () => {
    const { verdict } = (await runOn(records, { ...QUICK_SELECT, model: "knn", test: others })).result;
    expect(verdict).toMatchObject({ scoredOn: "test rows", rows: 500, improved: true });
    expect(verdict.untouched.high - verdict.untouched.low).toBeGreaterThan(0.02);
  });

  test("a class that training never saw is refused", async () => {
    await expect(
      runOn(records, { ...QUICK_SELECT, test: [...others, { ...others[0], outcome: "new" }] }),
    ).rejects.toThrow('has "new"');
  });
});
