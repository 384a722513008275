import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { CreateBucketCommand, S3Client } from "@aws-sdk/client-s3";
import { StateMachine } from "aws-local-stepfunctions";
import { buildApp } from "fauxqs";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { s3Store } from "../../shared/aws/s3-store.ts";
import { randomStream } from "../../shared/core/numeric/random.ts";
import { runTask } from "../../shared/local/run-task.ts";
import { readText, scratch } from "../support/files.js";
import { startGateway } from "../support/gateway.js";
import { BUCKET, synthesise } from "../support/synthesise.js";
import { plantedRecords, toCsv } from "../support/tables.js";

// The engine needs this, and Node 20 lacks it.
Promise.withResolvers ??= () => {
  const ends = {};
  return Object.assign(ends, {
    promise: new Promise((resolve, reject) => Object.assign(ends, { resolve, reject })),
  });
};

const TABLE = toCsv(plantedRecords({ classes: 3 }));
const GENERATIONS = 4;
const OPTIONS = {
  target: "outcome",
  preset: "paper",
  model: "cart",
  folds: 2,
  runs: 2,
  population: 10,
  evaluations: 10 * GENERATIONS - 3,
};

let bucket, definition, gateway, hurriedGateway, s3Server, assembly;

beforeAll(async () => {
  assembly = mkdtempSync(join(tmpdir(), "evoprep-synth-"));
  const stack = synthesise(assembly);
  definition = stack.definition;
  s3Server = buildApp({ logger: false });
  const endpoint = await s3Server.listen({ host: "127.0.0.1", port: 0 });
  const client = new S3Client({ endpoint });
  await client.send(new CreateBucketCommand({ Bucket: BUCKET }));
  bucket = s3Store(client, BUCKET, "");
  await bucket.put("tables/planted.csv", Buffer.from(TABLE));
  gateway = await startGateway(stack.functions, { AWS_ENDPOINT_URL: endpoint });
  hurriedGateway = await startGateway(stack.functions, {
    AWS_ENDPOINT_URL: endpoint,
    EVOPREP_SLICE_SECONDS: "0",
  });
});

afterAll(async () => {
  gateway?.stop();
  hurriedGateway?.stop();
  await s3Server?.close();
  rmSync(assembly, { recursive: true, force: true });
});

/** Runs the synthesised state machine from a clean slate, or it would resume the job of an earlier test. */
async function runWorkflow(request, { through = gateway, deliver = (invoke) => invoke() } = {}) {
  for (const folder of ["work", "results"]) {
    for (const name of await bucket.list(folder)) await bucket.remove(`${folder}/${name}`);
  }
  Object.assign(through, { deliver, calls: [] });
  process.env.AWS_ENDPOINT_URL = through.url;
  return new StateMachine(definition).run({ data: "tables/planted.csv", ...OPTIONS, ...request }).result;
}

function runLocally(task, options) {
  const folder = scratch({ "planted.csv": TABLE });
  return runTask(task, join(folder, "planted.csv"), { ...OPTIONS, out: join(folder, "out"), ...options });
}

const callsTo = (step, { calls } = gateway) => calls.filter(({ name }) => name.includes(step)).length;

describe.each(["select", "sample", "weight"])("%s", (task) => {
  const localDigest = async (options) => (await runLocally(task, { workers: 1, ...options })).result.digest;

  test("writes the same files through the workflow as on this machine", async () => {
    const { folder } = await runLocally(task, { workers: 1 });
    const { results } = await runWorkflow({ task });
    expect((await bucket.list(results.slice(0, -1))).sort()).toEqual(readdirSync(folder).sort());
    for (const name of readdirSync(folder)) {
      expect(Buffer.from(await bucket.get(results + name)).toString()).toBe(readText(folder, name));
    }
    expect([callsTo("evolve"), callsTo("evaluate"), callsTo("reduce")]).toEqual([4, 0, 1]);
  });

  test("has one digest on one and two workers, and another for another seed", async () => {
    const digest = await localDigest();
    expect(await localDigest({ workers: 2 })).toBe(digest);
    expect(await localDigest({ workers: 2, shards: 3 })).toBe(digest);
    expect(await localDigest({ seed: 1 })).not.toBe(digest);
  });

  test.each([3, 7])("has that digest with %i shards", async (shards) => {
    expect((await runWorkflow({ task, shards })).digest).toBe(await localDigest());
    expect(callsTo("evaluate")).toBe(4 * GENERATIONS * shards);
  });

  test("has that digest when invocations finish in a shuffled order", async () => {
    const random = randomStream("delays", task);
    const deliver = async (invoke) => {
      await setTimeout(40 * random());
      return invoke();
    };
    expect((await runWorkflow({ task, shards: 3 }, { deliver })).digest).toBe(await localDigest());
  });

  test("has that digest when every invocation is delivered twice, the second time late", async () => {
    const late = [];
    const deliver = async (invoke) => {
      late.push(setTimeout(30).then(invoke));
      return invoke();
    };
    const { digest } = await runWorkflow({ task, shards: 3 }, { deliver });
    expect((await Promise.all(late)).filter(({ failed }) => failed)).toEqual([]);
    expect(digest).toBe(await localDigest());
    expect(callsTo("evaluate")).toBe(2 * 4 * GENERATIONS * 3);
  });

  test("has that digest when resumed from a checkpoint after every generation", async () => {
    expect((await runWorkflow({ task }, { through: hurriedGateway })).digest).toBe(await localDigest());
    expect(callsTo("evolve", hurriedGateway)).toBe(4 * GENERATIONS);
  });
});

test("bad input fails the execution with its cause, and is not tried again", async () => {
  const failure = await runWorkflow({ task: "select", target: "outcom" }).catch((error) => error);
  expect(JSON.stringify(failure.cause.cause)).toContain("Did you mean");
  expect(gateway.calls).toHaveLength(1);
});
