// Each learner's speed beside its peer's, on every table of a folder: both fit and predict on the same subsets of columns.
// Our side also pays to prepare the fold. A subset may come twice, but no fit is looked up.
// npm run bench -- learner-speed DATA_FOLDER PYTHON [WORD...] keeps the tables and learners that the words name.
// Each table has a column named target. PYTHON needs scikit-learn, XGBoost, LightGBM and pandas.
import { spawn } from "node:child_process";
import { readdirSync } from "node:fs";
import { join, parse } from "node:path";
import { createInterface } from "node:readline";
import { median } from "simple-statistics";
import { foldOf, prepare } from "../core/learners/folds.js";

const MODELS = ["cart", "gnb", "linear", "logistic", "knn", "forest", "mlp", "xgboost", "lightgbm"];
const LEAST_RATIO = 2;
/** Noise could decide a case below this ratio, so the two sides take several turns, and the median counts. */
const CLOSE = { ratio: 3, turns: 5 };
/** The first pass, and any within this time, is not counted. So we are timed on compiled code, as the peer is. */
const WARM_SECONDS = 0.3;

const now = () => performance.now() / 1000;

function secondsToFit(model, fold, masks) {
  for (let pass = 0, began = now(); ; pass++) {
    const start = now();
    const refit = prepare(model, fold);
    for (const mask of masks) refit({ mask: Uint8Array.from(mask) });
    if (pass > 0 && now() - began > WARM_SECONDS) return now() - start;
  }
}

/** Undefined for a learner that does not suit the target. */
async function ratioOf(model, fold, ask) {
  const turns = [];
  do {
    const peer = await ask(model);
    if (!peer) return undefined;
    turns.push(peer.seconds / secondsToFit(model, fold, peer.masks));
  } while (turns[0] < CLOSE.ratio && turns.length < CLOSE.turns);
  return Number(median(turns).toFixed(1));
}

const [folder, python, ...words] = process.argv.slice(2);
if (!python) throw new Error("Give the data folder and the Python to use.");
const named = (all) =>
  all.some((own) => words.includes(own)) ? all.filter((own) => words.includes(own)) : all;
const env = { ...process.env, OMP_NUM_THREADS: "1", OPENBLAS_NUM_THREADS: "1" };
const ratios = {};
for (const table of named(readdirSync(folder).map((file) => parse(file).name))) {
  const peerWords = ["test/bench/learner-speed.py", join(folder, `${table}.csv`)];
  const peer = spawn(python, peerWords, { env, stdio: ["pipe", "pipe", "inherit"] });
  const lines = createInterface(peer.stdout)[Symbol.asyncIterator]();
  const read = async () => JSON.parse((await lines.next()).value);
  const ask = (model) => {
    peer.stdin.write(`${model}\n`);
    return read();
  };
  const fold = foldOf(await read());
  ratios[table] = {};
  for (const model of named(MODELS)) {
    const ratio = await ratioOf(model, fold, ask);
    if (ratio !== undefined) ratios[table][model] = ratio;
  }
  peer.stdin.end();
  console.error(table, JSON.stringify(ratios[table]));
}
console.table(ratios);
for (const model of named(MODELS)) {
  const own = Object.values(ratios).flatMap((row) => row[model] ?? []);
  if (own.length === 0) continue;
  console.log(`${model}: least ${Math.min(...own)}, median ${median(own)}, of ${own.length} tables`);
  if (Math.min(...own) < LEAST_RATIO) process.exitCode = 1;
}
