// What two-level sampling saves GP on a generated table, and what it costs in accuracy on new rows.
// npm run bench -- gp-sampling [rows] [seeds] [terms|paper]

import { prepareScorer } from "../../shared/core/metrics/scorers.ts";
import { mean } from "../../shared/core/numeric/arrays.ts";
import { randomNormal, randomStream } from "../../shared/core/numeric/random.ts";
import { heldOutTable } from "../../shared/core/verdict/held-out.ts";
import { draftJob, storeJob } from "../../shared/job/ingest/draft.ts";
import { taskRequest } from "../../shared/job/ingest/request.ts";
import { resolveRequest } from "../../shared/job/ingest/resolve.ts";
import { reduce } from "../../shared/job/reduce.ts";
import { memoryStore } from "../../shared/job/store.ts";
import { drive } from "../../shared/local/drive.ts";
import { stepsInThisThread } from "../../shared/local/steps.ts";
import { predictorOf } from "../../shared/tasks/gp/search/formula.ts";

const [rows = 1e6, seeds = 1, method = "terms"] = process.argv.slice(2);
const COLUMNS = 8;
const TEST_ROWS = 200_000;
const SCHEMES = ["none", "2l-rss", "2l-dss", "sbs:20000:15,rss:4000:3"];

/** The class is the sign of x0·x1 + x2 and some noise. The other columns say nothing. */
function generated(count, name) {
  const random = randomStream("gp-sampling", name);
  const x = Array.from({ length: COLUMNS }, () => new Float64Array(count).map(() => randomNormal(random)));
  const y = x[0].map((first, row) => Number(first * x[1][row] + x[2][row] + 0.3 * randomNormal(random) > 0));
  const columns = [...x, y].map((values, at) => ({
    name: at < COLUMNS ? `x${at}` : "y",
    type: "number",
    values,
  }));
  return { rows: count, columns };
}

/** The time covers every stage, from the first generation to the winner's score on all rows. */
async function trial(train, test, options) {
  const chosen = method === "paper" ? { preset: "paper" } : { metric: "accuracy", check: 0 };
  const { steps } = resolveRequest(train, taskRequest("gp", { target: "y", ...chosen, ...options }));
  const job = await storeJob(memoryStore(), draftJob(steps, train));
  await job.experiment(0);
  const start = process.cpuUsage();
  await drive(job, stepsInThisThread(job), { workers: 1, shards: 1 });
  const { user, system } = process.cpuUsage(start);
  const [finding] = (await reduce(job, 0)).findings;
  const heldOut = heldOutTable(finding.dataset, test, finding.settings);
  const score = prepareScorer({ metric: "accuracy" }, heldOut.truth);
  return {
    seconds: (user + system) / 1e6,
    accuracy: 100 * score(predictorOf(finding.answer, true)(heldOut)),
  };
}

const [train, test] = [generated(Number(rows), "train"), generated(TEST_ROWS, "test")];
let unsampled;
for (const sampling of SCHEMES) {
  const trials = [];
  for (let seed = 0; seed < Number(seeds); seed++) trials.push(await trial(train, test, { sampling, seed }));
  const seconds = mean(trials.map((each) => each.seconds));
  const accuracies = trials.map(({ accuracy }) => accuracy);
  unsampled ??= seconds;
  console.log(
    `${sampling.padEnd(24)} ${seconds.toFixed(2)} s of CPU, ${(unsampled / seconds).toFixed(1)}x, ` +
      `accuracy ${mean(accuracies).toFixed(2)} (${accuracies.map((each) => each.toFixed(2)).join(" ")})`,
  );
}
