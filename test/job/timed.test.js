import { expect, test } from "vitest";
import { jobFileOf } from "../../shared/results/repeat.ts";
import { runOn } from "../support/jobs.js";
import { plantedRecords } from "../support/tables.js";

test.each([
  { task: "auto", model: "gnb" },
  { task: "select" },
  { task: "select", method: "sequential" },
  { task: "select", preset: "distributed-ga", population: 10 },
  { task: "sample", preset: "paper", runs: 2, optimizer: "cso" },
  { task: "weight", check: 2 },
  { task: "pipeline", model: "gnb" },
  { task: "pipeline", model: "gnb", prototypes: ["IE"], evaluations: 20 },
  { task: "gp", terms: 2, sampling: "sbs:80:2,dss:40:1" },
  { steps: [{ task: "select" }, { task: "weight" }] },
])("the job file of a timed %j replays it", async (options) => {
  const records = plantedRecords();
  const timed = await runOn(records, { check: 0, ...options, time: 0.3 });
  const { data, test, ...replay } = jobFileOf(timed, { name: "planted.csv" });
  expect([replay.time, replay.budgets.length]).toEqual([undefined, timed.outcomes.length]);
  const { result } = await runOn(records, replay);
  expect([result.digest, result.evaluations]).toEqual([timed.digest, timed.result.evaluations]);
  expect(result.verdict).toEqual(timed.result.verdict);
});
