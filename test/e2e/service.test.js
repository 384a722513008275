// The fleet as its users meet it. This file also runs against moto, or any emulator at EVOPREP_TEST_ENDPOINT.

import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { parquetWriteBuffer } from "hyparquet-writer";
import { describe, expect, test, vi } from "vitest";
import { readTable } from "../../shared/formats/read-table.ts";
import { digestOf } from "../../shared/job/job.ts";
import { fileSource } from "../../shared/local/files.ts";
import { evoprep, ROOT, readJson, readText, scratch } from "../support/files.js";
import {
  ENDPOINT,
  LAMBDA_PORT,
  localDigest,
  OPTIONS,
  runLocally,
  TABLE,
  useFleet,
} from "../support/fleet/harness.js";
import { SAVED_AS } from "../support/formats.js";
import { messyRecords, spelt } from "../support/messy.js";
import { plantedRecords, toCsv } from "../support/tables.js";

const PLUGINS = ["random-search.js", "size-aware.js"].map((name) => join(ROOT, "examples/plugins", name));
const DEFAULTS = { ...OPTIONS, seed: 7 };
const FLAGS = "--target outcome --preset paper --model cart --runs 2 --evaluations 37";

const fleet = useFleet({ plugins: PLUGINS, defaults: DEFAULTS, costCap: 2, memory: 400 });

/** Every file's text, but for the bill that only the fleet adds. */
function contentsOf(folder) {
  const names = readdirSync(folder, { recursive: true }).filter((name) =>
    statSync(join(folder, name)).isFile(),
  );
  const { used, ...result } = readJson(folder, "result.json");
  return {
    ...Object.fromEntries(names.map((name) => [name, readFileSync(join(folder, name), "latin1")])),
    "result.json": result,
  };
}

/** An emulator that runs the functions itself leaves the gateway nothing to count. */
function expectCalls(step, count) {
  if (!ENDPOINT || LAMBDA_PORT) expect(fleet.gateway.callsTo(step)).toBe(count);
}

function expectNothingSent() {
  expect(
    fleet.gateway.requests.filter(({ step, action }) => step === "user" && /Put|Send/.test(action)),
  ).toEqual([]);
}

async function succeed(folder, words) {
  const { code, stdout, stderr } = await evoprep(folder, words);
  expect(code, stderr).toBe(0);
  expect(stderr).not.toContain("Warning");
  return stdout;
}

