// CPU seconds of the default jobs with boosting and their verdicts, on 5,000 rows of each table, beside another build.
// npm run bench -- default-jobs OTHER_BUILD/dist/cli.js TABLE.csv... [TASK...]
// Each table has a column named target.
import { readFileSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { randomStream, shuffle } from "../../shared/core/numeric/random.ts";
import { temporaryFolder, timedCommand } from "./timed-command.js";

const ROWS = 5000;
const TASKS = ["select", "sample", "weight", "pipeline"];

const [other, ...words] = process.argv.slice(2);
const { tables = [], tasks = TASKS } = Object.groupBy(words, (word) =>
  TASKS.includes(word) ? "tasks" : "tables",
);
if (tables.length === 0) throw new Error("Give the other build's cli.js, and some tables.");
using folder = temporaryFolder();
const rows = [];
for (const table of tables) {
  const [header, ...lines] = readFileSync(table, "utf8").trimEnd().split("\n");
  const file = join(folder.path, basename(table));
  writeFileSync(file, [header, ...shuffle(lines, randomStream("rows")).slice(0, ROWS)].join("\n"));
  for (const task of tasks) {
    const job = [task, file, "--target", "target", "--model", "boosting"];
    const [theirs, ours] = [timedCommand(job, resolve(other)).cpuSeconds, timedCommand(job).cpuSeconds];
    rows.push({
      table: basename(table),
      task,
      theirs: theirs.toFixed(1),
      ours: ours.toFixed(1),
      ratio: (theirs / ours).toFixed(2),
    });
    console.error(JSON.stringify(rows.at(-1)));
  }
}
console.table(rows);
