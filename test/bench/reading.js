// Time and peak memory of `evoprep inspect`, start-up included, on generated files.
//   npm run bench -- reading [MEGABYTES…]     10 and 100 by default
// With PYTHON naming an interpreter that has pandas, `read_csv` alone is timed beside it.
import { spawnSync } from "node:child_process";
import { appendFileSync, mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import seedrandom from "seedrandom";

const CLI = fileURLToPath(new URL("../../dist/cli.js", import.meta.url));
const PRINT_USAGE = `data:text/javascript,process.on("exit", () => console.error(JSON.stringify(process.resourceUsage())))`;
const TIME_PANDAS =
  "import pandas, sys, time; start = time.process_time(); pandas.read_csv(sys.argv[1]); print(time.process_time() - start)";
const MEGABYTE = 1e6;

const random = seedrandom.alea("reading");
const CELLS = {
  "4 decimals": () => (60 * random() - 30).toFixed(4),
  "17 digits": () => String(60 * random() - 30),
};
const folder = mkdtempSync(join(tmpdir(), "evoprep-reading-"));
const rounded = (value) => Number(value.toPrecision(3));
const lineOf = (columns, cell) => `${Array.from({ length: columns }, cell).join(",")}\n`;
const headerOf = (columns) => lineOf(columns, (_, column) => `x${column}`);

function write(name, opening, block = "", blocks = 0) {
  const file = join(folder, name);
  writeFileSync(file, opening);
  for (let written = 0; written < blocks; written++) appendFileSync(file, block);
  return file;
}

function inspect(file) {
  const start = performance.now();
  const { stderr, status } = spawnSync(
    process.execPath,
    ["--import", PRINT_USAGE, CLI, "inspect", file, "--json"],
    {
      encoding: "utf8",
      stdio: ["ignore", "ignore", "pipe"],
    },
  );
  const lines = stderr.trim().split("\n");
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(lines.pop());
  return {
    refusal: status === 0 ? undefined : lines.join(" "),
    "wall s": rounded((performance.now() - start) / 1000),
    "CPU s": rounded((userCPUTime + systemCPUTime) / 1e6),
    "peak MB": Math.round((1024 * maxRSS) / MEGABYTE),
  };
}

function measureReading(file, cells) {
  const { refusal, ...usage } = inspect(file);
  if (refusal) throw new Error(refusal);
  const figures = {
    "file MB": Math.round(statSync(file).size / MEGABYTE),
    ...usage,
    "peak / numbers": rounded((usage["peak MB"] * MEGABYTE) / (8 * cells)),
  };
  if (!process.env.PYTHON) return figures;
  const pandas = Number(
    spawnSync(process.env.PYTHON, ["-c", TIME_PANDAS, file], { encoding: "utf8" }).stdout,
  );
  return { ...figures, "pandas CPU s": rounded(pandas), "speed / pandas": rounded(pandas / usage["CPU s"]) };
}

function printReading(sizes) {
  const figures = {};
  for (const [label, cell] of Object.entries(CELLS)) {
    const block = Array.from({ length: 1000 }, () => lineOf(50, cell)).join("");
    for (const size of sizes) {
      const blocks = Math.ceil((size * MEGABYTE) / block.length);
      figures[`${label}, ${size} MB`] = measureReading(
        write("t.csv", headerOf(50), block, blocks),
        50_000 * blocks,
      );
    }
  }
  const wide = write("t.csv", headerOf(50_000), lineOf(50_000, CELLS["4 decimals"]), 200);
  figures["200 × 50,000"] = measureReading(wide, 200 * 50_000);
  console.table(figures);
}

function printRefusals() {
  const files = {
    rows: () => write("t.csv", "a\n", "1\n".repeat(MEGABYTE), 31),
    columns: () =>
      write(
        "t.csv",
        headerOf(200_000),
        lineOf(200_000, () => 1),
        100,
      ),
    "cell size": () => write("t.csv", "a,b\n", `1,${"x".repeat(2 * MEGABYTE)}\n`, 50),
    "open quote": () => write("t.csv", 'a,b\n1,"', "1,2\n".repeat(MEGABYTE), 25),
    "unpacked size": () =>
      write("t.csv.gz", gzipSync(headerOf(50)), gzipSync(lineOf(50, () => 0).repeat(100_000)), 500),
  };
  const figures = {};
  for (const [label, make] of Object.entries(files)) {
    const { refusal, ...usage } = inspect(make());
    if (!refusal?.includes("over the limit")) throw new Error(`No limit refused the ${label}: ${refusal}`);
    figures[label] = usage;
  }
  console.table(figures);
}

try {
  printReading(process.argv.length > 2 ? process.argv.slice(2).map(Number) : [10, 100]);
  printRefusals();
} finally {
  rmSync(folder, { recursive: true, force: true });
}
