import { expect, test } from "vitest";
import { jobsAhead, shareOut } from "../../shared/aws/admission.ts";
import { continueBatch } from "../../shared/aws/batches.ts";
import { orderFor } from "../../shared/aws/inbox.ts";
import { fleetSpreading, roundOf } from "../../shared/aws/rounds.ts";
import { draftJob, storeJob } from "../../shared/job/ingest/draft.ts";
import { taskRequest } from "../../shared/job/ingest/request.ts";
import { resolveRequest } from "../../shared/job/ingest/resolve.ts";
import { memoryStore } from "../../shared/job/store.ts";
import { drive } from "../../shared/local/drive.ts";
import { stepsInThisThread } from "../../shared/local/steps.ts";
import { PAYLOAD_LIMIT } from "../support/fleet/gateway.js";
import { plan } from "../support/jobs.js";
import { plantedRecords, tableOf, toCsv } from "../support/tables.js";

async function jobOf(options) {
  const table = await tableOf(toCsv(plantedRecords()));
  const request = taskRequest("select", { target: "outcome", preset: "paper", ...options });
  return storeJob(memoryStore(), draftJob(resolveRequest(table, request).steps, table));
}

const planAt = (job, workers, candidate, population = 10) =>
  plan(
    job,
    fleetSpreading(workers, () => ({ setUp: 0, candidate, population })),
  );

test("100,000 searches fit one round's payload, each in exactly one batch, and cheap ones in few", async () => {
  const job = await jobOf({ folds: 10, runs: 10_000 });
  const expensive = await planAt(job, 1000, 0.06);
  expect(expensive.map(({ unit }) => unit)).toEqual([0, ...expensive.slice(0, -1).map(({ end }) => end)]);
  expect([expensive.length, expensive.at(-1).end]).toEqual([2000, 100_000]);
  const { round, atOnce } = roundOf(expensive, { workers: 1000, costCap: 500, rounds: 0 }, 0);
  expect([round.length, atOnce]).toEqual([2000, 1000]);
  expect(JSON.stringify(round).length).toBeLessThan(PAYLOAD_LIMIT / 2);
  // Rounds of 1,000 s, 100 s, 3.5 s and 0.1 s.
  const lengths = [1e-5, 1e-6, 3.5e-8, 1e-9].map(
    async (candidate) => (await planAt(job, 1000, candidate)).length,
  );
  expect(await Promise.all(lengths)).toEqual([50, 16, 3, 1]);
});

test("shards switch on when a generation is expensive and workers are idle, within the allowance", async () => {
  const job = await jobOf({ runs: 1 });
  const shardsAt = async (...pace) => (await planAt(job, ...pace))[0].shards;
  expect(await shardsAt(1000, 0.001, 150)).toBe(1);
  expect(await shardsAt(1000, 1, 150)).toBe(37);
  expect(await shardsAt(1000, 10, 150)).toBe(150);
  expect(await shardsAt(2, 1, 150)).toBe(1);
  // One function could not finish this generation, so the two searches take turns.
  const work = await planAt(job, 4, 6, 150);
  expect([work[0].shards, roundOf(work, { workers: 4, costCap: 1, rounds: 0 }, 0).atOnce]).toEqual([4, 1]);
});

test.each([
  [0.001, 0],
  [1, 2 * 3 * 2],
])("idle threads share generations of %f s in %i shards", async (generationSeconds, expected) => {
  const job = await jobOf({ runs: 1, evaluations: 40 });
  const { evolve, evaluate } = stepsInThisThread(job);
  let shards = 0;
  const steps = {
    evolve: async (work) => ({
      ...(await evolve({ ...work, shards: Math.min(work.shards, 2) }, 0)),
      generationSeconds,
    }),
    evaluate(place) {
      shards++;
      return evaluate(place);
    },
  };
  await drive(job, steps, { workers: 4 });
  expect(shards).toBe(expected);
});

test("a batch ends before its history is full, but never before it has advanced", () => {
  const handedOut = Array.from({ length: 150 }, (_, shard) => shard);
  const after = (events, generation, spent = 0) =>
    continueBatch(
      { work: { unit: 0, generation: 1 }, allowance: 1, events },
      { unit: 0, generation, handedOut, next: "evaluate" },
      spent,
    );
  expect(after(0, 2).groups.map(({ length }) => length)).toEqual([40, 40, 40, 30]);
  expect([after(0, 2), after(14_500, 2), after(0, 2, 1), after(0, 1, 1)].map(({ next }) => next)).toEqual([
    "evaluate",
    "done",
    "done",
    "evaluate",
  ]);
});

test("jobs share what the account allows, oldest first", () => {
  const limits = { concurrency: 800, jobsAtOnce: 4 };
  expect([1000, 10, 1].map((account) => shareOut(limits, account))).toEqual([
    { jobs: 4, workers: 200 },
    { jobs: 4, workers: 1 },
    { jobs: 1, workers: 1 },
  ]);
  const running = [
    ["c", 2],
    ["b", 2],
    ["d", 1],
  ].map(([executionArn, time]) => ({ executionArn, startDate: new Date(time) }));
  expect(["d", "b", "c", "unlisted"].map((name) => jobsAhead(name, running))).toEqual([0, 1, 2, 3]);
});

test("only a table in this bucket's inbox is a job, and its results stay under the results", () => {
  const orderOf = (key, name = "ours") =>
    orderFor(
      { s3: { bucket: { name }, object: { key, size: 1, eTag: "e" } } },
      { bucket: "ours", prefix: "ml/" },
    );
  const ignored = ["ml/results/a.csv", "inbox/a.csv", "ml/inbox/x/", "ml/inbox/job.json", "ml/inbox/.hidden"];
  expect(
    [...ignored.map((key) => orderOf(key)), orderOf("ml/inbox/a.csv", "theirs")].filter(Boolean),
  ).toEqual([]);
  expect(orderOf("ml/inbox/a+b%2Bc%25%C3%A9.csv").upload.key).toBe("ml/inbox/a b+c%é.csv");
  expect(orderOf("ml/inbox/../../a.csv").results).toMatch(/^ml\/results\/a.csv\/\w{20}\/$/);
  expect(Buffer.byteLength(orderOf(`ml/inbox/${"é".repeat(500)}`).results)).toBeLessThan(900);
});
