// How often `select` confirms a column that says nothing of the target: npm run bench -- evidence [TABLES]
import { mean } from "../../shared/core/numeric/arrays.ts";
import { ERROR_RATE } from "../../shared/tasks/select/search/selection.ts";
import { runOn } from "../support/jobs.js";
import { generate } from "./generated.js";

const PLANTED = 5;
const signal = (x) => x[0] + 0.6 * x[1] + x[2] * x[3] + 0.5 * Math.abs(x[4]);
const SHAPES = [
  { rows: 100, columns: 200 },
  { rows: 300, columns: 40 },
  { rows: 1000, columns: 20 },
  { rows: 600, columns: 60 },
];
const SHARES = [0.5, 0.15, undefined];

function withShuffledLabels(records) {
  return records.map((record, row) => ({
    ...record,
    outcome: records[(row * 7 + 3) % records.length].outcome,
  }));
}

const KINDS = {
  planted: { planted: PLANTED },
  "shuffled labels": { planted: 0, alter: withShuffledLabels },
  "planted, in groups": { planted: PLANTED, shape: { unit: 5 }, options: { groupColumn: "unit" } },
  "planted, linear models": { planted: PLANTED, linear: true },
};

const [tables = 100] = process.argv.slice(2).map(Number);
const report = {};
for (const [kind, { planted, alter = (records) => records, shape, options, linear }] of Object.entries(
  KINDS,
)) {
  const counts = [];
  for (let seed = 0; seed < tables; seed++) {
    const share = SHARES[seed % 3];
    const records = generate(`evidence ${kind} ${seed}`, { ...SHAPES[seed % 4], share, signal, ...shape });
    const model = linear ? (share ? "logistic" : "linear") : "boosting";
    const { result } = await runOn(alter(records), { task: "select", check: 0, seed, model, ...options });
    const { columns } = result.steps[0].changes;
    const confirmed = (some) => some.filter(({ status }) => status === "confirmed").length;
    const [real, useless] = [columns.slice(0, planted), columns.slice(planted)];
    counts.push([
      +(confirmed(useless) > 0),
      confirmed(real),
      ...[real, useless].map((some) => some.filter(({ kept }) => kept).length),
    ]);
  }
  const usual = (at) => Number(mean(counts.map((own) => own[at])).toFixed(2));
  report[kind] = {
    "tables with a false confirmation": Math.round(tables * usual(0)),
    "planted confirmed": usual(1),
    "planted kept": usual(2),
    "useless kept": usual(3),
  };
}
console.table(report);
process.exitCode = +Object.values(report).some(
  (row) => row["tables with a false confirmation"] > ERROR_RATE * tables,
);
