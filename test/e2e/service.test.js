// The fleet as its users meet it. This file also runs against moto, or any emulator at EVOPREP_TEST_ENDPOINT.

import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { readTable } from "../../shared/formats/read-table.ts";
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

const fleet = useFleet({ plugins: PLUGINS, defaults: DEFAULTS, costCap: 2, memory: 256 });

/** Every file's text, but for the bill that only the fleet adds. */
function contentsOf(folder) {
  const names = readdirSync(folder, { recursive: true }).filter((name) =>
    statSync(join(folder, name)).isFile(),
  );
  const { used, ...result } = readJson(folder, "result.json");
  return {
    ...Object.fromEntries(names.map((name) => [name, readText(folder, name)])),
    "result.json": result,
  };
}

/** An emulator that runs the functions itself leaves the gateway nothing to count. */
function expectCalls(step, count) {
  if (!ENDPOINT || LAMBDA_PORT) expect(fleet.gateway.callsTo(step)).toBe(count);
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

  test("shards give the local digest", async () => {
    const options = { runs: 1, evaluations: 20 };
    expect(await fleet.digestOf({ ...options, shards: 3 })).toBe(await localDigest(options));
    expectCalls("evaluate", 2 * 2 * 3);
  });

  test("a detached job on an s3:// address can be watched and fetched, and is not run twice", async () => {
    const folder = scratch();
    await fleet.bucket.put("tables/é +%.csv", Buffer.from(TABLE));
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
    const [, words] = /cost cap.*evoprep (resume \w+)/.exec(stderr);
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

  test("a search too large for the memory is refused before the fan-out", async () => {
    await expect(fleet.run({ task: "weight", population: 100_000 })).rejects.toThrow(
      /have 256\. Deploy the fleet with "memory": 4\d\d/,
    );
    expectCalls("plan", 0);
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
    expect(fleet.gateway.calls).toEqual([]);
    const { payload } = await fleet.gateway.invoke("ingest", { release: "0.0.1", used: {} });
    expect(payload.errorMessage).toContain("The client is evoprep 0.0.1");
  });

  test("--dry-run estimates with the stack's settings, and starts nothing", async () => {
    const estimate = JSON.parse(
      await succeed(scratch({ "in.csv": TABLE }), `select in.csv ${FLAGS} --fleet --dry-run --json`),
    );
    expect(estimate).toMatchObject({ searches: 4, evaluations: 148, fleet: { costCap: 2 } });
    expect(estimate.fleet.dollars).toBeGreaterThan(0);
    expect(fleet.gateway.calls).toEqual([]);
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
    expectCalls("admit", 1);
  });

  test("with no job file the stack's defaults apply, and a new version is a new job", async () => {
    await put("inbox/plain/t.csv", TABLE);
    const [first] = await endingsOf("plain/t.csv");
    expect(JSON.parse(first).digest).toBe(await localDigest(DEFAULTS));
    await put("inbox/plain/t.csv", TABLE.replace("red", "blue"));
    const both = await endingsOf("plain/t.csv", 2);
    expect(new Set(both.map((text) => JSON.parse(text).job)).size).toBe(2);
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
