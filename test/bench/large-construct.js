// How construct's time grows with the rows, on generated sales: npm run bench -- large-construct [ROWS]
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { houseRecords } from "../support/houses.js";
import { toCsv } from "../support/tables.js";

const CLI = fileURLToPath(new URL("../../dist/cli.js", import.meta.url));
const cwd = mkdtempSync(join(tmpdir(), "evoprep-bench-"));
try {
  const runs = [10_000, Number(process.argv[2] ?? 1e6)].map((rows) => {
    writeFileSync(join(cwd, "table.csv"), toCsv(houseRecords({ rows })));
    const words = "construct table.csv --target outcome --check 0 --json".split(" ");
    const start = performance.now();
    const { steps } = JSON.parse(execFileSync(process.execPath, [CLI, ...words], { cwd, encoding: "utf8" }));
    return { rows, seconds: (performance.now() - start) / 1000, columns: steps[0].changes.columns.length };
  });
  console.table(runs);
  console.log({ ratio: runs[1].seconds / runs[0].seconds });
} finally {
  rmSync(cwd, { recursive: true, force: true });
}
