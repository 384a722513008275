// How often the default verdict claims a gain on tables of pure noise: npm run bench -- noise [TABLES]
import { EvoFeatureSelection, EvoSampling, EvoWeighting } from "evoprep";
import seedrandom from "seedrandom";

const OPTIONS = { workers: 1 };
const TASKS = {
  select: [() => new EvoFeatureSelection(OPTIONS), "fit"],
  sample: [() => new EvoSampling(OPTIONS), "fitResample"],
  weight: [() => new EvoWeighting(OPTIONS), "reweight"],
};
const RARE_ONE_IN = [2, 4, 10, 5];

const tables = Number(process.argv[2] ?? 100);
const tally = {};
for (let seed = 0; seed < tables; seed++) {
  const random = seedrandom.alea(`noise ${seed}`);
  const task = Object.keys(TASKS)[seed % 3];
  const rows = Array.from({ length: 150 }, () => Array.from({ length: 10 }, random));
  const labels = rows.map((_, row) => row % RARE_ONE_IN[seed % RARE_ONE_IN.length] === 0);
  const [create, method] = TASKS[task];
  const estimator = create();
  await estimator[method](rows, labels);
  tally[task] ??= { tables: 0, "gains claimed": 0 };
  tally[task].tables++;
  tally[task]["gains claimed"] += Number(estimator.result.verdict.improved);
}
console.table(tally);
