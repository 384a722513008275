import { describe, expect, test } from "vitest";
import { randomStream, shuffle } from "../../shared/core/numeric/random.ts";
import { toDataset } from "../../shared/core/table/dataset.ts";
import { crossValidation, verdictSplits } from "../../shared/core/table/splits.ts";
import { resolveOn, tableOfRecords } from "../support/jobs.js";
import { noiseRecords, plantedRecords } from "../support/tables.js";

const withColumns = (add, records = plantedRecords()) =>
  records.map((record, row) => ({ ...record, ...add(row, record) }));

function splitsOf(records, options) {
  const dataset = toDataset(tableOfRecords(records), { target: "outcome", ...options });
  const splits = [...crossValidation(dataset, 4, randomStream(0)), ...verdictSplits(dataset, 5, 0)];
  return splits.map(({ train, validation }) =>
    [train, validation].map((rows) => Array.from(rows, (row) => records[row])),
  );
}

test.each([
  [2000, 2, 5],
  [2001, 2, 3],
  [3000, 30, 5],
])("%i rows, one in %i of a rarer class, get %i outer folds", (rows, rarity, folds) => {
  const records = Array.from({ length: rows }, (_, row) => ({
    x: Math.sin(row),
    outcome: row % rarity ? "a" : "b",
  }));
  expect(resolveOn(records, { task: "select" }).steps[0].check).toBe(folds);
});

describe("splits", () => {
  test("never put a group on both sides", () => {
    const splits = splitsOf(
      withColumns((row) => ({ patient: `p${row % 20}` })),
      { groupColumn: "patient" },
    );
    expect(splits).toHaveLength(9);
    for (const [train, validation] of splits) {
      const trained = new Set(train.map(({ patient }) => patient));
      expect(validation.filter(({ patient }) => trained.has(patient))).toEqual([]);
      expect(train.length + validation.length).toBe(120);
    }
  });

  test("always train before they score, however the rows are ordered", () => {
    const dated = withColumns((row) => ({ day: `2024-0${1 + (row >> 5)}-${10 + ((row >> 1) % 16)}` }));
    const splits = splitsOf(shuffle(dated, randomStream(0)), { timeColumn: "day" });
    expect(splits).toHaveLength(9);
    for (const [train, validation] of splits) {
      expect(
        train
          .map(({ day }) => day)
          .sort()
          .at(-1) < validation.map(({ day }) => day).sort()[0],
      ).toBe(true);
    }
  });

  test("are the user's own folds where they give them", () => {
    const splits = splitsOf(
      withColumns((row) => ({ part: "abc"[row % 3] })),
      { foldColumn: "part" },
    );
    expect(
      splits.slice(-3).map(([, validation]) => [...new Set(validation.map(({ part }) => part))]),
    ).toEqual([["a"], ["b"], ["c"]]);
  });
});

test("a class of three rows gets fewer folds by default, and an error if more are asked for", () => {
  const records = noiseRecords({ rows: 60, oneIn: 20 });
  expect(resolveOn(records, { task: "select" }).steps[0].check).toBe(3);
  expect(() => resolveOn(records, { task: "select", check: 5 })).toThrow(
    'Class "rare" of "outcome" has only 3 rows',
  );
  expect(() => resolveOn(records, { task: "select", folds: 5 })).toThrow("Use --folds 3");
  expect(resolveOn(records.slice(0, 40), { task: "select" }).notes).toEqual([
    expect.stringContaining("no verdict"),
  ]);
});

test("ids and free text are set aside by name, unless the user wants them", () => {
  const records = withColumns((row) => ({
    number: row + 1,
    customerId: 7 * row + (row % 3),
    remark: `text ${row}`,
    price: 7 * row + (row % 3),
  }));
  const { steps, notes } = resolveOn(records, { task: "select" });
  expect(steps[0].ignore).toEqual(["number", "customerId", "remark"]);
  expect(notes[0]).toContain('"number", "customerId", "remark"');
  expect(resolveOn(records, { task: "select", use: ["number"], keep: ["remark"] }).steps[0].ignore).toEqual([
    "customerId",
  ]);
});

test.each([2, 0])(
  "a column that gives away a target of %i classes is pointed out, and no other",
  (classes) => {
    const add = (_, { outcome }) => ({ leak: classes ? `was ${outcome}` : 2 * outcome + 1 });
    const records = plantedRecords({ classes });
    expect(resolveOn(records, { task: "select" }).notes).toEqual([]);
    expect(resolveOn(withColumns(add, records), { task: "select" }).notes).toEqual([
      expect.stringMatching(/^Alone, "leak" all but gives/),
    ]);
  },
);

test("the positive class can be chosen", () => {
  expect(
    toDataset(tableOfRecords(noiseRecords()), { target: "outcome", positive: "common" }).target.positive,
  ).toBe(0);
});

test.each([
  [{ task: "select", positive: "class9" }, 'no class "class9"'],
  [{ task: "weight", model: "knn" }, "knn cannot take row weights"],
  [{ task: "select", weightColumn: "colour" }, "must hold numbers"],
  [{ task: "select", groupColumn: "noise1" }, "is blank in row"],
  [{ task: "select", timeColumn: "colour" }, "order is not certain"],
  [{ task: "select", groupColumn: "outcome" }, "cannot also split"],
  [{ task: "select", optimizer: 3 }, "--optimizer must name the optimizer, not 3"],
  [{ task: "select", check: 1 }, "at least 2 folds"],
  [{ task: "sample", keep: ["colour"] }, 'no option "keep"'],
  [{ steps: [{ task: "weight" }, { task: "select" }] }, "weight must be the last step"],
  [{}, 'needs either a "task"'],
])("%j is refused", (options, message) => {
  expect(() => resolveOn(plantedRecords(), options)).toThrow(message);
});
