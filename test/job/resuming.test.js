import { expect, test } from "vitest";
import { definitions } from "../../shared/tasks/registry.ts";
import { runOn } from "../support/jobs.js";
import { plantedRecords } from "../support/tables.js";

const BUDGETS = { pipeline: { evaluations: 120, folds: 2 }, gp: { evaluations: 200, population: 20 } };

test.each(Object.keys(definitions))(
  "the default %s ends alike when resumed after every generation",
  async (task) => {
    const budget = task === "auto" ? { model: "logistic" } : { runs: 1, evaluations: 24, ...BUDGETS[task] };
    const options = { task, check: 0, ...budget };
    const digestWith = async (sliceSeconds) =>
      (await runOn(plantedRecords(), { ...options, sliceSeconds })).digest;
    expect(await digestWith(0)).toBe(await digestWith(1000));
  },
);