describe("on demand", () => {
  test.each(["select", "sample", "weight"])(
    "%s --fleet writes the folder that a local run writes",
    async (task) => {
      const folder = scratch({ "in.csv": TABLE });
      await succeed(folder, `${task} in.csv ${FLAGS} --out here --workers 1`);
      await succeed(folder, `${task} in.csv ${FLAGS} --out there --fleet`);
      expect(contentsOf(join(folder, "there"))).toEqual(contentsOf(join(folder, "here")));
      expect(readJson(folder, "there/result.json").used.dollars).toBeGreaterThan(0);
    },
  );

  test.each([
    ["auto", "--effort quick"],
    ["construct", "--evaluations 12 --population 6 --runs 2"],
    ["pipeline", "--evaluations 12"],
    ["gp", "--evaluations 12 --terms 1 --population 6"],
  ])("so does %s, with its verdict", async (task, own) => {
    const folder = scratch({ "in.csv": TABLE });
    const flags = `--target outcome --check 2 ${own}`;
    await succeed(folder, `${task} in.csv ${flags} --out here --workers 1`);
    await succeed(folder, `${task} in.csv ${flags} --out there --fleet`);
    expect(contentsOf(join(folder, "there"))).toEqual(contentsOf(join(folder, "here")));
  });

  test.each(Object.keys(SAVED_AS))("%s is read and written as it is locally", async (name) => {
    const folder = scratch({ [name]: await SAVED_AS[name](plantedRecords()) });
    const flags = FLAGS.replace("outcome", name.endsWith("libsvm") ? "target" : "outcome");
    await succeed(folder, `weight ${name} ${flags} --out here --workers 1`);
    await succeed(folder, `weight ${name} ${flags} --out there --fleet`);
    const [here, there] = await Promise.all(
      ["here", "there"].map(async (out) => {
        const { digest, files } = readJson(folder, out, "result.json");
        return { digest, files, ...(await readTable(await fileSource(join(folder, out, files[0])))) };
      }),
    );
    expect(there).toEqual(here);
    expect([there.table.rows, there.table.columns.at(-1).name]).toEqual([120, "sample_weight"]);
  });

  test("its test rows are read against the schema, and its model is the local one", async () => {
    const respelt = spelt(messyRecords({ seed: 1 }), (spellings) => spellings[1]);
    const folder = scratch({ "in.csv": toCsv(spelt(messyRecords())), "test.csv": toCsv(respelt) });
    const job =
      "select in.csv --target outcome --missing=-999 --categorical area --method none --model boosting --test test.csv";
    await succeed(folder, `${job} --out here --workers 1`);
    await succeed(folder, `${job} --out there --fleet`);
    const [here, there] = ["here", "there"].map((out) => readJson(folder, out, "result.json"));
    expect(there.verdict).toEqual(here.verdict);
    expect(there.input.notes.join()).not.toContain("test rows");
    expect(readFileSync(join(folder, "there/model.bin"))).toEqual(
      readFileSync(join(folder, "here/model.bin")),
    );
  });

  test("predict --fleet takes a ticket or a local result, and writes what predict writes", async () => {
    const folder = scratch({ "model.csv": TABLE, "new.csv": toCsv(plantedRecords({ classes: 3, seed: 1 })) });
    const ticket = (await succeed(folder, `select model.csv ${FLAGS} --fleet --detach`)).trim();
    await fleet.client.wait(ticket);
    await fleet.client.download(ticket, join(folder, "got"));
    await succeed(folder, "predict got new.csv --out here.csv");
    for (const result of [ticket, "got"]) {
      await succeed(folder, `predict ${result} new.csv --out ${result}.csv --fleet`);
      expect(readText(folder, `${result}.csv`)).toBe(readText(folder, "here.csv"));
    }
    expectCalls("score", 2);
  });

  test("shards give the local digest", async () => {
    const options = { runs: 1, evaluations: 20 };
    expect(await fleet.digestOf({ ...options, shards: 3 })).toBe(await localDigest(options));
    expectCalls("evaluate", 2 * 2 * 3);
  });

  test("a detached job on an s3:// address can be watched and fetched, and is not run twice", async () => {
    const folder = scratch();
    await fleet.bucket.put("tables/é +%.csv", Buffer.from(TABLE));
    fleet.gateway.ownRights = [
      { Effect: "Allow", Action: "s3:GetObject", Resource: "arn:aws:s3:::*/tables/*" },
    ];
    const words = [
      "select",
      `s3://${fleet.settings.bucket}/tables/é +%.csv`,
      ...`${FLAGS} --fleet --detach`.split(" "),
    ];
    const ticket = (await succeed(folder, words)).trim();
    await fleet.client.wait(ticket);
    expect((await succeed(folder, words)).trim()).toBe(ticket);
    expect(await succeed(folder, `status ${ticket}`)).toContain("succeeded");
    expect(await succeed(folder, `cancel ${ticket}`)).toContain("not running");
    await succeed(folder, `download ${ticket} --out got`);
    expect(readJson(folder, "got/result.json").digest).toBe(await localDigest());
    expectCalls("ingest", 1);
  });

  test("a job that reached its cost cap is resumed from the command line", async () => {
    const folder = scratch({ "capped.csv": TABLE });
    const { code, stderr } = await evoprep(folder, `select capped.csv ${FLAGS} --fleet --cost-cap 0.0001`);
    expect(code).toBe(1);
    const [, words] = /cost cap.*evoprep (resume \w+ --fleet Evoprep)/.exec(stderr);
    await succeed(folder, `${words} --cost-cap 1 --out got`);
    expect(readJson(folder, "got/result.json").digest).toBe(await localDigest());
  });

  test("a sweep with bad cells writes the folder that a local one writes", async () => {
    const sweep = { data: ["a.csv", "absent.csv"], model: ["cart", "gnb", "linear"], seed: [1, 2] };
    const base = scratch({ "a.csv": TABLE });
    const { folder } = await fleet.client.run({ ...OPTIONS, sweep, out: "there" }, { base });
    const here = await runLocally({ sweep }, { base });
    expect(contentsOf(folder)).toEqual(contentsOf(here.folder));
    expect(here.result.ranking.filter(({ rank }) => rank)).toHaveLength(4);
  });

  test("deployed plug-ins give the local digest, and a changed one is refused", async () => {
    const options = {
      task: "sample",
      metric: "accuracy",
      optimizer: "uniform-random",
      objective: "size-aware",
    };
    const here = await runLocally(options, { plugins: PLUGINS });
    const [job, { base }] = fleet.newJob(options);
    const { result } = await fleet.client.run(job, { base, plugins: PLUGINS });
    expect([result.job, result.digest]).toEqual([here.result.job, here.result.digest]);
    const changed = join(
      scratch({ "size-aware.js": readText(PLUGINS[1]).replace("1 - score", "2 - score") }),
      "size-aware.js",
    );
    await expect(fleet.client.run(job, { base, plugins: [changed] })).rejects.toThrow(
      'not have the plug-in "size-aware.js"',
    );
  });

  test("a search too large for the memory is refused before it is uploaded", async () => {
    await expect(fleet.run({ task: "weight", population: 100_000 })).rejects.toThrow(
      /have 400\. Deploy the fleet with "memory": \d+/,
    );
    expectNothingSent();
  });

  test("so is a small Parquet file of many cells, and a job whose --out is taken", async () => {
    const zeros = new Float64Array(500_000);
    const columnData = Array.from({ length: 24 }, (_, at) => ({
      name: `x${at}`,
      data: zeros,
      type: "DOUBLE",
    }));
    const bytes = Buffer.from(parquetWriteBuffer({ columnData }));
    expect(bytes.length).toBeLessThan(100_000);
    const folder = scratch({ "zeros.parquet": bytes, "in.csv": `${TABLE}\n` });
    const errorOf = async (words) => (await evoprep(folder, `${words} --fleet`)).stderr;
    expect(await errorOf("select zeros.parquet --target x0")).toMatch(
      /Reading "zeros.parquet" needs at least \d+ MB/,
    );
    expect(await errorOf(`select in.csv ${FLAGS} --out .`)).toContain("already holds other files");
    expectNothingSent();
  });

  test("another release, a higher cap, an unknown stack or ticket are refused at once", async () => {
    await expect(fleet.run({ costCap: 3 })).rejects.toThrow("at most the fleet's own, $2");
    await expect(fleet.client.status("abc")).rejects.toThrow('no job "abc"');
    expect((await evoprep(scratch(), "status abc --fleet Other")).stderr).toContain(
      'stack "Other" cannot be reached',
    );
    const { release } = fleet.client.settings;
    fleet.client.settings.release = "0.0.1";
    await expect(fleet.run()).rejects.toThrow("the fleet runs 0.0.1");
    fleet.client.settings.release = release;
    expectNothingSent();
    const { payload } = await fleet.gateway.invoke("ingest", {
      event: { release: "0.0.1", used: {}, allowance: 1 },
      retries: 0,
    });
    expect(payload.errorMessage).toContain("The client is evoprep 0.0.1");
  });

  test("--dry-run estimates with the stack's settings, and starts nothing", async () => {
    const estimate = JSON.parse(
      await succeed(scratch({ "in.csv": TABLE }), `select in.csv ${FLAGS} --fleet --dry-run --json`),
    );
    expect(estimate).toMatchObject({ searches: 4, evaluations: 148, fleet: { costCap: 2, workers: 800 } });
    expect(estimate.fleet.dollars).toBeGreaterThan(0);
    expectCalls("ingest", 0);
  });
});

