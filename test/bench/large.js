// Default jobs, with their verdicts, on generated tables that are long or wide.
// npm run bench -- large [WORD...] keeps the cases whose name has every word, such as `select sparse`.
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { range } from "../../shared/core/numeric/arrays.ts";
import { randomStream } from "../../shared/core/numeric/random.ts";
import { drawRows } from "../../shared/core/table/pool.ts";
import { temporaryFolder, timedCommand } from "./timed-command.js";

const ROWS_A_CHUNK = 1000;

function* chunksOf(rows, line) {
  for (let done = 0; done < rows; done += ROWS_A_CHUNK)
    yield Array.from({ length: ROWS_A_CHUNK }, line).join("");
}

/** Every tenth column, from x7 on, adds to the signal. */
function* dense(rows, columns, random) {
  yield `${Array.from(range(columns), (column) => `x${column}`).join()},target\n`;
  yield* chunksOf(rows, () => {
    const cells = Array.from(range(columns), () => Math.floor(1e4 * random()) / 1e4);
    const signal = cells.reduce((total, cell, column) => total + (column % 10 === 7 ? cell - 0.5 : 0), 0);
    return `${cells.join()},${signal + 0.5 * (random() - 0.5) > 0 ? "yes" : "no"}\n`;
  });
}

/** Twenty columns are common, and the first five of them decide the class. Rare ones fill each row up to 50 values. */
function sparse(rows, columns, random) {
  const [common, rare] = [range(columns).slice(0, 20), range(columns).slice(20)];
  return chunksOf(rows, () => {
    const present = common.filter(() => random() < 0.3);
    const filled = [...present, ...drawRows(rare, 50 - present.length, random).sort()];
    const label = present.filter((column) => column < 5).length + random() > 2;
    return `${+label} ${filled.map((column) => `${column + 1}:1`).join(" ")}\n`;
  });
}

const CASES = {
  "select long": ["table.csv", dense, 1e6, 100],
  "pipeline long": ["table.csv", dense, 5e5, 20],
  "select sparse": ["table.libsvm", sparse, 4000, 1e5],
};

for (const [name, [fileName, table, rows, columns]] of Object.entries(CASES)) {
  if (!process.argv.slice(2).every((word) => name.split(" ").includes(word))) continue;
  using folder = temporaryFolder();
  const file = join(folder.path, fileName);
  await writeFile(file, table(rows, columns, randomStream("large")));
  const { seconds, megabytes, result } = timedCommand([name.split(" ")[0], file, "--target", "target"]);
  const { columns: changed } = result.steps[0].changes;
  const kept = Array.isArray(changed)
    ? changed.filter((column) => column.kept).map((column) => column.name)
    : [];
  console.log(name, { rows, columns, seconds, megabytes, kept: kept.join() });
}
