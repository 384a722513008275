// How construct's time grows with the rows, on generated sales: npm run bench -- large-construct [ROWS]
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { houseRecords } from "../support/houses.js";
import { toCsv } from "../support/tables.js";
import { temporaryFolder, timedCommand } from "./timed-command.js";

using folder = temporaryFolder();
const file = join(folder.path, "table.csv");
const runs = [10_000, Number(process.argv[2] ?? 1e6)].map((rows) => {
  writeFileSync(file, toCsv(houseRecords({ rows })));
  const { seconds, result } = timedCommand(["construct", file, "--target", "outcome", "--check", "0"]);
  return { rows, seconds, columns: result.steps[0].changes.columns.length };
});
console.table(runs);
console.log({ ratio: runs[1].seconds / runs[0].seconds });
