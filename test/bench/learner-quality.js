// Held-out accuracy, or R², of the forest, the perceptron and boosting beside their peers, on the same folds.
// npm run bench -- learner-quality DATA_FOLDER PYTHON [SET...]
// Each set is DATA_FOLDER/SET.csv, with a column named target. PYTHON needs scikit-learn, XGBoost, LightGBM and pandas.
import { execFileSync } from "node:child_process";
import { mean, variance } from "../../shared/core/numeric/arrays.ts";
import { fitAll } from "../core/learners/folds.js";

const MODELS = ["forest", "mlp", "xgboost", "lightgbm"];
const FOLDS = 5;
const MOST_ROWS = 2000;
const MOST_POINTS_APART = 1;
const SETS = [
  ...["breast_cancer", "spambase", "pima", "credit-g", "qsar-biodeg", "sylva_valid"],
  ...["vehicle", "cmc", "balance-scale", "libras", "diabetes_regression", "california_housing"],
];

function scoreOf(model, data, seed) {
  const { values } = fitAll(model, data, { seed });
  const truth = data.y.slice(data.trainRows);
  if (data.classCount > 0) return mean(truth.map((label, row) => Number(label === values[row])));
  return 1 - mean(truth.map((value, row) => (value - values[row]) ** 2)) / variance(truth);
}

const [folder, python, ...named] = process.argv.slice(2);
if (!python) throw new Error("Give the data folder and the Python to use.");
const peerArguments = [
  "test/bench/learner-quality.py",
  folder,
  FOLDS,
  MOST_ROWS,
  ...(named.length ? named : SETS),
];
const sets = JSON.parse(execFileSync(python, peerArguments.map(String), { maxBuffer: 2 ** 29 }));

for (const model of MODELS) {
  const rows = Object.entries(sets).map(([set, folds]) => ({
    set,
    evoprep: 100 * mean(folds.map((data, seed) => scoreOf(model, data, String(seed)))),
    peer: 100 * mean(folds.map(({ scores }) => scores[model])),
  }));
  const [evoprep, peer] = ["evoprep", "peer"].map((side) => mean(rows.map((row) => row[side])));
  console.log(`\n${model.padEnd(22)}evoprep    peer`);
  for (const row of [...rows, { set: "mean", evoprep, peer }]) {
    console.log(row.set.padEnd(21), row.evoprep.toFixed(2).padStart(7), row.peer.toFixed(2).padStart(7));
  }
  if (Math.abs(evoprep - peer) > MOST_POINTS_APART) process.exitCode = 1;
}
