// Runs a selection's export with every learner, on a table with blanks, booleans and awkward names.
// PYTHON=… npm run bench -- pipeline-exports
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { learners } from "../../shared/core/learners/registry.ts";
import { mean } from "../../shared/core/numeric/arrays.ts";
import { defaultsOf } from "../../shared/core/parameters.ts";
import { toDataset } from "../../shared/core/table/dataset.ts";
import { fitPreparation } from "../../shared/core/table/preparation.ts";
import { prepareLoss } from "../../shared/core/tasks/model.ts";
import { foldsInOrder } from "../../shared/core/tasks/pipeline/scoring.ts";
import { exportToSklearn } from "../../shared/export/sklearn.ts";
import { plantedRecords, tableOf, toCsv } from "../support/tables.js";
import { scoreInSklearn } from "./pipeline-peer.js";

const FOLDS = 2;
const TARGET = 'the """outcome"""';

const folder = mkdtempSync(join(tmpdir(), "evoprep-exports-"));
const file = join(folder, "table.csv");
try {
  for (const [problem, classes, metric] of [
    ["classification", 3, "balanced-accuracy"],
    ["regression", 0, "mse"],
  ]) {
    const text = toCsv(
      plantedRecords({ rows: 200, classes }).map(({ signal1, signal2, colour, outcome, ...noise }, row) => ({
        'it\'s "one" \\': signal1,
        "größe\n{two} 😀": signal2,
        "colour]), #": row % 13 ? (row === 50 ? "rare" : colour) : null,
        flag: row % 3 === 0,
        ...noise,
        [TARGET]: outcome,
      })),
    );
    writeFileSync(file, text);
    const dataset = toDataset(await tableOf(text), { target: TARGET, ignore: ["noise4"] });
    const preparation = fitPreparation(dataset.features, dataset.labelled);
    const models = Object.keys(learners).filter((name) => learners[name].problems.includes(problem));
    const sources = models.map((name) =>
      exportToSklearn({ target: dataset.target, steps: [{ task: "select" }], model: { name, preparation } }),
    );
    const peer = scoreInSklearn({ file, sources, folds: FOLDS, problem });
    for (const [at, model] of models.entries()) {
      const settings = { model, modelOptions: defaultsOf(learners[model].parameters), metric };
      const losses = foldsInOrder(dataset, FOLDS).map((split) =>
        prepareLoss({ dataset, settings, seed: "" }, split)({}),
      );
      const [ours, theirs] = [mean(losses), peer[at].score].map((value) => Math.abs(value).toFixed(4));
      console.log(`${model.padEnd(9)} ${metric}: ${ours} here, ${theirs} exported`);
    }
  }
} finally {
  rmSync(folder, { recursive: true });
}
