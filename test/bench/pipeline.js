// Scores the same pipelines here and, exported, in scikit-learn, each on one core. Prints CPU time and drift.
// PYTHON=… npm run bench -- pipeline [--models gnb,knn] [--evaluations 400] [--compared 20] TABLE.csv…
// Our time is that of a whole search, its proposals included, over the different candidates that it scored.
// scikit-learn gets an even sample of those candidates. Condensed nearest neighbour, which takes
// imbalanced-learn many seconds, is left out unless --skip is emptied. --list shows each compared pipeline.

import { basename } from "node:path";
import { parseArgs } from "node:util";
import { median, quantile } from "simple-statistics";
import { planOf } from "../../shared/core/methods/units.ts";
import { mean, sum } from "../../shared/core/numeric/arrays.ts";
import { randomStream } from "../../shared/core/numeric/random.ts";
import { evaluateBatch } from "../../shared/core/search/evaluation.ts";
import { Search } from "../../shared/core/search/search.ts";
import { toDataset } from "../../shared/core/table/dataset.ts";
import { schemaOf } from "../../shared/core/table/schema.ts";
import { namesOf } from "../../shared/core/table/table.ts";
import { readTable } from "../../shared/formats/read-table.ts";
import { taskRequest } from "../../shared/job/ingest/request.ts";
import { resolveRequest } from "../../shared/job/ingest/resolve.ts";
import { fileSource } from "../../shared/local/files.ts";
import { exportToSklearn } from "../../shared/results/export.ts";
import { preparePipelineLoss } from "../../shared/tasks/pipeline/search/scoring.ts";
import { prototypeSpace, slotsFor } from "../../shared/tasks/pipeline/search/spaces.ts";
import { fitPipeline, fitPipelineStep } from "../../shared/tasks/pipeline/search/step.ts";
import { scoreInSklearn } from "./pipeline-peer.js";

const text = (fallback) => ({ type: "string", default: fallback });
const { values: flags, positionals: files } = parseArgs({
  allowPositionals: true,
  options: {
    target: text("target"),
    models: text("gnb,knn"),
    evaluations: text("400"),
    compared: text("20"),
    folds: text("10"),
    skip: text("condensed"),
    options: text("{}"),
    list: { type: "boolean" },
  },
});

const cpuSeconds = () => sum(Object.values(process.cpuUsage())) / 1e6;

/** The first stage of the paper's search. */
function searchPrototypes(context) {
  const { settings } = context;
  const slots = slotsFor(context);
  for (const step of "NDFR")
    slots[step] = slots[step].filter(({ operator }) => !flags.skip.split(",").includes(operator[0]));
  const lossOf = preparePipelineLoss(context);
  const scored = new Map();
  for (const prototype of settings.prototypes) {
    const { space, decode } = prototypeSpace(slots, prototype, settings);
    const evaluations = Math.ceil(flags.evaluations / settings.prototypes.length);
    const search = new Search({ ...planOf(settings, space), evaluations }, randomStream(prototype));
    const objective = (genome) => {
      const pipeline = decode(genome);
      const loss = lossOf(pipeline, settings);
      scored.set(JSON.stringify(pipeline), { pipeline, loss });
      return loss;
    };
    while (!search.done) search.advance(evaluateBatch(objective, search.pending));
  }
  return [...scored.values()];
}

function exported(table, context, pipeline) {
  const {
    dataset: { features, target },
    settings,
  } = context;
  const { step } = fitPipelineStep({ ...context, answer: fitPipeline(pipeline, context) });
  const columns = namesOf(features);
  const model = { name: settings.model, options: pipeline.modelOptions, preparation: [] };
  return exportToSklearn({
    target,
    schema: schemaOf(table, columns),
    columns,
    training: {},
    steps: [step],
    model,
  });
}

for (const file of files) {
  const options = {
    target: flags.target,
    preset: "paper",
    folds: Number(flags.folds),
    ...JSON.parse(flags.options),
  };
  const { table } = await readTable(await fileSource(file), options);
  for (const model of flags.models.split(",")) {
    const [settings] = resolveRequest(table, taskRequest("pipeline", { ...options, model })).steps;
    const context = { dataset: toDataset(table, settings), settings, seed: "bench" };
    const start = cpuSeconds();
    const scored = searchPrototypes(context);
    const ours = (cpuSeconds() - start) / scored.length;
    console.log(`${basename(file)} ${model}: ${scored.length} pipelines at ${(1000 * ours).toFixed(1)} ms`);

    const count = Math.min(scored.length, flags.compared);
    if (count === 0) continue;
    const sample = Array.from(
      { length: count },
      (_, at) => scored[Math.floor(((at + 0.5) * scored.length) / count)],
    );
    const sources = sample.map(({ pipeline }) => exported(table, context, pipeline));
    const peer = scoreInSklearn({ file, sources, folds: settings.folds, problem: settings.problem });
    const drifts = sample.map(({ loss }, at) => 100 * Math.abs(loss + peer[at].score));
    const theirs = mean(peer.map(({ seconds }) => seconds));
    for (const [at, { pipeline }] of flags.list ? sample.entries() : []) {
      const steps = [pipeline.intake, ...pipeline.operations].map((step) => Object.values(step).join(" "));
      console.log(`  ${drifts[at].toFixed(3)}  ${peer[at].seconds.toFixed(2)} s  ${steps.join(" | ")}`);
    }
    console.log(
      `  scikit-learn: ${count} at ${(1000 * theirs).toFixed(0)} ms, ${(theirs / ours).toFixed(1)}× ours; ` +
        `drift in points: median ${median(drifts).toFixed(2)}, 90th percentile ${quantile(drifts, 0.9).toFixed(2)}`,
    );
  }
}
