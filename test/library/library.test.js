import { join } from "node:path";
import { EvoFeatureSelection, EvoSampling, EvoWeighting, InputError, Pipeline, runTask } from "evoprep";
import { describe, expect, test } from "vitest";
import { evoprep, readRecords, scratch } from "../support/files.js";
import { plantedRecords, toCsv } from "../support/tables.js";

function split(options) {
  const table = plantedRecords({ rows: 300, ...options });
  return {
    table,
    records: table.map(({ outcome, ...record }) => record),
    targets: table.map(({ outcome }) => outcome),
  };
}

const QUICK = { preset: "paper", runs: 2, evaluations: 200, workers: 1 };
const { table, records, targets } = split();
const names = Object.keys(records[0]);

test("records, arrays, columns and a file give one digest", async () => {
  const folder = scratch({ "in.csv": toCsv(table) });
  const { result } = await runTask("select", join(folder, "in.csv"), {
    ...QUICK,
    target: "outcome",
    out: join(folder, "out"),
  });
  const columns = Object.fromEntries(names.map((name) => [name, records.map((record) => record[name])]));
  columns.signal1 = Float64Array.from(columns.signal1);
  for (const data of [records, records.map(Object.values), columns]) {
    const selection = await new EvoFeatureSelection({ ...QUICK, workers: data === columns ? 2 : 1 }).fit(
      data,
      targets,
    );
    expect(selection.result.digest).toBe(result.digest);
  }
});

test("transform gives back the shape that it was given, with the kept columns", async () => {
  const selection = new EvoFeatureSelection(QUICK);
  const kept = await selection.fitTransform(records, targets);
  expect(Object.keys(kept[0])).toEqual(selection.columns);
  expect(selection.columns).toContain("signal1");
  const arrays = await new EvoFeatureSelection(QUICK).fitTransform(records.map(Object.values), targets);
  expect(arrays).toEqual(kept.map(Object.values));
});

test("resampled rows stay with their targets", async () => {
  const resampled = await new EvoSampling(QUICK).fitResample(records, targets);
  expect(resampled.origins).not.toEqual([...records.keys()]);
  expect(resampled.data.map((record, row) => ({ ...record, outcome: resampled.targets[row] }))).toEqual(
    resampled.origins.map((row) => table[row]),
  );
});

test("reweight gives a weight for each row", async () => {
  expect(new Set(await new EvoWeighting(QUICK).reweight(records, targets)).size).toBe(records.length);
});

describe("Pipeline", () => {
  const steps = () => [new EvoFeatureSelection(QUICK), new EvoSampling(QUICK), new EvoWeighting(QUICK)];

  test("predicts one label for each new row, as the labels were given", async () => {
    const fresh = split({ seed: 1 });
    const pipeline = await new Pipeline(steps(), { model: "gnb" }).fit(
      records,
      targets.map((label) => label === "class1"),
    );
    const predicted = pipeline.predict(fresh.records);
    expect(
      predicted.filter((label, row) => label === (fresh.targets[row] === "class1")).length,
    ).toBeGreaterThan(220);
    expect(pipeline.classes).toEqual([false, true]);
    expect(pipeline.predictProbabilities(fresh.records).map(([no, yes]) => yes > no)).toEqual(predicted);
  });

  test("searches for its own model, and learns nothing from a column that a step ignores", async () => {
    const leaky = records.map((record, row) => ({ ...record, leak: targets[row] }));
    const chain = [
      new EvoSampling({ method: "smote", ignore: ["leak"], check: 2, workers: 1 }),
      new EvoFeatureSelection({ runs: 1, evaluations: 20 }),
    ];
    const pipeline = await new Pipeline(chain, { model: "logistic" }).fit(leaky, targets);
    expect(pipeline.result.steps.map(({ options }) => options.model)).toEqual(["logistic", "logistic"]);
    expect(pipeline.result.verdict.scores).toHaveLength(2);
    expect(chain[1].columns).toContain("signal1");
    expect(pipeline.predict(leaky.map((record) => ({ ...record, leak: "class0" })))).toEqual(
      pipeline.predict(records),
    );
  });

  test("is saved and loaded with its labels, and the command reads that file", async () => {
    const folder = scratch({ "new.csv": toCsv(records) });
    const pipeline = await new Pipeline([], { model: "boosting", workers: 1 }).fit(
      records,
      targets.map((label) => label === "class1"),
    );
    await pipeline.save(join(folder, "mine.bin"));
    const loaded = await Pipeline.load(join(folder, "mine.bin"));
    expect(loaded.classes).toEqual([false, true]);
    expect(loaded.predictProbabilities(records)).toEqual(pipeline.predictProbabilities(records));
    await evoprep(folder, "predict mine.bin new.csv --out out.csv");
    expect(readRecords(folder, "out.csv").map(({ prediction }) => prediction)).toEqual(
      pipeline.predict(records).map(String),
    );
  });

  test("takes a record that leaves out a column only if training had blanks there", async () => {
    const pipeline = await new Pipeline([], { model: "logistic", workers: 1 }).fit(records, targets);
    const [{ noise1, signal1, ...rest }] = records;
    expect([pipeline.predict([]), pipeline.predictProbabilities([])]).toEqual([[], []]);
    expect(pipeline.predictProbabilities([{ ...rest, signal1 }])).toEqual(
      pipeline.predictProbabilities([{ ...rest, signal1, noise1: null }]),
    );
    expect(() => pipeline.predict([{ ...rest, noise1 }])).toThrow('lacks "signal1"');
    expect(() => pipeline.predict(records.map((record) => ({ ...record, colour: "pink" })))).toThrow(
      "allowUnseen",
    );
  });

  test("recovers a linear target", async () => {
    const [known, fresh] = [split({ classes: 0 }), split({ classes: 0, seed: 1 })];
    const pipeline = await new Pipeline(steps(), { model: "linear" }).fit(
      known.records.map(Object.values),
      known.targets,
    );
    for (const [row, value] of pipeline.predict(fresh.records.map(Object.values)).entries()) {
      expect(value).toBeCloseTo(fresh.targets[row], 1);
    }
  });
});

test("misuse is refused by name", async () => {
  const selection = new EvoFeatureSelection(QUICK);
  expect(() => new EvoSampling({ fold: 3 })).toThrow('Did you mean "folds"?');
  expect(() => selection.transform(records)).toThrow("Nothing has been fitted");
  expect(() => new Pipeline([new EvoWeighting(), new EvoSampling()])).toThrow("last step");
  await expect(selection.fit(records, targets.slice(1))).rejects.toThrow("each of the 300 rows");
  await expect(selection.fit([[1, 2], [3]], [0, 1])).rejects.toThrow("index 1");
  await expect(selection.fit([[Infinity], [3]], [0, 1])).rejects.toThrow(InputError);
  await selection.fit(records.map(Object.values), targets);
  expect(() => selection.transform([[1, 2, 3, 4, 5, 6, 7, 8]])).toThrow("fitted had 7");
});
