// Times every task through the command line, the library and the emulated fleet, on generated tables.
// npm run bench -- tasks [WORD...] keeps the cases whose name has every word, such as `select large`.
import { execFile } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { csvFormat } from "d3-dsv";
import { EvoFeatureSelection, EvoSampling, EvoWeighting, runTask } from "evoprep";
import seedrandom from "seedrandom";
import { startFleet } from "../support/fleet/emulator.js";

const CLI = fileURLToPath(new URL("../../dist/cli.js", import.meta.url));
const SIZES = { small: { rows: 500, numbers: 18 }, large: { rows: 20_000, numbers: 38 } };
const CLASSES = {
  select: [EvoFeatureSelection, "fit"],
  sample: [EvoSampling, "fitResample"],
  weight: [EvoWeighting, "reweight"],
};
const JOBS = [
  ...Object.keys(CLASSES).map((task) => ({ task, options: { preset: "paper" } })),
  ...[...Object.keys(CLASSES), "auto", "construct", "pipeline", "gp"].map((task) => ({
    task,
    options: { check: 0 },
  })),
];

/** A rare class that depends on four numbers and a category, among noise and a few blanks. */
function generate({ rows, numbers }) {
  const random = seedrandom.alea(`bench ${rows}`);
  return Array.from({ length: rows }, () => {
    const x = Array.from({ length: numbers }, () => Math.round(1e4 * (random() + random())) / 1e4);
    const [region, plan] = [`region ${Math.floor(6 * random())}`, random() < 0.3 ? "basic" : "plus"];
    const risk = x[0] * x[1] + x[2] - x[3] + (plan === "basic" ? 0.5 : 0) + random();
    const cells = x.map((value, at) => [`x${at}`, at > 3 && random() < 0.02 ? null : value]);
    return { ...Object.fromEntries(cells), region, plan, outcome: risk > 2.6 ? "left" : "stayed" };
  });
}

const folder = mkdtempSync(join(tmpdir(), "evoprep-bench-"));
let outputs = 0;
const newFolder = () => join(folder, `out${outputs++}`);

async function viaCommand({ task, options }, { file }, ...more) {
  const out = newFolder();
  const flags = Object.entries(options).flatMap(([name, value]) => [`--${name}`, String(value)]);
  await promisify(execFile)(process.execPath, [
    CLI,
    task,
    file,
    "--target",
    "outcome",
    ...flags,
    "--out",
    out,
    ...more,
  ]);
  return JSON.parse(readFileSync(join(out, "result.json"), "utf8"));
}

async function viaLibrary({ task, options }, { file, records }) {
  if (!CLASSES[task])
    return (await runTask(task, file, { target: "outcome", ...options, out: newFolder() })).result;
  const [Estimator, method] = CLASSES[task];
  const estimator = new Estimator(options);
  await estimator[method](
    records.map(({ outcome, ...record }) => record),
    records.map(({ outcome }) => outcome),
  );
  return estimator.result;
}

const HOSTS = {
  command: viaCommand,
  library: viaLibrary,
  "emulated fleet": (job, table) => viaCommand(job, table, "--fleet"),
};

const fleet = await startFleet({ settings: { concurrency: 2, jobsAtOnce: 1 }, environments: 2 });
const report = {};
try {
  for (const [size, shape] of Object.entries(SIZES)) {
    const table = { records: generate(shape), file: join(folder, `${size}.csv`) };
    writeFileSync(table.file, csvFormat(table.records));
    for (const job of JOBS) {
      const name = `${job.task} ${job.options.preset ?? "default"} ${size}`;
      if (!process.argv.slice(2).every((word) => name.includes(word))) continue;
      const digests = new Set();
      report[name] = {};
      for (const [host, run] of Object.entries(HOSTS)) {
        const start = performance.now();
        const { digest, evaluations } = await run(job, table);
        Object.assign(report[name], {
          candidates: evaluations,
          [`${host}, s`]: Number(((performance.now() - start) / 1000).toFixed(2)),
        });
        digests.add(digest);
      }
      if (digests.size > 1) throw new Error(`The hosts disagree on ${name}.`);
      console.error(name, JSON.stringify(report[name]));
    }
  }
  console.table(report);
} finally {
  await fleet.stop();
  rmSync(folder, { recursive: true, force: true });
}
