import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { mean } from "../../shared/core/numeric/arrays.ts";
import { randomStream } from "../../shared/core/numeric/random.ts";
import { NO_CHANGE, policyClasses } from "../../shared/core/policy/policy.ts";
import { withSynthetic } from "../../shared/core/resampling/sample.ts";
import { EvoSampling } from "../../shared/library/estimators.ts";
import { runTask } from "../../shared/local/run-task.ts";
import { samplingPolicy } from "../../shared/tasks/sample/search/policy.ts";
import { readRecords, readText, scratch } from "../support/files.js";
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

  test("ranks every labelled row in suspects.csv, the flipped labels first", async () => {
    const flipped = [11, 52, 93, 134, 175];
    const records = noiseRecords({ columns: 2 }).map((record, at) => ({
      ...record,
      x0: record.x0 + (record.x0 > 0.6 ? 0.3 : 0),
      outcome: at === 0 ? "" : record.x0 > 0.6 !== flipped.includes(at + 1) ? "=yes" : "no",
    }));
    const folder = scratch({ "in.csv": toCsv(records) });
    await runTask(task, join(folder, "in.csv"), {
      target: "outcome",
      ...QUICK,
      workers: 1,
      out: join(folder, "out"),
    });
    const suspects = readRecords(folder, "out/suspects.csv");
    const rows = suspects.map(({ source_row }) => Number(source_row));
    expect(rows.slice(0, 5).sort((a, b) => a - b)).toEqual(flipped);
    expect(rows.toSorted((a, b) => a - b)).toEqual(Array.from({ length: 199 }, (_, at) => at + 2));
    for (const { label, predicted } of suspects.slice(0, 5))
      expect([label, predicted].sort()).toEqual(["'=yes", "no"]);
    expect(readText(folder, "out/report.html")).toContain("Labels to check");
  });

  test("keeps no policy that scores worse than changing nothing", async () => {
    const records = noiseRecords({ rows: 300, columns: 2 }).map(({ x0, x1 }) => ({
      x0,
      outcome: x1 < 0.3 * x0 ? "rare" : "common",
    }));
    const { answer } = await runOn(records, { task, ...QUICK, model: "logistic", metric: "log-loss" });
    expect(answer.policy).toBeUndefined();
  });

  test.each([3, 0])("gives one digest with and without shards on %i classes", async (classes) => {
    const digestWith = async (shards) =>
      (await runOn(plantedRecords({ classes }), { task, ...QUICK, shards })).digest;
    expect(await digestWith(3)).toBe(await digestWith(1));
  });
});

describe("a policy's genes", () => {
  const line = [0, 1, 2, 3, 4, 5, 6, 10, 10.2, 20, 21, 22].map((x, row) => ({
    x,
    outcome: row > 7 ? "rare" : "common",
  }));
  const margins = Float64Array.of(3, 3, 3, 3, 3, 3, 0, 1, -1, 1, 2, 3);
  async function sampleBy(genes, records = line, own = margins) {
    const [context] = (await runOn(records, { task: "sample", method: "none", check: 0 })).findings;
    const classes = policyClasses(context.dataset, own);
    const policy = { ...NO_CHANGE, ...genes };
    return {
      trusts: classes.map(({ trust }) => [...trust(policy)]),
      ...samplingPolicy.prepare(context, { margins: own }, [policy]).answerOf(policy),
    };
  }

  test("fade lowers a row's trust with its margin", async () => {
    const [common] = (await sampleBy({ fade: 1 })).trusts;
    expect(common[0]).toBeCloseTo(0.5 * (1 + Math.exp(-3)), 9);
    expect(common.at(-1)).toBe(1);
  });

  test("editing drops the common row of a Tomek link, and no rare one", async () => {
    expect([...(await sampleBy({ editing: 1 })).counts]).toEqual(line.map((_, row) => +(row !== 7)));
  });

  test("copies take the place of synthetic rows", async () => {
    const [mixed, copied] = [await sampleBy({ balance: 1 }), await sampleBy({ balance: 1, copies: 1 })];
    expect([mixed.synthetic.gaps.length, copied.synthetic.gaps.length]).toEqual([4, 0]);
    expect([...copied.counts.slice(7)]).toEqual([1, 2, 2, 2, 2]);
  });

  test("borderline parents are in the less safe half of their class", async () => {
    const { parents } = (await sampleBy({ balance: 1, borderline: 1 })).synthetic;
    expect(parents.length).toBeGreaterThan(0);
    expect(parents.filter((row) => row !== 8 && row !== 9)).toHaveLength(0);
  });

  test("a synthetic row has the ensemble's class, and a parent of that class", async () => {
    const [context] = (await runOn(line, { task: "sample", method: "none", check: 0 })).findings;
    const classify = ({ columns, rows }) => Float64Array.from(rows, (row) => +(columns[0].values[row] > 15));
    const policy = { ...NO_CHANGE, fill: 6 };
    const sample = samplingPolicy.prepare(context, { margins, classify }, [policy]).answerOf(policy);
    const { features, target } = withSynthetic(context.dataset, sample.synthetic);
    const made = (values) => [...values.slice(line.length)];
    expect(made(target.values)).toEqual(made(features[0].values).map((x) => +(x > 15)));
    expect(made(features[0].values).filter((x) => x > 10.2 && x < 20).length).toBeGreaterThan(5);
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
