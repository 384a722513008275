// npm run bench -- predict PYTHON [ROWS]: `predict`, file to file, beside pandas and XGBoost; and one record in memory.
// The peer's start-up and training are not timed, and it may use both cores. Ours is timed as a whole command.
import { execFileSync } from "node:child_process";
import { appendFileSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { loadModel, runTask } from "evoprep";
import { median } from "simple-statistics";
import { randomNormal, randomStream } from "../../shared/core/numeric/random.ts";

const [python, rows = 1_000_000] = process.argv.slice(2);
const NAMES = Array.from({ length: 20 }, (_, column) => `x${column}`);
const REPEATS = 3;
const PEAK = 'data:text/javascript,process.on("exit", () => console.log(process.resourceUsage().maxRSS))';

const near = (path) => fileURLToPath(new URL(path, import.meta.url));
const folder = mkdtempSync(join(tmpdir(), "evoprep-bench-"));
const [train, data, out, job] = ["train.csv", "data.csv", "out.csv", "job"].map((name) => join(folder, name));
const random = randomStream("predict");
const drawRow = () => NAMES.map(() => Number(randomNormal(random).toFixed(4)));
const labelOf = (x) => +(x[0] * x[1] + x[2] - Math.abs(x[3]) + x[4] * x[5] + x[6] + randomNormal(random) > 0);
const linesOf = (count, cellsOf) => Array.from({ length: count }, () => `${cellsOf(drawRow())}\n`).join("");

function timeCommand() {
  rmSync(out, { force: true });
  const started = performance.now();
  const said = execFileSync(process.execPath, [
    "--import",
    PEAK,
    near("../../dist/cli.js"),
    "predict",
    job,
    data,
    "--out",
    out,
  ]);
  return {
    seconds: (performance.now() - started) / 1000,
    megabytes: Number(/(\d+)\s*$/.exec(said)[1]) / 1024,
  };
}

function microsecondsARecord(model) {
  const records = Array.from({ length: 20_000 }, () =>
    Object.fromEntries(drawRow().map((value, at) => [NAMES[at], value])),
  );
  const timeAll = () => {
    const started = performance.now();
    for (const record of records) model.predictProbabilities([record]);
    return (1000 * (performance.now() - started)) / records.length;
  };
  return median(Array.from({ length: 5 }, timeAll));
}

try {
  writeFileSync(train, `${NAMES},y\n${linesOf(20_000, (x) => [...x, labelOf(x)])}`);
  await runTask("select", train, {
    target: "y",
    method: "none",
    model: "xgboost",
    check: 0,
    workers: 1,
    out: job,
  });
  console.log(`One record in memory: ${microsecondsARecord(await loadModel(job)).toFixed(1)} µs`);
  for (const [kind, cellsOf] of Object.entries({
    plain: String,
    "with quotes": ([first, ...rest]) => `"${first}",${rest}`,
  })) {
    writeFileSync(data, `${NAMES}\n`);
    for (let done = 0; done < rows; done += 10_000) appendFileSync(data, linesOf(10_000, cellsOf));
    const runs = Array.from({ length: REPEATS }, () => {
      const peer = JSON.parse(execFileSync(python, [near("predict.py"), train, data, out]));
      return { ...timeCommand(), ...peer, peer: peer.read + peer.predict + peer.write };
    });
    const [seconds, megabytes, peer, write] = ["seconds", "megabytes", "peer", "write"].map((name) =>
      median(runs.map((run) => run[name])),
    );
    console.log(
      `${rows} rows, ${kind}: ${seconds.toFixed(1)} s in ${Math.round(megabytes)} MB; ` +
        `the peer ${peer.toFixed(1)} s, of which writing ${write.toFixed(1)}; ${(peer / seconds).toFixed(1)}×`,
    );
  }
} finally {
  rmSync(folder, { recursive: true });
}