describe("on upload", () => {
  const put = (key, content) =>
    fleet.bucket.put(key, Buffer.from(typeof content === "string" ? content : JSON.stringify(content)));

  /** The texts of the results or errors that appear for an upload. */
  async function endingsOf(path, count = 1) {
    const names = await vi.waitFor(
      async () => {
        const found = (await fleet.bucket.list(`results/${path}`)).filter((name) =>
          /\/(result.json|error.txt)$/.test(name),
        );
        expect(found).toHaveLength(count);
        return found;
      },
      { timeout: 100_000, interval: 200 },
    );
    // The execution ends a moment after its last file is written.
    await Promise.allSettled(names.map((name) => fleet.client.wait(name.split("/")[0])));
    return Promise.all(
      names.map(async (name) => String(Buffer.from(await fleet.bucket.get(`results/${path}/${name}`)))),
    );
  }

  test("a table with an awkward key runs once with its folder's options, however often its event comes", async () => {
    const path = "año 2+2/100% né%20+.csv";
    await put("inbox/año 2+2/job.json", { ...OPTIONS, task: "weight" });
    await put(`inbox/${path}`, TABLE);
    const [result] = await endingsOf(path);
    expect(JSON.parse(result).digest).toBe(await localDigest({ task: "weight" }));
    for (const { event } of fleet.gateway.calls.filter(({ step }) => step === "start")) {
      expect((await fleet.gateway.invoke("start", event)).failed).toBeUndefined();
    }
    expect(
      fleet.gateway.calls
        .filter(({ step }) => step === "start")
        .every(({ event }) => !event.Records[0].body.includes("results/")),
    ).toBe(true);
    expectCalls("ingest", 1);
  });

  test("with no job file the stack's defaults apply, and a new version is a new job", async () => {
    await put("inbox/plain/t.csv", TABLE);
    const [first] = await endingsOf("plain/t.csv");
    expect(JSON.parse(first).digest).toBe(await localDigest(DEFAULTS));
    await put("inbox/plain/t.csv", TABLE.replace("red", "blue"));
    const both = await endingsOf("plain/t.csv", 2);
    expect(new Set(both.map((text) => JSON.parse(text).job)).size).toBe(2);
  });

  test("auto runs there, and its ticket then scores each new table, with notes on unseen levels", async () => {
    const options = { task: "auto", target: "outcome", effort: "quick", check: 0 };
    const messy = toCsv(spelt(messyRecords()));
    await put("inbox/learn/job.json", options);
    await put("inbox/learn/t.csv", messy);
    const learnt = JSON.parse((await endingsOf("learn/t.csv"))[0]);
    const [result] = (await fleet.bucket.list("results/learn/t.csv"))[0].split("/");

    const records = spelt(messyRecords({ seed: 1 }));
    records[0].region = "mauve";
    const folder = scratch({ "t.csv": messy, "new.csv": toCsv(records) });
    await succeed(folder, "auto t.csv --target outcome --effort quick --check 0 --out here");
    expect(learnt.digest).toBe(readJson(folder, "here/result.json").digest);
    for (const [task, file] of [
      ["predict", "predictions.csv"],
      ["apply", "data.csv"],
    ]) {
      const { stderr } = await evoprep(folder, `${task} here new.csv --out ${file}`);
      await put(`inbox/${task}/job.json`, { task, result });
      await put(`inbox/${task}/new.csv`, toCsv(records));
      const { job } = JSON.parse((await endingsOf(`${task}/new.csv`))[0]);
      await succeed(folder, `download ${job} --out ${task}`);
      expect(readText(folder, task, file)).toBe(readText(folder, file));
      expect(readText(folder, task, "notes.txt")).toContain("mauve");
      expect(stderr).toContain(readText(folder, task, "notes.txt"));
    }
  });

  test.each([
    [{ result: "../../secret" }, "must be a job's ticket"],
    [{ result: "abc" }, 'no job "abc"'],
    [{ result: "abc", train: "s3://other/secret.csv" }, 'no field "train"'],
    [{}, 'needs "result"'],
  ])("a scoring job file with %j can reach nothing else", async (options, message) => {
    const name = `score-${digestOf(options).slice(0, 6)}`;
    await put(`inbox/${name}/job.json`, { task: "predict", ...options });
    await put(`inbox/${name}/t.csv`, TABLE);
    expect((await endingsOf(`${name}/t.csv`))[0]).toContain(message);
  });

  test.each([
    ["code", { plugins: ["./mine.js"] }, "cannot load code"],
    ["bucket", { sweep: { tables: [{ data: "s3://other/secret.csv" }] } }, "uploaded table alone"],
    ["cap", { costCap: 1000 }, "at most the fleet's own"],
    ["target", { target: "outcom" }, 'Did you mean "outcome"'],
  ])("a job file with a bad %s leaves a readable error", async (name, options, message) => {
    await put(`inbox/${name}/job.json`, { ...OPTIONS, ...options });
    await put(`inbox/${name}/t.csv`, TABLE);
    expect((await endingsOf(`${name}/t.csv`))[0]).toContain(message);
    expectCalls("plan", 0);
  });
});
