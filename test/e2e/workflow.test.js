// One digest wherever and however a job runs, and every limit kept. These need the npm engine's log and speed.

import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { S3Client } from "@aws-sdk/client-s3";
import { describe, expect, test, vi } from "vitest";
import { LEDGER_KEY, readLedger } from "../../shared/aws/dispatch/ledger.ts";
import { writeDocument } from "../../shared/aws/documents.ts";
import { s3Store } from "../../shared/aws/s3-store.ts";
import { dollarsOf } from "../../shared/aws/usage.ts";
import { randomStream } from "../../shared/core/numeric/random.ts";
import { STEPS } from "../../state-machines/workflow.ts";
import { evoprep, scratch } from "../support/files.js";
import { failure } from "../support/fleet/functions.js";
import { PAYLOAD_LIMIT } from "../support/fleet/gateway.js";
import { GENERATIONS, HURRIED, localDigest, SEARCHES, useFleet } from "../support/fleet/harness.js";
import { allows } from "../support/fleet/policy.js";
import { RateLimits } from "../support/fleet/quotas.js";

const fleet = useFleet();

describe.each(["select", "sample", "weight"])("%s", (task) => {
  test("has one digest on 1, 2 and 4 workers and the fleet, and another for another seed", async () => {
    const digest = await localDigest({ task });
    expect(await localDigest({ task, workers: 2 })).toBe(digest);
    expect(await localDigest({ task, workers: 4, shards: 3 })).toBe(digest);
    expect(await fleet.digestOf({ task })).toBe(digest);
    expect(fleet.gateway.callsTo("evaluate")).toBe(0);
    expect(await localDigest({ task, seed: 1 })).not.toBe(digest);
  });

  test("has that digest with 7 shards that finish in a shuffled order", async () => {
    const random = randomStream("delays", task);
    fleet.gateway.deliver = (invoke) => setTimeout(40 * random()).then(invoke);
    expect(await fleet.digestOf({ task, shards: 7 })).toBe(await localDigest({ task }));
    expect(fleet.gateway.callsTo("evaluate")).toBe(SEARCHES * GENERATIONS * 7);
  });

  test("has that digest with 3 shards when every invocation is delivered twice, the second time late", async () => {
    const late = [];
    fleet.gateway.deliver = (invoke, { run }) => {
      if (run) late.push(setTimeout(30).then(invoke));
      return invoke();
    };
    const digest = await fleet.digestOf({ task, shards: 3 });
    expect((await Promise.all(late)).filter(({ failed }) => failed)).toEqual([]);
    expect(digest).toBe(await localDigest({ task }));
    expect(fleet.gateway.callsTo("evaluate")).toBe(2 * SEARCHES * GENERATIONS * 3);
  });

  test("has that digest when resumed from a checkpoint after every generation", async () => {
    fleet.gateway.environment = HURRIED;
    expect(await fleet.digestOf({ task })).toBe(await localDigest({ task }));
    expect(fleet.gateway.callsTo("evolve")).toBe(SEARCHES * GENERATIONS);
  });
});

