// The time left that a job's progress line shows, as a multiple of the true time left, at three points of each default job.
// npm run bench -- time-left TABLE TARGET [TASK...]
import { join } from "node:path";
import { timeLeftEstimator } from "../../cli/progress.ts";
import { runTask } from "../../dist/index.js";
import { temporaryFolder } from "./timed-command.js";

const TASKS = ["auto", "construct", "select", "sample", "weight", "pipeline", "gp"];
const POINTS = [0.25, 0.5, 0.75];

const [file, target, ...named] = process.argv.slice(2);
if (!target) throw new Error("Give a table and its target.");
using folder = temporaryFolder();
const report = {};
for (const task of named.length > 0 ? named : TASKS) {
  const [estimate, shown] = [timeLeftEstimator(), []];
  const onProgress = (progress) => shown.push({ at: Date.now() / 1000, left: estimate(progress) });
  await runTask(task, file, { target, out: join(folder.path, task), onProgress });
  const [start, end] = [shown[0].at, Date.now() / 1000];
  const ratioAt = (share) => {
    const moment = start + share * (end - start);
    const { left } = shown.findLast(({ at }) => at <= moment);
    return left === undefined ? "none yet" : Number((left / (end - moment)).toFixed(2));
  };
  report[task] = {
    seconds: Math.round(end - start),
    ...Object.fromEntries(POINTS.map((share) => [`${100 * share}%`, ratioAt(share)])),
  };
}
console.table(report);
