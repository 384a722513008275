// How far each optimizer gets beside random search, and how much of a run's time is its own work.
// npm run bench -- optimizers [quality] [overhead]
import { median } from "simple-statistics";
import { learners } from "../../shared/core/learners/registry.ts";
import { prepareLoss } from "../../shared/core/methods/scoring.ts";
import { randomNormal, randomStream } from "../../shared/core/numeric/random.ts";
import { defaultsOf } from "../../shared/core/parameters.ts";
import { toDataset } from "../../shared/core/table/dataset.ts";
import { crossValidation } from "../../shared/core/table/splits.ts";
import { paperSampling } from "../../shared/tasks/sample/search/paper.ts";
import { CONTENDERS, lossesBySeed, PROBLEMS, runSearch } from "../core/optimizers/problems.js";
import { tableOf, toCsv } from "../support/tables.js";

const SEEDS = 30;
const SETUPS = [
  { size: 20, population: 10, evaluations: 1000 },
  { size: 100, population: 40, evaluations: 4000 },
];
const REPEATS = 5;

function printQuality(setup) {
  const rows = {};
  for (const problem of Object.keys(PROBLEMS)) {
    const lossesOf = (contender) => lossesBySeed({ ...setup, ...contender, problem, seeds: SEEDS });
    const yardstick = lossesOf(CONTENDERS.random);
    for (const [label, contender] of Object.entries(CONTENDERS)) {
      const losses = lossesOf(contender);
      const wins = losses.filter((loss, seed) => loss < yardstick[seed]).length;
      rows[label] = { ...rows[label], [problem]: `${Number(median(losses).toPrecision(3))} (${wins})` };
    }
  }
  console.log(`Median loss (wins over random search in ${SEEDS} seeds) with`, setup);
  console.table(rows);
}

/** The paper's sampling search with naive Bayes, on the first of two folds of 5,000 rows and 20 columns. */
async function samplingProblem() {
  const random = randomStream("table");
  const records = Array.from({ length: 5000 }, () => {
    const label = Number(random() < 0.2);
    const cells = Array.from({ length: 20 }, (_, column) => [
      `x${column}`,
      randomNormal(random) + label / (column + 1),
    ]);
    return { ...Object.fromEntries(cells), label };
  });
  const dataset = toDataset(await tableOf(toCsv(records)), { target: "label" });
  const [split] = crossValidation(dataset, 2, random);
  const settings = { model: "gnb", modelOptions: defaultsOf(learners.gnb.parameters), metric: "f1" };
  const context = { dataset, settings, seed: "0" };
  const { space, decode, sizeOf } = paperSampling.encode(context, split);
  const lossOf = prepareLoss(context, split);
  return { space, objective: (genome) => lossOf(decode(genome)), sizeOf: (genome) => sizeOf(decode(genome)) };
}

function cpuMicroseconds(work) {
  const before = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(before);
  return user + system;
}

/** A search is run once to record its losses, and again with those losses replayed, which cost nothing. */
function timeSearch({ objective, ...plan }) {
  const losses = [];
  const recording = (genome) => losses[losses.push(objective(genome)) - 1];
  const whole = cpuMicroseconds(() => runSearch({ ...plan, objective: recording }));
  let next = 0;
  const own = cpuMicroseconds(() => runSearch({ ...plan, objective: () => losses[next++] }));
  return { whole: whole / losses.length, own: own / losses.length };
}

async function printOverhead() {
  const problem = await samplingProblem();
  const rows = Object.entries(CONTENDERS).map(([label, contender]) => {
    const times = Array.from({ length: REPEATS }, (_, seed) =>
      timeSearch({ ...problem, ...contender, seed, evaluations: 2000 }),
    );
    const middle = (pick) => Number(median(times.map(pick)).toFixed(1));
    return [
      label,
      {
        "whole run": middle(({ whole }) => whole),
        "own work": middle(({ own }) => own),
        "own share, %": middle(({ whole, own }) => (100 * own) / whole),
      },
    ];
  });
  console.log(`CPU µs a candidate: sampling with naive Bayes, 5,000 rows, ${problem.space.size} genes`);
  console.table(Object.fromEntries(rows));
}

const parts = process.argv.length > 2 ? process.argv.slice(2) : ["quality", "overhead"];
if (parts.includes("quality")) SETUPS.forEach(printQuality);
if (parts.includes("overhead")) await printOverhead();
