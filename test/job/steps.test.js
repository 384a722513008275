import { describe, expect, test } from "vitest";
import { encode } from "../../shared/core/codec.ts";
import { evolve } from "../../shared/job/evolve.ts";
import { draftJob, storeJob } from "../../shared/job/ingest/draft.ts";
import { taskRequest } from "../../shared/job/ingest/request.ts";
import { resolveRequest } from "../../shared/job/ingest/resolve.ts";
import { OpenJob } from "../../shared/job/open-job.ts";
import { reduce } from "../../shared/job/reduce.ts";
import { load, memoryStore, save } from "../../shared/job/store.ts";
import { drive } from "../../shared/local/drive.ts";
import { stepsInThisThread } from "../../shared/local/steps.ts";
import { plan } from "../support/jobs.js";
import { plantedRecords, tableOf, toCsv } from "../support/tables.js";

async function newJob(task, { classes = 2, store = memoryStore(), ...options } = {}) {
  const table = await tableOf(toCsv(plantedRecords({ classes })));
  return jobOn(
    table,
    task,
    { target: "outcome", model: "cart", runs: 2, evaluations: 60, ...options },
    store,
  );
}

function jobOn(table, task, options, store = memoryStore()) {
  return storeJob(
    store,
    draftJob(resolveRequest(table, taskRequest(task, { preset: "paper", ...options })).steps, table),
  );
}

async function digestOf(job, driving) {
  await drive(job, stepsInThisThread(job), { workers: 1, ...driving });
  return (await reduce(job, 0)).digest;
}

const cases = ["select", "sample", "weight"].flatMap((task) => [
  { task, model: "cart", classes: 2 },
  { task, model: "cart", classes: 0 },
  { task, model: "gnb", classes: 3, metric: "log-loss" },
  { task, model: "linear", classes: 0 },
]);

describe.each(cases)("$task with $model on $classes classes", ({ task, ...options }) => {
  test("ends alike when every generation is planned afresh by a cold worker", async () => {
    const { store } = await newJob(task, options);
    for (;;) {
      const cold = await OpenJob.from(store);
      const [work] = await plan(cold, { workers: 1 });
      if (!work) break;
      await evolve(cold, work, 0);
    }
    expect((await reduce(await OpenJob.from(store), 0)).digest).toBe(
      await digestOf(await newJob(task, options)),
    );
  });
});

test("a key gets the same bytes however the work was sliced or sharded", async () => {
  const written = new Map();
  let repeats = 0;
  for (const driving of [{ sliceSeconds: 0 }, { shards: 3 }, { shards: 7 }]) {
    const files = memoryStore();
    const put = (key, bytes) => {
      if (written.has(key) && key.startsWith("checkpoints")) repeats++;
      expect(bytes).toEqual(written.get(key) ?? bytes);
      written.set(key, bytes);
      return files.put(key, bytes);
    };
    await digestOf(await newJob("weight", { store: { ...files, put } }), driving);
    expect([await files.list("checkpoints"), await files.list("shards")]).toEqual([[], []]);
  }
  expect(repeats).toBe(2 * 4 * 5);
});

test("the reducer refuses a job with an outcome missing", async () => {
  const job = await newJob("select");
  await digestOf(job);
  await job.store.remove("outcomes/2");
  await expect(reduce(job, 0)).rejects.toThrow("outcomes/2 is missing");
});

test("a job whose every candidate fails is a failure", async () => {
  const table = await tableOf("x,y\n1,0.5\n2,0.5\n3,0.5\n4,1.5\n");
  const job = await jobOn(table, "select", { target: "y", metric: "r2", runs: 1, evaluations: 10 });
  await expect(digestOf(job)).rejects.toThrow("Every candidate failed");
});

test("another release's job is refused", async () => {
  const { store, job } = await newJob("select");
  expect(() => new OpenJob(store, { ...job, release: "0.0.1" })).toThrow("started by evoprep 0.0.1");
});

test("progress only rises, and ends at the whole budget", async () => {
  const seen = [];
  await digestOf(await newJob("select"), {
    sliceSeconds: 0,
    workers: 2,
    onProgress: (status) => seen.push(status),
  });
  expect(seen.map(({ evaluations }) => evaluations)).toEqual(
    Array.from({ length: 25 }, (_, step) => 10 * step),
  );
  expect(seen.at(-1)).toMatchObject({ totalEvaluations: 240, searchesDone: 4, searches: 4 });
});

test("a working file with some numbers zeroed is refused, and one of the first format still opens", async () => {
  const store = memoryStore();
  const value = { losses: new Float64Array(100).fill(0.3) };
  await save(store, "whole", value);
  const bytes = await store.get("whole");
  await store.put("middle", bytes.slice().fill(0, 400, 500));
  await store.put("end", bytes.slice().fill(0, 400));
  await store.put("first format", encode(value));
  for (const key of ["middle", "end"]) await expect(load(store, key)).rejects.toThrow(`${key} is damaged`);
  for (const key of ["whole", "first format"]) expect(await load(store, key)).toEqual(value);
});
