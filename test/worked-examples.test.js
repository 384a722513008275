// The manual's first page, run as it is written.

import { expect, test } from "vitest";
import { readJson, readRecords } from "./support/files.js";
import { examplesIn, runExamples } from "./support/manual.js";

const examplesOn = (word) =>
  runExamples(examplesIn("docs/auto.md").filter(({ code }) => code.includes(word)));

test("churn goes from a raw table to scored customers, in a file and in Node", () => {
  const { cwd, outputs } = examplesOn("churn");
  expect(outputs[0]).toMatch(
    /It helped\.[\s\S]*By step: .*construct \+[\s\S]*\n {2}evoprep predict churn NEW_ROWS.csv --out predictions.csv\n/,
  );
  const scored = readRecords(cwd, "scored.csv");
  expect(scored).toHaveLength(20);
  expect(scored.columns).toEqual(expect.arrayContaining(["customer_id", "prediction", "probability_yes"]));
  expect(outputs[1]).toBe("yes\n");
});

test("credit needs at most eight columns, and refuses loans from near the odds that the prices give", () => {
  const { table, model, verdict } = readJson(examplesOn("credit").cwd, "credit/result.json");
  expect(table.featuresUsed).toBeLessThanOrEqual(8);
  expect(Math.abs(model.threshold - 1 / 6)).toBeLessThan(0.08);
  expect(verdict.score).toBeLessThan(verdict.chance.score);
});

test("sales are forecast by store and weekday", () => {
  const forecast = readRecords(examplesOn("sales").cwd, "forecast.csv");
  const weekdays = [0.8, 0.8, 0.9, 1, 1.3, 1.8, 0.6];
  const ratios = forecast
    .filter(({ store }) => store === "store E")
    .map(
      ({ prediction, promotion }, day) =>
        prediction / (1500 * weekdays[day] * (promotion === "true" ? 1.4 : 1)),
    );
  expect(ratios).toHaveLength(7);
  for (const ratio of ratios) expect(Math.abs(ratio - 1)).toBeLessThan(0.1);
});
