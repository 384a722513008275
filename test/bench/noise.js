// How often each task's verdict claims a gain where there is none: npm run bench -- noise [TABLES] [TASK...]
// Each task has its default model, metric and verdict, and a small budget.
import { runOn } from "../support/jobs.js";
import { generate } from "./generated.js";

const BUDGETS = {
  auto: { effort: "quick" },
  construct: { runs: 2, evaluations: 60 },
  select: { runs: 3, evaluations: 15 },
  sample: { runs: 1, evaluations: 8, folds: 2 },
  weight: { runs: 1, evaluations: 8, folds: 2 },
  pipeline: { evaluations: 12, folds: 2 },
  gp: { terms: 4, evaluations: 200 },
};
const SHAPE = { rows: 150, columns: 5 };
/** Half of the rows, a fifth of them, or a number. */
const SHARES = [0.5, 0.2, undefined];

/** Every column counts alike, the classes are even, and the model is the true one. */
function unimprovable(seed) {
  const share = seed % 2 ? 0.5 : undefined;
  const signal = (x) => x.reduce((total, value) => total + 0.5 * value, 0);
  return [{ rows: 400, columns: 4, signal, share }, { model: share ? "logistic" : "linear" }];
}

const KINDS = {
  noise: (seed) => [{ ...SHAPE, share: SHARES[seed % 3] }],
  "30% repeated": (seed) => [{ ...SHAPE, share: SHARES[seed % 3], copies: 0.3 }],
  grouped: (seed) => [{ ...SHAPE, share: SHARES[seed % 3], unit: 4 }, { groupColumn: "unit" }],
  "no gain possible": unimprovable,
};

const [tables = 100, ...tasks] = process.argv.slice(2);
const claims = {};
for (const task of tasks.length > 0 ? tasks : Object.keys(BUDGETS)) {
  claims[task] = {};
  for (const [kind, describe] of Object.entries(KINDS)) {
    claims[task][kind] = 0;
    for (let seed = 0; seed < Number(tables); seed++) {
      const [shape, options] = describe(seed);
      const { result } = await runOn(generate(`${kind} ${seed}`, shape), {
        task,
        ...BUDGETS[task],
        ...options,
        seed,
      });
      claims[task][kind] += +result.verdict.improved;
    }
  }
}
console.log(`Claims in ${tables} tables`);
console.table(claims);
process.exitCode = +Object.values(claims)
  .flatMap(Object.values)
  .some((count) => count > 0.05 * tables);
