import { describe, expect, test } from "vitest";
import { transformRows, transformsOf } from "../../../shared/core/chain/chain.ts";
import { dot, gather, mean, range, variance } from "../../../shared/core/numeric/arrays.ts";
import { randomIndex, randomNormal, randomStream } from "../../../shared/core/numeric/random.ts";
import { inputColumns, toDataset } from "../../../shared/core/table/dataset.ts";
import { searches } from "../../../shared/tasks/registry.ts";
import { runOn, tableOfRecords } from "../../support/jobs.js";

const ROWS = 6000;

/** No column says anything of a new row's target. `sharedBy` rows have one place, code and target. */
function noise(seed, { sharedBy = 1, jitter = 0, drifts = false }) {
  const random = randomStream("construct noise", seed);
  let shared;
  let level = 0;
  return Array.from(range(ROWS), (row) => {
    if (row % sharedBy === 0)
      shared = { code: `c${randomIndex(random, 5000)}`, x: random(), y: random(), z: randomNormal(random) };
    level = 0.9 * level + randomNormal(random);
    const near = (value) => value + jitter * randomNormal(random);
    return {
      code: shared.code,
      x: near(shared.x),
      y: near(shared.y),
      ...(jitter > 0 && { unit: `${seed} ${Math.floor(row / sharedBy)}` }),
      ...(drifts && { time: ROWS * seed + row }),
      outcome: near(shared.z) + (drifts ? row / ROWS + 0.1 * level : 0),
    };
  });
}

const TABLES = [
  ["a category of 5,000 levels", {}, {}],
  ["repeated rows", { sharedBy: 3 }, {}],
  ["groups", { sharedBy: 4, jitter: 1e-4 }, { groupColumn: "unit" }],
  ["a drifting time series", { drifts: true }, { timeColumn: "time" }],
];

const SOURCES = [
  { kind: "mean", keys: [{ column: "code" }], smoothing: 1 },
  { kind: "neighbours", columns: ["x", "y"], count: 3 },
  { kind: "score", numbers: ["x"], logarithms: [], levels: ["code"], words: [], penalty: 0.5 },
];
/** Every kind of statistic of the target, which no search would keep on these tables. */
const FORCED = {
  sources: SOURCES,
  columns: SOURCES.map(({ kind }, input) => ({ name: kind, tree: { input }, decimals: 14 })),
  replaced: [],
};

function correlation(values, targets) {
  const known = range(values.length).filter((row) => !Number.isNaN(values[row]));
  const [a, b] = [values, targets].map((all) => gather(all, known));
  return (dot(a, b) / a.length - mean(a) * mean(b)) / Math.sqrt(variance(a) * variance(b));
}

describe.each(TABLES)("on noise with %s", (_, shape, roles) => {
  const options = { use: ["code"], ...roles };
  const fittedOn = async (records) => {
    const { dataset, settings } = (
      await runOn(records, { task: "select", method: "none", model: "cart", check: 0, ...options })
    ).findings[0];
    return { settings, ...searches.construct.fit({ dataset, settings, seed: "0", answer: FORCED }) };
  };

  test("the training rows' statistics say no more of the target than new rows' do", async () => {
    const { step, tables, training, settings } = await fittedOn(noise(0, shape));
    const fresh = toDataset(tableOfRecords(noise(1, shape)), settings);
    const { columns } = transformRows(transformsOf([step], searches, [tables]), {
      columns: inputColumns(fresh),
      rows: fresh.labelled,
    });
    for (const { name } of FORCED.columns) {
      const [known, later] = [training.features, columns].map((all) => all.find((own) => own.name === name));
      // A drift is known from the past, and so is no leak. It is taken out.
      const steady = ({ values }) => values.map((value, row) => value - (shape.drifts ? row / ROWS : 0));
      expect(correlation(known.values, steady(training.target)), name).toBeLessThan(
        Math.abs(correlation(later.values, steady(fresh.target))) + 0.05,
      );
    }
  });

  test("a row's label does not reach its own columns, nor those of its copies, its group or its past", async () => {
    const records = noise(0, shape);
    const sharers = range(shape.sharedBy ?? 1).map((row) => 3000 + row);
    // So small a change leaves the stratified folds as they were.
    const altered = records.map((record, row) =>
      sharers.includes(row) ? { ...record, outcome: record.outcome + 1e-7 } : record,
    );
    const [plain, changed] = [await fittedOn(records), await fittedOn(altered)].map(({ training }) =>
      training.features.slice(-SOURCES.length).map(({ values }) => values),
    );
    const shielded = shape.drifts ? range(3001) : sharers;
    for (const [at, values] of plain.entries())
      expect(gather(changed[at], shielded)).toEqual(gather(values, shielded));
    expect(changed).not.toEqual(plain);
  });

  test("no gain is claimed", async () => {
    const { result } = await runOn(noise(0, shape), { task: "construct", check: 3, ...options });
    expect(result.verdict.improved).toBe(false);
  });
});
