// npm run bench -- fleet [sweep] [shards] [wide] [memory]
//   sweep:  counts what a sweep uses on the emulator, and projects 10,000 one-minute searches on AWS.
//   shards: times one expensive search serially and in shards, and projects 150 shards. It needs a quiet machine.
//   wide:   runs a sweep of 100,000 tiny searches on the emulator, and shows how near the limits it came.
//   memory: the peak of each function on a long table, beside the estimate by which jobs are refused.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { extname, join } from "node:path";
import { parquetWriteBuffer } from "hyparquet-writer";
import { Fleet } from "../../dist/aws.js";
import { runJob } from "../../dist/index.js";
import { seal } from "../../shared/job/checksum.ts";
import { ingest } from "../../shared/job/ingest/manifest.ts";
import { megabytesOfJob, megabytesToRead } from "../../shared/job/ingest/memory.ts";
import { fileSource } from "../../shared/local/files.ts";
import { startFleet } from "../support/fleet/emulator.js";
import { PRICE } from "../support/fleet/quotas.js";

// From AWS's documentation and price list, for us-east-1.
const CHILDREN_A_SECOND = 100;
const ENVIRONMENTS_A_SECOND = 100;
const TRANSITIONS_A_SECOND = 800;
const A_SECOND = (PRICE.gigabyteSecond * 1769) / 1024;
// Assumed: no emulator can measure these.
const SECONDS = { request: 0.03, call: 0.1, coldStart: 1, mapRun: 3 };

const folder = mkdtempSync(join(tmpdir(), "evoprep-bench-"));
let runs = 0;
const out = () => join(folder, `out-${runs++}`);
const percent = (share) => `${(100 * share).toFixed(1)}%`;

function tableOf(rows, columns) {
  let state = 1;
  const random = () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
  const lines = Array.from({ length: rows }, () => {
    const cells = Array.from({ length: columns }, random);
    return [
      ...cells.map((cell) => cell.toFixed(3)),
      cells[0] + cells[1] * cells[2] + 0.3 * random() > 0.9 ? "yes" : "no",
    ];
  });
  const path = join(folder, `${rows}x${columns}.csv`);
  const header = [...Array.from({ length: columns }, (_, column) => `x${column}`), "y"];
  writeFileSync(path, [header, ...lines].join("\n"));
  return path;
}

const TINY = { task: "select", target: "y", preset: "paper", population: 2, evaluations: 2 };

/** Runs a job on the emulator, and counts each step's invocations and requests. */
async function count(job, settings, prepare) {
  const { gateway, countsOf, stop } = await startFleet({ settings });
  try {
    gateway.accountLimit = 2000;
    prepare?.(gateway);
    const fleet = await Fleet.connect();
    const ticket = await fleet.submit(job);
    await fleet.wait(ticket);
    const { dollars, ...history } = await countsOf(ticket);
    if (gateway.violations.length > 0) throw new Error(gateway.violations.join("\n"));
    const requestsOf = (test) =>
      gateway.requests.filter((request) => request.step !== "user" && test(request)).length;
    const peaks = {};
    for (const { step, megabytes } of gateway.calls.filter(({ run }) => run))
      peaks[step] = Math.max(peaks[step] ?? 0, Math.ceil(megabytes));
    return {
      ...history,
      peaks,
      largestPayload: gateway.largestPayload,
      invocations: gateway.calls.length,
      evolveCalls: gateway.callsTo("evolve"),
      reads: requestsOf(({ action }) => action.startsWith("s3:Get")),
      writes: requestsOf(({ action }) => /^s3:(Put|List)/.test(action)),
      evolveRequests: requestsOf(({ step }) => step === "evolve"),
      evaluateRequests: requestsOf(({ step }) => step === "evaluate"),
      listings: requestsOf(({ action }) => action === "s3:ListBucket"),
      reduceRequests: requestsOf(({ step }) => step === "reduce"),
    };
  } finally {
    await stop();
  }
}

async function sweep() {
  const [searches, concurrency, searchSeconds, sliceSeconds] = [10_000, 1000, 60, 240];
  const job = { ...TINY, data: tableOf(40, 3), runs: 10, sweep: { seed: { from: 1, to: searches / 20 } } };
  // The searches are tiny, so the first plan is made again, after its probe's finding is changed to a minute each.
  const asIfExpensive = (gateway) => {
    gateway.deliver = async (invoke, { step }) => {
      if (step !== "plan" || gateway.callsTo("evolve") > 0) return invoke();
      await invoke();
      await replacePace(gateway, searchSeconds);
      return invoke();
    };
  };
  const counted = await count(job, { concurrency, costCap: 100 }, asIfExpensive);
  console.log("Counted on the emulator:", counted);

  const { children } = counted;
  const batchSeconds = (searchSeconds * searches) / children;
  // Real batches outlast a slice. Each pause costs a call, two transitions, and a checkpoint's write and read.
  const pauses = children * (Math.ceil(batchSeconds / sliceSeconds) - 1);
  const transitions = counted.transitions + 2 * pauses;
  // In the emulator a few warm processes serve every call; on AWS each environment reads the job and the table.
  const coldReads = 2 * concurrency;
  const waiting =
    SECONDS.request * (counted.evolveRequests + 2 * pauses + coldReads) +
    SECONDS.call * (counted.evolveCalls + pauses) +
    SECONDS.coldStart * concurrency;
  const rampUp = concurrency / Math.min(CHILDREN_A_SECOND, ENVIRONMENTS_A_SECOND, TRANSITIONS_A_SECOND / 2);
  // Dispatching, ingesting and two plans, with the probe; then the reducer, eight cells at a time.
  const serial =
    4 * (SECONDS.coldStart + SECONDS.call) +
    searchSeconds / 100 +
    SECONDS.mapRun +
    5 * SECONDS.request * counted.listings +
    (SECONDS.request * counted.reduceRequests) / 8;
  const ideal = (searches * searchSeconds) / concurrency;
  const elapsed = Math.ceil(children / concurrency) * (batchSeconds + waiting / children) + rampUp + serial;
  const searching = searches * searchSeconds * A_SECOND;
  const orchestration =
    (waiting + serial) * A_SECOND +
    transitions * PRICE.transition +
    (counted.invocations + pauses) * PRICE.call +
    (counted.reads + pauses + coldReads) * PRICE.read +
    (counted.writes + pauses) * PRICE.write;
  console.log(
    `Projected for ${searches} searches of ${searchSeconds} s at concurrency ${concurrency}: ${elapsed.toFixed(0)} s, ` +
      `parallel efficiency ${percent(ideal / elapsed)} (target 90%); $${(searching + orchestration).toFixed(2)}, ` +
      `of which orchestration ${percent(orchestration / (searching + orchestration))} (target under 10%).`,
  );
}

