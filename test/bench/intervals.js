// Sets ways of making the verdict's interval against the shipped result's true gain, which new rows show.
// npm run bench -- intervals [TABLES] [FIRST_SEED] [ROWS], where ROWS replaces each scene's few hundred.
import { shippedEstimator } from "../../shared/core/chain/chain.ts";
import { predictAfter } from "../../shared/core/chain/fitted-learner.ts";
import { metrics } from "../../shared/core/metrics/registry.ts";
import { prepareScorer } from "../../shared/core/metrics/scorers.ts";
import { mean } from "../../shared/core/numeric/arrays.ts";
import { scoreBlocks } from "../../shared/core/verdict/blocks.ts";
import { heldOutTable } from "../../shared/core/verdict/held-out.ts";
import { gainsOver, reachOf, spreadOf, tQuantile } from "../../shared/core/verdict/intervals.ts";
import { searches } from "../../shared/tasks/registry.ts";
import { runOn, tableOfRecords } from "../support/jobs.js";
import { generate } from "./generated.js";

const [tables = 60, first = 0, givenRows] = process.argv.slice(2).map(Number);
const FRESH_ROWS = givenRows ? 8 * givenRows : 4000;
const linear = (x) => x[0] + 0.7 * x[1] + 0.4 * x[2] + 0.2 * x[3];
const curved = (x) => linear(x) + 0.4 * x[0] * x[1];
const SELECT = { task: "select", runs: 4, evaluations: 30 };
const SCENES = {
  "select, knn": [
    { rows: 300, signal: linear, share: 0.4 },
    { ...SELECT, model: "knn" },
  ],
  "select, linear": [
    { rows: 120, columns: 16, signal: linear },
    { ...SELECT, model: "linear" },
  ],
  "select, cart": [
    { rows: 400, signal: curved },
    { ...SELECT, model: "cart" },
  ],
  "filter, boosting": [
    { rows: 400, signal: curved, share: 0.4 },
    { task: "select", method: "anova", maxColumns: 5 },
  ],
  "weight, logistic": [
    { rows: 400, signal: linear, share: 0.25 },
    { task: "weight", method: "balanced", model: "logistic" },
  ],
  "sample, cart": [
    { rows: 400, signal: curved, share: 0.3 },
    { task: "sample", method: "smote", model: "cart" },
  ],
  "pipeline, gnb": [
    { rows: 300, signal: curved, share: 0.4 },
    { task: "pipeline", model: "gnb", evaluations: 20, folds: 3 },
  ],
  "gp, linear": [
    { rows: 300, signal: curved },
    { task: "gp", model: "linear", terms: 6, evaluations: 200 },
  ],
  "groups, knn": [
    { rows: 400, signal: linear, unit: 8 },
    { ...SELECT, model: "knn", groupColumn: "unit" },
  ],
  "time, linear": [
    { rows: 480, columns: 12, signal: linear, unit: 4, drift: 0.5 },
    { ...SELECT, model: "linear", timeColumn: "unit" },
  ],
};

const METHODS = {
  "corrected t": ({ length: folds }, { ofFolds }) =>
    tQuantile(folds - 1) * Math.sqrt((1 + folds / (folds - 1)) * ofFolds),
  "rows alone": (_, { ofRows, freedom }) => tQuantile(freedom) * Math.sqrt(ofRows),
  "rows or folds": (_, { ofRows, ofFolds, freedom }) =>
    tQuantile(freedom) * Math.sqrt(Math.max(ofRows, ofFolds)),
  evoprep: reachOf,
};

async function trial(scene, seed) {
  const [usual, options] = SCENES[scene];
  const shape = { ...usual, rows: givenRows ?? usual.rows };
  const records = generate(`${scene} ${seed}`, { ...shape, rows: shape.rows + FRESH_ROWS });
  const positive = shape.share && "yes";
  const { findings, checks } = await runOn(records.slice(0, shape.rows), { ...options, positive, seed });
  const [found] = findings;
  const { settings, dataset } = found;
  const sign = metrics[settings.metric].higherIsBetter ? 1 : -1;
  const fresh = heldOutTable(dataset, tableOfRecords(records.slice(shape.rows)), settings);
  const score = prepareScorer(settings, fresh.truth);
  const shipped = shippedEstimator([found.fitted()], [found, found], searches).predict(fresh);
  const truth = sign * (score(shipped) - score(predictAfter(found, dataset, fresh)));
  const folds = checks.map((check) =>
    scoreBlocks(settings, check, [check.predictions.result, check.predictions.untouched]),
  );
  const gains = gainsOver(...[0, 1].map((model) => folds.map((scores) => scores[model])), sign);
  return { scene, truth, gains, gain: mean(gains.map(({ score }) => score)) };
}

function summarise(trials, reach) {
  const judged = trials.map((own) => ({ ...own, reach: reach(own.gains, spreadOf(own.gains)) }));
  const percent = (rows, holds) =>
    rows.length > 0 ? Math.round(1000 * mean(rows.map((own) => +holds(own)))) / 10 : undefined;
  const claims = (own) => own.gain > own.reach;
  return {
    "holds the gain": percent(judged, (own) => Math.abs(own.gain - own.truth) <= own.reach + 1e-12),
    "lies above it": percent(judged, (own) => own.gain - own.reach > own.truth + 1e-12),
    "claims no gain": percent(
      judged.filter(({ truth }) => truth <= 0),
      claims,
    ),
    "claims a gain": percent(
      judged.filter(({ truth }) => truth > 0),
      claims,
    ),
  };
}

const trials = [];
for (const scene of Object.keys(SCENES))
  for (let seed = first; seed < first + tables; seed++) trials.push(await trial(scene, seed));
const table = (rows, summary) => console.table(Object.fromEntries(rows.map((row) => [row, summary(row)])));
console.log(
  `Percentages of ${trials.length} tables, of which ${trials.filter(({ truth }) => truth > 0).length} had a gain`,
);
table(Object.keys(METHODS), (method) => summarise(trials, METHODS[method]));
table(Object.keys(SCENES), (scene) =>
  summarise(
    trials.filter((own) => own.scene === scene),
    reachOf,
  ),
);
