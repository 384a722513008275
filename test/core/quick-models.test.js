import { expect, onTestFinished, test } from "vitest";
import { learners } from "../../shared/core/learners/registry.ts";
import { TUNED } from "../../shared/core/metrics/scorers.ts";
import { runOn } from "../support/jobs.js";
import { plantedRecords } from "../support/tables.js";

test("tuning a threshold leaves another learner's option alone, though boosting has one of that name", async () => {
  const { gnb } = learners;
  const seen = new Set();
  const fit = (rows, context) => {
    seen.add(context.parameters.members);
    return gnb.keep.fit(rows, context);
  };
  const parameters = { ...gnb.parameters, members: { help: "Voters", default: 7 } };
  learners.committee = { ...gnb, parameters, keep: { ...gnb.keep, fit } };
  onTestFinished(() => delete learners.committee);
  const options = { task: "select", method: "none", model: "committee", threshold: TUNED, check: 2 };
  await runOn(plantedRecords(), options);
  expect([...seen]).toEqual([7]);
});