async function replacePace(gateway, searchSeconds) {
  const pace = { setUp: searchSeconds, candidate: 0, population: 2 };
  const { resource } = gateway.requests.find((request) => request.resource.includes("/paces/"));
  const url = `${gateway.backEnd.url}/${resource.split(":::")[1]}`;
  const headers = { "Content-Type": "application/octet-stream" };
  await fetch(url, { method: "PUT", headers, body: seal({ planted: pace }) });
}

async function shards() {
  const cores = availableParallelism();
  const [population, generations] = [150, 20];
  const search = { task: "select", target: "y", preset: "distributed-ga", population };
  const job = {
    ...search,
    data: tableOf(2000, 30),
    model: "forest",
    modelOptions: { trees: 20 },
    evaluations: population * generations,
  };
  const time = async (options) => {
    const started = performance.now();
    const { result } = await runJob({ ...job, ...options, out: out() });
    return { seconds: (performance.now() - started) / 1000, ...result };
  };
  const serial = await time({ workers: 1 });
  console.log(`One search with a forest, serial: ${serial.seconds.toFixed(1)} s.`);
  for (const [label, shards] of [
    [`${cores} shards`, cores],
    ["shards left to itself", undefined],
  ]) {
    const { seconds, digest } = await time({ workers: cores, shards });
    if (digest !== serial.digest) throw new Error("The sharded search gave another answer.");
    console.log(
      `On ${cores} cores, ${label}: ${seconds.toFixed(1)} s, ${(serial.seconds / seconds).toFixed(2)}× (target 1.8× on two).`,
    );
  }

  const counted = await count(
    { ...search, data: tableOf(200, 30), evaluations: 2 * population, shards: population },
    {},
  );
  const perGeneration = (total) => total / 2;
  // A generation waits for its hand-out and its gathering, for the transitions, and for one shard's call and requests.
  const overhead =
    2 * (SECONDS.call + 2 * SECONDS.request) +
    perGeneration(counted.transitions) / TRANSITIONS_A_SECOND +
    SECONDS.call +
    (SECONDS.request * perGeneration(counted.evaluateRequests)) / population;
  const measured = serial.seconds / serial.evaluations;
  console.log(
    `Projected for ${population} shards, with ${overhead.toFixed(2)} s of overhead a generation (the distributed GA paper measured 2× to 25×):`,
  );
  for (const candidate of [measured, 0.1, 1, 10]) {
    const note = candidate === measured ? ", as measured here" : "";
    console.log(
      `  ${candidate.toPrecision(2)} s a candidate${note}: ${((population * candidate) / (candidate + overhead)).toFixed(1)}×`,
    );
  }
}

async function wide() {
  const job = { ...TINY, data: tableOf(40, 3), runs: 50, sweep: { seed: { from: 1, to: 1000 } } };
  console.log("100,000 searches on the emulator:", await count(job, { concurrency: 1000 }));
}

async function estimateOf(job) {
  let reading = 0;
  const checkFits = (size) => {
    reading = Math.max(reading, megabytesToRead(size));
  };
  const draft = await ingest(job, async (name) => ({ ...(await fileSource(name)), checkFits }));
  return `${reading} MB to read and ${megabytesOfJob(draft)} to search`;
}

function asParquet(path) {
  const [names, ...rows] = readFileSync(path, "utf8")
    .split("\n")
    .map((line) => line.split(","));
  const columnData = names.map((name, at) => ({
    name,
    data: rows.map((row) => (name === "y" ? row[at] : Number(row[at]))),
  }));
  writeFileSync(
    `${path}.parquet`,
    Buffer.from(parquetWriteBuffer({ columnData, rowGroupSize: rows.length })),
  );
  return `${path}.parquet`;
}

async function memory() {
  const data = tableOf(Number(process.env.ROWS ?? 300_000), 20);
  const jobs = [
    { task: "select", method: "none" },
    { task: "select", method: "none", data: asParquet(data) },
    { task: "select", method: "none", model: "logistic" },
    { task: "select" },
    { task: "construct" },
    { task: "auto", effort: "quick" },
    { task: "weight" },
  ];
  for (const own of jobs) {
    const job = { data, target: "y", check: 0, ...own };
    const { peaks } = await count(job, { memory: 10_240 });
    console.log(
      JSON.stringify({ ...own, data: extname(job.data) }),
      `estimated ${await estimateOf(job)} ; peaks:`,
      JSON.stringify(peaks),
    );
  }
}

const parts = { sweep, shards, wide, memory };
try {
  for (const name of process.argv.length > 2 ? process.argv.slice(2) : ["sweep", "shards"])
    await parts[name]();
} finally {
  rmSync(folder, { recursive: true, force: true });
}