describe("a permanent fault", () => {
  test("in the input fails the job with its cause, and is not tried again", async () => {
    const [job, submitting] = fleet.newJob({ timeLimit: 800 });
    await expect(fleet.client.run(job, submitting)).rejects.toThrow("--time-limit can be 600 at most");
    expect(fleet.gateway.callsTo("ingest")).toBe(1);
  });

  const FULL = [failure("Runtime.OutOfMemory", "signal: killed"), /Runtime.OutOfMemory.*more "memory"/];
  const DOWN = [failure("Lambda.ServiceException", "Down"), /ServiceException \(Down\)/];

  test.each([
    ["ingest", 1, ...FULL],
    ["evaluate", 2 * 2, ...FULL],
    ["evaluate", 5 * 2 * 2, ...DOWN],
    ["plan", 1, failure("TypeError", "A bug"), /TypeError \(A bug\)/],
    ["reduce", 5, ...DOWN],
  ])("in %s ends after %i calls, is named, and can be resumed", async (broken, calls, reply, message) => {
    let attempts = 0;
    const options = { runs: 1, shards: 2, evaluations: 10 };
    fleet.gateway.deliver = (invoke, { step }) => (step === broken && ++attempts ? reply : invoke());
    const ticket = await fleet.client.submit(...fleet.newJob(options));
    await expect(fleet.client.wait(ticket)).rejects.toThrow(message);
    // The two searches may share a batch, which ends at the first failure.
    expect(broken === "evaluate" ? [calls / 2, calls] : [calls]).toContain(attempts);
    expect(String(Buffer.from(await fleet.bucket.get(`results/${ticket}/error.txt`)))).toMatch(message);

    fleet.gateway.reset();
    await fleet.client.resume(ticket);
    await fleet.client.wait(ticket);
    const { digest } = JSON.parse(Buffer.from(await fleet.bucket.get(`results/${ticket}/result.json`)));
    expect(digest).toBe(await localDigest(options));
    expect(await fleet.bucket.list(`results/${ticket}`)).not.toContain("error.txt");
  });

  test("in one cell's functions costs a sweep that cell alone", async () => {
    fleet.gateway.environment = HURRIED;
    fleet.gateway.deliver = (invoke, { step, event }) =>
      step === "evolve" && event.work.unit === SEARCHES
        ? failure("Sandbox.Timedout", "Task timed out")
        : invoke();
    const { result } = await fleet.run({ evaluations: 10, sweep: { seed: [1, 2, 3] } });
    expect(result.ranking.filter(({ error }) => error)).toMatchObject([
      { cell: 2, error: expect.stringContaining("Sandbox.Timedout") },
    ]);
    expect(result.ranking.filter(({ rank }) => rank)).toHaveLength(2);
  });

  test("in most cells stops a sweep, and each call that timed out is charged in full", async () => {
    let timeouts = 0;
    fleet.gateway.deliver = (invoke, { step }) =>
      step === "evolve" && ++timeouts ? failure("Sandbox.Timedout", "Task timed out") : invoke();
    const ticket = await fleet.client.submit(
      ...fleet.newJob({ runs: 1, sweep: { seed: { from: 1, to: 200 } } }),
    );
    await expect(fleet.client.wait(ticket)).rejects.toThrow(/The sweep was stopped.*Sandbox.Timedout/);
    expect(timeouts).toBeLessThan(50);
    expect((await fleet.client.status(ticket)).used.seconds).toBeGreaterThan(900 * timeouts);
  });
});

describe("cost", () => {
  test.each([
    ["no fault", []],
    ["faults that pass", ["Lambda.ServiceException", "Lambda.TooManyRequestsException"]],
  ])("the result's bill has what the emulator counted, with %s", async (_, faults) => {
    const due = Object.fromEntries(
      ["ingest", "plan", "evolve", "evaluate", "reduce"].map((step) => [step, [...faults]]),
    );
    fleet.gateway.deliver = (invoke, { step }) =>
      due[step]?.length ? failure(due[step].shift(), "") : invoke();
    const job = fleet.newJob({ shards: 2 });
    const ticket = await fleet.client.submit(...job);
    const { used } = (await fleet.client.run(...job)).result;
    const calls = fleet.gateway.calls.filter(({ run }) => run);
    const counted = await fleet.countsOf(ticket);
    expect(used.invocations).toBe(calls.length + (faults.length > 0 ? Object.keys(due).length : 0));
    expect(used.transitions).toBe(counted.transitions);
    expect(used.reads + used.writes).toBe(calls.flatMap(({ requests }) => requests).length);
    expect(used.dollars).toBeCloseTo(dollarsOf(used, used.memory), 4);
  });

  test("a call that is stuck is ended when its allowance is spent, long before Lambda's timeout", async () => {
    fleet.gateway.deliver = (invoke, { step }) => invoke({ fault: step === "evolve" ? {} : undefined });
    await expect(fleet.run({ runs: 1, costCap: 0.0012 })).rejects.toThrow("cost cap");
    const replies = fleet.gateway.calls
      .filter(({ step }) => step === "evolve")
      .map(({ reply }) => reply.payload.errorMessage);
    expect(replies).toEqual(["Runtime exited with error: signal: terminated"]);
  });

  test("a job stops near its cap with its work saved, and resuming ends as an unbroken run", async () => {
    const [options, costCap] = [{ runs: 1, evaluations: 150 }, 0.002];
    fleet.gateway.environment = HURRIED;
    const job = fleet.newJob({ ...options, costCap });
    const ticket = await fleet.client.submit(...job);
    await expect(fleet.client.wait(ticket)).rejects.toThrow("cost cap of $0.002");
    const { used, progress } = await fleet.client.status(ticket);
    expect(used.dollars).toBeLessThan(costCap);
    expect(progress.evaluations).toBeGreaterThan(0);
    await fleet.client.resume(ticket, { costCap: 1 });
    const { result } = await fleet.client.run(...job);
    expect(result.digest).toBe(await localDigest(options));
    expect(fleet.gateway.callsTo("evolve")).toBe((2 * 150) / 10);
    expect(result.used.dollars).toBeGreaterThan(used.dollars);
  });
});

