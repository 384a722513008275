// Default selection on a long table with ten planted columns, beside the time that reading it takes.
// npm run bench -- large-select [ROWS]
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import seedrandom from "seedrandom";

const CLI = fileURLToPath(new URL("../../dist/cli.js", import.meta.url));
const ROWS_A_CHUNK = 1000;
const names = Array.from({ length: 100 }, (_, column) => `x${column}`);
const isPlanted = (name) => name.endsWith("7");

function* table(rows) {
  const random = seedrandom.alea("large");
  const row = () => {
    const cells = names.map(() => Math.floor(1e4 * random()) / 1e4);
    const signal = cells.reduce((total, cell, column) => total + (column % 10 === 7 ? cell : 0), 0);
    return `${cells.join()},${signal + 0.5 * random() > 5.25 ? "yes" : "no"}\n`;
  };
  yield `${names.join()},outcome\n`;
  for (let done = 0; done < rows; done += ROWS_A_CHUNK)
    yield Array.from({ length: ROWS_A_CHUNK }, row).join("");
}

const cwd = mkdtempSync(join(tmpdir(), "evoprep-bench-"));
function timed(words) {
  const start = performance.now();
  const output = execFileSync(process.execPath, [CLI, ...words.split(" ")], { cwd, encoding: "utf8" });
  return { seconds: (performance.now() - start) / 1000, ...JSON.parse(output) };
}

try {
  await writeFile(join(cwd, "table.csv"), table(Number(process.argv[2] ?? 1e6)));
  const reading = timed("inspect table.csv --json");
  const { seconds, steps } = timed("select table.csv --target outcome --json");
  const kept = steps[0].changes.columns.filter((column) => column.kept).map(({ name }) => name);
  const planted = kept.filter(isPlanted).length;
  console.log({
    inspect: reading.seconds,
    select: seconds,
    ratio: seconds / reading.seconds,
    planted,
    others: kept.length - planted,
  });
} finally {
  rmSync(cwd, { recursive: true, force: true });
}
