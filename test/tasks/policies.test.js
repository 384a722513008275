import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { mean } from "../../shared/core/numeric/arrays.ts";
import { randomStream } from "../../shared/core/numeric/random.ts";
import { EvoSampling } from "../../shared/library/estimators.ts";
import { runTask } from "../../shared/local/run-task.ts";
import { readRecords, scratch } from "../support/files.js";
import { resolveOn, runOn } from "../support/jobs.js";
import { noiseRecords, plantedRecords, toCsv } from "../support/tables.js";

const QUICK = { runs: 1, evaluations: 8, folds: 3, check: 0 };

/** A rare class that overlaps the common one, which a tree fits badly. */
function overlapping(rows, seed) {
  const random = randomStream("overlap", seed);
  return noiseRecords({ rows, columns: 3, seed }).map((record) => ({
    ...record,
    outcome: record.x0 + record.x1 + 0.9 * random() > 2 ? "rare" : "common",
  }));
}

describe.each(["sample", "weight"])("the default %s", (task) => {
  test("improves a tree on new rows where classes overlap", async () => {
    const { verdict } = (await runOn(overlapping(600, 0), { task, ...QUICK, test: overlapping(4000, 1) }))
      .result;
    expect(verdict.improved).toBe(true);
  });

  test("changes nothing where the model is perfect already", async () => {
    const records = noiseRecords().map((record) => ({ ...record, x0: record.outcome === "rare" ? 5 : 1 }));
    const { answer } = await runOn(records, { task, ...QUICK });
    expect(new Set(answer.counts ?? answer.weights)).toEqual(new Set([1]));
    expect(answer.synthetic).toBeUndefined();
  });

  test.each([3, 0])("gives one digest with and without shards on %i classes", async (classes) => {
    const digestWith = async (shards) =>
      (await runOn(plantedRecords({ classes }), { task, ...QUICK, shards })).digest;
    expect(await digestWith(3)).toBe(await digestWith(1));
  });
});

test("weights have a mean of 1, and multiply the user's own", async () => {
  const records = overlapping(300, 0).map((record) => ({ ...record, given: 2 }));
  const { answer, result } = await runOn(records, { task: "weight", ...QUICK, weightColumn: "given" });
  expect(mean(answer.weights)).toBeCloseTo(1, 9);
  expect(result.steps[0].changes.groups.reduce((total, { after }) => total + after, 0)).toBeCloseTo(600, 6);
});

test("under-sampling only adds no row", async () => {
  for (const method of ["policy", "paper"]) {
    const { answer } = await runOn(overlapping(400, 0), {
      task: "sample",
      ...QUICK,
      method,
      underSampleOnly: true,
    });
    expect([
      Math.min(...answer.counts),
      Math.max(...answer.counts),
      answer.synthetic?.gaps.length ?? 0,
    ]).toEqual([0, 1, 0]);
  }
  expect(() =>
    resolveOn(plantedRecords(), { task: "sample", method: "smote", underSampleOnly: true }),
  ).toThrow("forbids");
});

test.each([1, 2, 5])("SMOTE works on a class of %i rows", async (size) => {
  const records = noiseRecords({ rows: 40 }).map((record, row) => ({
    ...record,
    outcome: row < size ? "rare" : "common",
  }));
  const { result } = await runOn(records, { task: "sample", method: "smote", check: 0 });
  expect(result.steps[0].changes.groups.map(({ after }) => after)).toEqual([40 - size, 40 - size]);
});

describe("the cleaners and the borderline form", () => {
  const line = [0, 1, 2, 3, 4, 10, 10.2, 20, 21, 22, 23].map((x, row) => ({
    x,
    outcome: row > 5 ? "rare" : "common",
  }));
  const droppedBy = async (method) =>
    [...(await runOn(line, { task: "sample", method, check: 0 })).answer.counts].flatMap((count, row) =>
      count ? [] : row,
    );

  test("Tomek links and edited neighbours drop the common row among strangers", async () => {
    expect([await droppedBy("tomek"), await droppedBy("enn")]).toEqual([[5], [5]]);
    expect(await droppedBy("smote-enn")).toEqual([5, 6]);
  });

  test("borderline parents are the rare rows near the other class", async () => {
    const records = Array.from({ length: 80 }, (_, x) => ({
      x: x / 2 + (x % 7) / 100,
      outcome: x >= 60 ? "rare" : "common",
    }));
    const { synthetic } = (await runOn(records, { task: "sample", method: "borderline", check: 0 })).answer;
    expect(Math.max(...synthetic.parents)).toBeLessThan(63);
  });
});

describe("a synthesised row", () => {
  const records = plantedRecords().map((record, row) => ({ id: `row-${row + 1}`, ...record }));

  function expectMixed(row, parent, other) {
    expect(row).toMatchObject({ id: parent.id, outcome: parent.outcome });
    expect(other.outcome).toBe(parent.outcome);
    expect([parent.colour, other.colour]).toContain(row.colour);
    const gap = (row.signal1 - parent.signal1) / (other.signal1 - parent.signal1);
    expect(Number(row.signal2)).toBeCloseTo(parent.signal2 + gap * (other.signal2 - parent.signal2), 6);
  }

  test("in a file carries its parent's id, and names both rows that it mixes", async () => {
    const folder = scratch({ "in.csv": toCsv(records) });
    await runTask("sample", join(folder, "in.csv"), {
      target: "outcome",
      method: "smote",
      check: 0,
      workers: 1,
      out: join(folder, "out"),
    });
    const [written, origins] = [readRecords(folder, "out/data.csv"), readRecords(folder, "out/origins.csv")];
    expect(written.map(({ id }) => id)).toEqual(origins.map(({ source_row }) => `row-${source_row}`));
    const mixed = [...origins.entries()].filter(([, { mixed_with_row }]) => mixed_with_row);
    expect(mixed).toHaveLength(written.length - records.length);
    expect(mixed.length).toBeGreaterThan(0);
    for (const [at, origin] of mixed)
      expectMixed(written[at], records[origin.source_row - 1], records[origin.mixed_with_row - 1]);
  });

  test("from the library does too", async () => {
    const sampling = new EvoSampling({ method: "smote", check: 0, workers: 1 });
    const { data, targets, origins, mixedWith } = await sampling.fitResample(
      records.map(({ outcome, ...record }) => record),
      records.map(({ outcome }) => outcome),
    );
    expect(data.length).toBeGreaterThan(records.length);
    for (const [at, other] of mixedWith.entries()) {
      if (other !== null)
        expectMixed({ ...data[at], outcome: targets[at] }, records[origins[at]], records[other]);
    }
  });
});
