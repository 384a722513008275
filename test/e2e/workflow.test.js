// One digest wherever and however a job runs, and every limit kept. These need the npm engine's log and speed.
import { setTimeout } from "node:timers/promises";
import { describe, expect, test, vi } from "vitest";
import { dollarsOf } from "../../shared/aws/usage.ts";
import { randomStream } from "../../shared/core/numeric/random.ts";
import { failure } from "../support/fleet/functions.js";
import { PAYLOAD_LIMIT } from "../support/fleet/gateway.js";
import { GENERATIONS, HURRIED, localDigest, SEARCHES, useFleet } from "../support/fleet/harness.js";
import { allows } from "../support/fleet/policy.js";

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
    fleet.gateway.deliver = (invoke) => {
      late.push(setTimeout(30).then(invoke));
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
    await expect(fleet.run({ target: "outcom" })).rejects.toThrow('Did you mean "outcome"');
    expect(fleet.gateway.callsTo("ingest")).toBe(1);
  });

  test.each(["ingest", "evaluate", "reduce"])(
    "in %s gets bounded retries, a name, and can be resumed",
    async (broken) => {
      let attempts = 0;
      const options = { runs: 1, shards: 2, evaluations: 10 };
      fleet.gateway.deliver = (invoke, { step }) =>
        step === broken && ++attempts ? failure("Runtime.OutOfMemory", "signal: killed") : invoke();
      const ticket = await fleet.client.submit(...fleet.newJob(options));
      await expect(fleet.client.wait(ticket)).rejects.toThrow(/Runtime.OutOfMemory.*more "memory"/);
      expect(attempts).toBeGreaterThanOrEqual(7);
      expect(attempts).toBeLessThanOrEqual(7 * 2 * 2);

      fleet.gateway.reset();
      await fleet.client.resume(ticket);
      await fleet.client.wait(ticket);
      const { digest } = JSON.parse(Buffer.from(await fleet.bucket.get(`results/${ticket}/result.json`)));
      expect(digest).toBe(await localDigest(options));
      expect(await fleet.bucket.list(`results/${ticket}`)).not.toContain("error.txt");
    },
  );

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
});

describe("cost", () => {
  test("the result's bill has what the emulator counted", async () => {
    const job = fleet.newJob({ shards: 2 });
    const ticket = await fleet.client.submit(...job);
    const { used } = (await fleet.client.run(...job)).result;
    const { calls, requests } = fleet.gateway;
    expect(used.invocations).toBe(calls.length);
    expect(used.transitions).toBe((await fleet.countsOf(`${ticket}-1`)).transitions);
    expect(used.reads + used.writes).toBe(requests.filter(({ action }) => action.startsWith("s3:")).length);
    expect(used.dollars).toBeCloseTo(dollarsOf(used, used.memory), 4);
  });

  test("a job stops near its cap with its work saved, and resuming ends as an unbroken run", async () => {
    const [options, costCap] = [{ runs: 1, evaluations: 150 }, 0.0015];
    fleet.gateway.environment = HURRIED;
    const job = fleet.newJob({ ...options, costCap });
    const ticket = await fleet.client.submit(...job);
    await expect(fleet.client.wait(ticket)).rejects.toThrow("cost cap of $0.0015");
    const { used, progress } = await fleet.client.status(ticket);
    expect(used.dollars).toBeLessThan(1.3 * costCap);
    expect(progress.evaluations).toBeGreaterThan(0);
    await fleet.client.resume(ticket, { costCap: 1 });
    const { result } = await fleet.client.run(...job);
    expect(result.digest).toBe(await localDigest(options));
    expect(fleet.gateway.callsTo("evolve")).toBe((2 * 150) / 10);
    expect(result.used.dollars).toBeGreaterThan(used.dollars);
  });
});

describe("concurrency", () => {
  test("a job stays under its share of a new account's limit, shards included", async () => {
    fleet.gateway.accountLimit = 20;
    fleet.gateway.deliver = (invoke) => setTimeout(5).then(invoke);
    expect(await fleet.digestOf({ shards: 7 })).toBe(await localDigest());
    expect(fleet.gateway.mostAtOnce).toBe(4);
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
    expect(await fleet.client.cancel(ticket)).toBe(true);
    held.resolve(failure("InputError", "too late"));
    await expect(fleet.client.wait(ticket)).rejects.toThrow("was cancelled");
    fleet.gateway.deliver = (invoke) => invoke();
    expect((await fleet.client.run(...job)).result.digest).toBe(await localDigest(options));
    expect(fleet.gateway.callsTo("evolve")).toBe(20);
  });
});

describe("the gateway's guards", () => {
  test("refuse a payload over the limit", async () => {
    const reply = await fleet.gateway.invoke("plan", { padding: "x".repeat(PAYLOAD_LIMIT) });
    expect(reply.payload.errorType).toBe("States.DataLimitExceeded");
    expect(fleet.gateway.violations.splice(0)).toHaveLength(1);
  });

  test("refuse a call that a function's policy lacks", async () => {
    const event = { ticket: "0", results: "inbox/", error: { Error: "InputError" } };
    expect((await fleet.gateway.invoke("report", event)).payload.errorType).toBe("AccessDenied");
    expect(fleet.gateway.violations.splice(0)).toEqual([
      "report may not s3:PutObject on arn:aws:s3:::evoprep/inbox/error.txt",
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
      ["ingest", "reduce"],
    ]);
  });
});