describe("concurrency", () => {
  test("a lone job gets all that a new account can spare, shards included", async () => {
    await fleet.limitAccount(10);
    const allStarted = Promise.withResolvers();
    let started = 0;
    fleet.gateway.deliver = (invoke, { step }) => {
      if (step === "evaluate" && ++started === 6) allStarted.resolve();
      return step === "evaluate" ? allStarted.promise.then(invoke) : invoke();
    };
    expect(await fleet.digestOf({ shards: 7 })).toBe(await localDigest());
    expect(fleet.gateway.callsTo("evaluate")).toBe(SEARCHES * GENERATIONS * 6);
    expect(fleet.gateway.throttled).toEqual([]);
  });

  test("a running job gives up half of the fleet to a newcomer, and status shows each share", async () => {
    const options = { runs: 1, evaluations: 100 };
    const [queued, started] = [Promise.withResolvers(), Promise.withResolvers()];
    const until = (ticket, expected) =>
      vi.waitFor(async () => expect(await fleet.client.status(ticket)).toMatchObject(expected), {
        timeout: 60_000,
      });
    fleet.gateway.environment = HURRIED;
    fleet.gateway.deliver = async (invoke, { event }) => {
      await { 2: queued, 5: started }[event.work?.generation]?.promise;
      return invoke();
    };
    const first = await fleet.client.submit(...fleet.newJob(options));
    await until(first, { share: { functions: 800, of: 800 }, progress: { evaluations: 20 } });
    const second = await fleet.client.submit(...fleet.newJob(options));
    await until(second, { state: "queued", queue: { ahead: 0, isCapped: false } });
    queued.resolve();
    for (const ticket of [second, first]) await until(ticket, { share: { functions: 400 } });
    started.resolve();
    for (const ticket of [first, second]) {
      await fleet.client.wait(ticket);
      const { result } = await fleet.client.download(ticket, join(scratch(), "out"));
      expect(result.digest).toBe(await localDigest(options));
    }
  });

  test("a job whose end is never announced is settled at the next review", async () => {
    const lost = Promise.withResolvers();
    fleet.gateway.isLost = () => !lost.resolve();
    const ticket = await fleet.client.submit(...fleet.newJob());
    await lost.promise;
    expect((await fleet.client.status(ticket)).state).toBe("running");
    fleet.gateway.review();
    await fleet.client.wait(ticket);
  });

  test("a cancelled job stops, and goes on from its checkpoints", async () => {
    const options = { runs: 1, evaluations: 100 };
    const held = Promise.withResolvers();
    fleet.gateway.environment = HURRIED;
    fleet.gateway.deliver = (invoke, { event }) => (event.work?.generation === 5 ? held.promise : invoke());
    const job = fleet.newJob(options);
    const ticket = await fleet.client.submit(...job);
    await vi.waitFor(async () => expect((await fleet.client.status(ticket)).progress?.evaluations).toBe(50), {
      timeout: 60_000,
    });
    const { stdout } = await evoprep(scratch(), `cancel ${ticket} --fleet Evoprep`);
    expect(stdout).toBe(`Cancelled. To go on: evoprep resume ${ticket} --fleet Evoprep\n`);
    held.resolve(failure("InputError", "too late"));
    await expect(fleet.client.wait(ticket)).rejects.toThrow("was cancelled");
    fleet.gateway.deliver = (invoke) => invoke();
    expect((await fleet.client.run(...job)).result.digest).toBe(await localDigest(options));
    expect(fleet.gateway.callsTo("evolve")).toBe(20);
  });
});

