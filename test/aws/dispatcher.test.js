// The real dispatcher on a simulated clock, with model jobs in place of the workflow.
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { DAY } from "../../shared/aws/lifetimes.ts";
import { range } from "../../shared/core/numeric/arrays.ts";
import { Simulation } from "../support/fleet/simulation.js";

beforeEach(() => {
  vi.useFakeTimers({ toFake: ["Date"], now: new Date("2030-01-01T12:00Z") });
  vi.spyOn(console, "log").mockImplementation(() => {});
});
afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
});

test.each([10, 1000])(
  "2,000 uploads at 20 a second all end, within an account's concurrency of %i",
  async (accountLimit) => {
    const faults = { crash: 0.002, lostEvent: 0.02, repeat: 0.05, failedJob: 0.05 };
    const fleet = new Simulation({
      accountLimit,
      faults,
      limits: { jobsAtOnce: accountLimit === 10 ? 4 : 50, dailyCap: 1000 },
    });
    for (const at of range(2000)) fleet.after(at / 20, () => fleet.submit(at));
    await fleet.runFor(DAY);
    const endings = await Promise.all(Array.from(range(2000), (at) => fleet.endingOf(at)));
    expect(new Set(endings)).toEqual(new Set(["succeeded: result.json", "failed: error.txt"]));
    expect([fleet.started.length, fleet.throttled, fleet.crashes > 10]).toEqual([2000, 0, true]);
    expect(fleet.mostAtOnce).toBeLessThanOrEqual(fleet.functions);
    expect(fleet.mostAtOnce).toBeGreaterThan(0.9 * fleet.functions);
  },
);

test("no day passes the daily cap, and jobs wait for the next until they have waited three", async () => {
  const fleet = new Simulation({ dollarsAJob: 4, limits: { costCap: 10, dailyCap: 30 } });
  for (const at of range(40)) fleet.after(at, () => fleet.submit(at));
  await fleet.runFor(5 * DAY);
  const startedOn = (day) => fleet.started.filter(({ at }) => new Date(at).getUTCDate() === day).length;
  // After six jobs, $6 is left, which does not cover a seventh's cap.
  expect([1, 2, 3, 4, 5].map(startedOn)).toEqual([6, 6, 6, 6, 0]);
  expect((await fleet.recordOf(39)).error).toMatch(
    /waited 3 days for its turn, or for the fleet's "dailyCap".*evoprep resume \w+ --fleet Trials$/,
  );
  expect(await fleet.endingOf(39)).toBe("failed: error.txt");
});

test("a resumed job builds on its working files, unless they could expire under it", async () => {
  const fleet = new Simulation({ faults: { failedJob: 1 } });
  for (const [at, days] of [0, 13, 15, 16].entries())
    fleet.after((days * DAY) / 1000, () => fleet.submit(0, at + 1));
  await fleet.runFor(17 * DAY);
  const folders = fleet.started.map(({ folder }) => folder);
  expect(folders.map((folder) => folders.indexOf(folder))).toEqual([0, 0, 2, 2]);
});

test("a queued job can be cancelled, and an order for another folder is ignored", async () => {
  vi.spyOn(console, "error").mockImplementation(() => {});
  const fleet = new Simulation({ limits: { jobsAtOnce: 1 } });
  fleet.send({ submit: { order: { ticket: "ab", results: "inbox/ab/" }, runs: 1 } });
  for (const at of range(3)) fleet.after(at / 10, () => fleet.submit(at));
  fleet.after(1, () => fleet.send({ cancel: "1" }));
  await fleet.runFor(DAY);
  expect(fleet.started.map(({ ticket }) => ticket)).toEqual(["0", "2"]);
  expect(await fleet.endingOf(1)).toBe("cancelled: error.txt");
});

test("old function versions stay while a run that began before the deployment goes on", async () => {
  const fleet = new Simulation({ secondsARound: 4 * 3600 });
  fleet.submit(0);
  fleet.after(600, () => fleet.account.versions.push("new"));
  await fleet.runFor(2 * DAY);
  expect(fleet.prunedAt).toHaveLength(1);
  expect(fleet.prunedAt[0]).toBeGreaterThanOrEqual(fleet.started[0].endedAt);
});

test("a late copy of a job's first submission does not hide the request to resume it", async () => {
  const fleet = new Simulation({ faults: { failedJob: 1 } });
  fleet.submit(0);
  fleet.after(3600, () => [1, 2].map((runs) => fleet.submit(0, runs)));
  await fleet.runFor(DAY);
  expect(fleet.started).toHaveLength(2);
});
