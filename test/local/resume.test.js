import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { encode } from "../../shared/core/codec.ts";
import { folderStore } from "../../shared/local/folder-store.ts";
import { runTask } from "../../shared/local/run-task.ts";
import { CLI, evoprep, readText, scratch } from "../support/files.js";
import { plantedRecords, toCsv } from "../support/tables.js";

const TABLE = toCsv(plantedRecords());

function setUp() {
  const folder = scratch({ "in.csv": TABLE });
  const base = {
    target: "outcome",
    preset: "paper",
    runs: 2,
    evaluations: 50,
    workers: 1,
    out: join(folder, "out"),
  };
  const run = (options) => runTask("weight", join(folder, "in.csv"), { ...base, ...options });
  const interrupt = () => {
    const stop = new AbortController();
    const onProgress = ({ searchesDone }) => searchesDone > 0 && stop.abort();
    return expect(run({ signal: stop.signal, onProgress })).rejects.toThrow("aborted");
  };
  return { folder, run, interrupt };
}

test("a killed job goes on from its checkpoint, and ends as an unbroken one", async () => {
  const folder = scratch({ "in.csv": TABLE });
  const words =
    "weight in.csv --target outcome --preset paper --runs 1 --evaluations 2000 --shards 2 --out out".split(
      " ",
    );
  const child = spawn(process.execPath, [CLI, ...words], { cwd: folder, stdio: "ignore" });
  const hasCheckpoint = () =>
    readdirSync(join(folder, "out.partial/checkpoints")).some((name) => /^\d/.test(name));
  await vi.waitFor(() => expect(hasCheckpoint()).toBe(true), { timeout: 60_000, interval: 5 });
  child.kill("SIGKILL");
  await once(child, "exit");
  expect(existsSync(join(folder, "out"))).toBe(false);

  const options = { target: "outcome", preset: "paper", runs: 1, evaluations: 2000 };
  const counts = [];
  const onProgress = ({ evaluations }) => counts.push(evaluations);
  await runTask("weight", join(folder, "in.csv"), { ...options, out: join(folder, "out"), onProgress });
  await runTask("weight", join(folder, "in.csv"), { ...options, out: join(folder, "unbroken") });
  expect(counts[1]).toBeGreaterThan(0);
  for (const name of readdirSync(join(folder, "unbroken"))) {
    expect(readText(folder, "out", name)).toBe(readText(folder, "unbroken", name));
  }
  expect(existsSync(join(folder, "out.partial"))).toBe(false);
});

describe("an interrupted job", () => {
  test("keeps the searches that it had finished", async () => {
    const { run, interrupt } = setUp();
    await interrupt();
    const seen = [];
    await run({
      onStart: ({ resumed }) => seen.push(resumed),
      onProgress: ({ searchesDone }) => seen.push(searchesDone),
    });
    expect(seen.slice(0, 2)).toEqual([true, 1]);
  });

  test("is not resumed with other data or other options", async () => {
    const { folder, run, interrupt } = setUp();
    await interrupt();
    await expect(run({ seed: 1 })).rejects.toThrow("unfinished work on other data or options");
    appendFileSync(join(folder, "in.csv"), `${TABLE.split("\n")[1]}\n`);
    await expect(run()).rejects.toThrow("unfinished work on other data or options");
  });
});

describe("the results folder", () => {
  test("is reused by the same job, and refused to another", async () => {
    const { folder, run } = setUp();
    const result = JSON.parse(JSON.stringify((await run()).result));
    expect(await run({ workers: 2 })).toMatchObject({ reused: true, result });
    await expect(run({ seed: 1 })).rejects.toThrow("never overwritten");
    expect(JSON.parse(readText(folder, "out/result.json"))).toEqual(result);
  });

  test("may be an empty folder, but never the input or its folder", async () => {
    const { folder, run } = setUp();
    for (const out of [".", "in.csv"]) {
      expect((await evoprep(folder, `select in.csv --target outcome --out ${out}`)).stderr).toContain(
        "never overwritten",
      );
    }
    mkdirSync(join(folder, "out"));
    await run();
    expect(readText(folder, "in.csv")).toBe(TABLE);
  });

  test("does not take over a stranger's folder for its work", async () => {
    const { folder, run } = setUp();
    mkdirSync(join(folder, "out.partial"));
    writeFileSync(join(folder, "out.partial/notes.txt"), "mine");
    await expect(run()).rejects.toThrow("out.partial holds");
    expect(readText(folder, "out.partial/notes.txt")).toBe("mine");
  });

  test("goes to one of two runs that want it at once", async () => {
    const { run } = setUp();
    const settled = await Promise.allSettled([run(), run()]);
    expect(settled.map(({ reason }) => reason?.message.slice(0, 11) ?? "done").sort()).toEqual([
      "Another run",
      "done",
    ]);
  });

  test("does not appear when the input changes under the job", async () => {
    const { folder, run } = setUp();
    const onStart = () => writeFileSync(join(folder, "in.csv"), TABLE.replace("red", "blue"));
    await expect(run({ onStart })).rejects.toThrow("changed while its job ran");
    expect(existsSync(join(folder, "out"))).toBe(false);
  });
});

test("work that another release left unfinished is named as that", async () => {
  const folder = scratch({ "in.csv": toCsv(plantedRecords()) });
  const store = folderStore(join(folder, "out.partial"));
  await store.put("job", encode({ release: "0.1.0" }));
  const { stderr } = await evoprep(folder, "select in.csv --target outcome --out out --workers 1");
  expect(stderr).toMatch(/unfinished work of evoprep 0.1.0.*Delete it/);
});