describe("time", () => {
  test("a finished job is found and not paid for again, when its working files and its record are gone", async () => {
    const job = fleet.newJob();
    const ticket = await fleet.client.submit(...job);
    await fleet.client.wait(ticket);
    await fleet.bucket.remove(`tickets/${ticket}.json`);
    const work = s3Store(fleet.s3, fleet.settings.workBucket, "");
    for (const name of await work.list("inputs")) await work.remove(`inputs/${name}`);
    expect((await fleet.client.status(ticket)).state).toBe("succeeded");
    expect((await fleet.client.run(...job)).result.digest).toBe(await localDigest());
    expect([fleet.gateway.callsTo("ingest"), await work.list("inputs")]).toEqual([1, []]);
  });

  test("an hour after a deployment, the function versions before it are deleted", async () => {
    const work = s3Store(fleet.s3, fleet.settings.workBucket, "");
    await fleet.limitAccount(500);
    const ledger = await readLedger(work);
    await writeDocument(work, LEDGER_KEY, { ...ledger, deployment: { ...ledger.deployment, since: 0 } });
    await fleet.limitAccount(1000);
    const deleted = fleet.gateway.requests.filter(({ action }) => action === "lambda:DeleteFunction");
    expect(deleted.map(({ resource }) => resource.split(":").at(-1))).toEqual(STEPS.map(() => "1"));
  });
});

describe("the gateway's guards", () => {
  test("fail a call that passes its memory, and throttle past the account's concurrency and rates", async () => {
    const { gateway } = fleet;
    gateway.deliver = (invoke) => invoke({ fault: { seconds: 0, megabytes: 512 } });
    gateway.accountLimit = 1;
    const replies = await Promise.all([1, 2].map(() => gateway.invoke("start", { Records: [] })));
    expect(replies.map(({ payload }) => payload.errorType)).toEqual([
      "Runtime.OutOfMemory",
      "Lambda.TooManyRequestsException",
    ]);
    gateway.reset();
    const rates = new RateLimits();
    const allowedAt = (now) =>
      Array.from({ length: 300 }).filter(() => rates.allows("states:DescribeExecution", now)).length;
    expect([0, 1000].map(allowedAt)).toEqual([250, 10]);
  });

  test("refuse a payload over the limit", async () => {
    const reply = await fleet.gateway.invoke("plan", { padding: "x".repeat(PAYLOAD_LIMIT) });
    expect(reply.payload.errorType).toBe("States.DataLimitExceeded");
    expect(fleet.gateway.violations.splice(0)).toHaveLength(1);
  });

  test("refuse a call that a policy lacks", async () => {
    const asUser = s3Store(new S3Client(), fleet.settings.bucket, "");
    await expect(asUser.put("results/a", Buffer.from("a"))).rejects.toThrow("AccessDenied");
    expect(fleet.gateway.violations.splice(0)).toEqual([
      "user may not s3:PutObject on arn:aws:s3:::evoprep/results/a",
    ]);
  });

  test("find no function that can write to the inbox, or a worker that can read it", () => {
    const able = (action) =>
      fleet.gateway.stack.functions
        .filter(({ statements }) =>
          allows(statements, { action, resource: "arn:aws:s3:::evoprep/inbox/a.csv" }),
        )
        .map(({ step }) => step);
    expect([able("s3:PutObject"), able("s3:DeleteObject"), able("s3:GetObject")]).toEqual([
      [],
      [],
      ["ingest", "reduce", "score"],
    ]);
  });
});
