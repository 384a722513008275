// Drives the dispatcher through days in moments. Jobs are models: they take rounds, and use all of their share.
import { vi } from "vitest";
import { Dispatcher } from "../../../shared/aws/dispatch/dispatcher.ts";
import { functionsFor, leaseOf, readLedger } from "../../../shared/aws/dispatch/ledger.ts";
import { DEFAULT_LIMITS } from "../../../shared/aws/settings.ts";
import { writeSpending } from "../../../shared/aws/spending.ts";
import { Tickets } from "../../../shared/aws/tickets.ts";
import { dollarsASecond, totalUsed } from "../../../shared/aws/usage.ts";
import { sum } from "../../../shared/core/numeric/arrays.ts";
import { randomStream } from "../../../shared/core/numeric/random.ts";
import { memoryStore } from "../../../shared/job/store.ts";
import { RateLimits } from "./quotas.js";

const SECONDS = { dispatch: 0.3, event: 0.5, redelivery: 90, review: 300 };

export class Simulation {
  started = [];
  prunedAt = [];
  mostAtOnce = 0;
  throttled = 0;
  crashes = 0;
  #agenda = [];
  #mailbox = [];
  #isDispatching = false;
  #executions = new Map();
  #using = new Map();
  #random = randomStream("simulation");
  #rates = new RateLimits();
  #queue = memoryStore();
  #work = memoryStore();
  #data = memoryStore();

  /** `faults` are chances: of each of the dispatcher's requests, each event, each message and each job. */
  constructor({ accountLimit = 1000, limits, faults = {}, dollarsAJob = 0.01, secondsARound = 10 }) {
    this.settings = {
      ...DEFAULT_LIMITS,
      dailyCap: 100,
      retention: 14,
      prefix: "",
      stack: "Trials",
      ...limits,
    };
    Object.assign(this, {
      faults,
      dollarsAJob,
      secondsARound,
      functions: functionsFor(this.settings, accountLimit),
    });
    const limited = (action, act) => async (given) => {
      if (!this.#rates.allows(action, Date.now())) throw new Error(`Throttled ${++this.throttled} times`);
      return act(given);
    };
    this.account = this.#unreliable({
      concurrency: limited("lambda:GetAccountSettings", () => accountLimit),
      start: limited("states:StartExecution", (started) => this.#start(started)),
      describe: limited("states:DescribeExecution", (run) => this.#executions.get(run)),
      deleteOlderVersions: async () => this.prunedAt.push(Date.now()) > 0,
    });
    this.account.versions = [];
    // The queue is kept apart, so that listing it is quick.
    const storeFor = (key) => (key.startsWith("dispatch/queue") ? this.#queue : this.#work);
    const work = this.#unreliable({
      ...Object.fromEntries(
        ["get", "put", "remove"].map((name) => [name, (key, bytes) => storeFor(key)[name](key, bytes)]),
      ),
      first: async (folder, most) => (await this.#queue.list(folder)).sort().slice(0, most),
    });
    this.dispatcher = new Dispatcher(this.settings, {
      work,
      data: this.#unreliable(this.#data),
      account: this.account,
    });
    const review = () => {
      this.send({ "detail-type": "Scheduled Event" });
      this.after(SECONDS.review, review);
    };
    review();
  }

  after(seconds, act) {
    const at = Date.now() + Math.round(1000 * seconds);
    this.#agenda.splice(this.#agenda.findLastIndex((other) => other.at <= at) + 1, 0, { at, act });
  }

  async runFor(milliseconds) {
    for (const until = Date.now() + milliseconds; this.#agenda[0].at <= until;) {
      const { at, act } = this.#agenda.shift();
      vi.setSystemTime(at);
      await act();
    }
  }

  submit(number, runs = 1) {
    this.send({ submit: { order: { ticket: String(number), results: `results/${number}/` }, runs } });
  }

  send(message) {
    this.#mailbox.push({ message, sentAt: Date.now() });
    if (this.#strikes("repeat")) this.after(60 * this.#random(), () => this.send(message));
    if (!this.#isDispatching) this.after(SECONDS.dispatch, () => this.#dispatch());
    this.#isDispatching = true;
  }

  recordOf(number) {
    return new Tickets(this.#data, "").read(String(number));
  }

  async endingOf(number) {
    return `${(await this.recordOf(number)).state}: ${await this.#data.list(`results/${number}`)}`;
  }

  #strikes(fault) {
    return this.#random() < (this.faults[fault] ?? 0);
  }

  /** Each request may kill its caller, before or after it takes effect. */
  #unreliable(service) {
    const survive = () => {
      if (this.#strikes("crash")) throw new Error(`Crash ${++this.crashes}`);
    };
    const guarded =
      (request) =>
      async (...given) => {
        survive();
        const answer = await request(...given);
        survive();
        return answer;
      };
    return Object.fromEntries(Object.entries(service).map(([name, request]) => [name, guarded(request)]));
  }

  async #dispatch() {
    const batch = this.#mailbox.slice(0, 10);
    const error = await this.dispatcher.receive(batch).catch((thrown) => thrown);
    if (error && !/^(Crash|Throttled)/.test(error.message)) throw error;
    // What a dead call had under way ends before the next begins.
    if (error) await new Promise(setImmediate);
    else this.#mailbox.splice(0, batch.length);
    this.#isDispatching = this.#mailbox.length > 0;
    if (this.#isDispatching)
      this.after(error ? SECONDS.redelivery : SECONDS.dispatch, () => this.#dispatch());
  }

  #start(input) {
    if (this.#executions.has(input.run)) return;
    this.#executions.set(input.run, { name: input.run, status: "RUNNING" });
    this.started.push({ ...input, at: Date.now() });
    const job = this.started.at(-1);
    this.after(0, () => this.#round(job, 1 + Math.floor(3 * this.#random())));
  }

  async #round(job, roundsLeft) {
    const { run } = job;
    if (roundsLeft === 0) return this.#end(job);
    const { share, held, revision } = leaseOf(await readLedger(this.#work), run);
    if (share < held) this.send({ narrowed: { run, revision } });
    this.mostAtOnce = Math.max(this.mostAtOnce, sum([...this.#using.set(run, share).values()]));
    this.after(this.secondsARound * (0.5 + this.#random()), () => this.#round(job, roundsLeft - 1));
  }

  async #end(job) {
    const { run, results } = job;
    job.endedAt = Date.now();
    this.#using.delete(run);
    const seconds = this.dollarsAJob / dollarsASecond(this.settings.memory);
    await writeSpending(this.#work, run, { used: totalUsed([{ seconds }]) });
    const detail = { name: run, status: this.#strikes("failedJob") ? "FAILED" : "SUCCEEDED" };
    if (detail.status === "SUCCEEDED") await this.#data.put(`${results}result.json`, new Uint8Array());
    this.#executions.set(run, detail);
    if (!this.#strikes("lostEvent"))
      this.after(SECONDS.event, () =>
        this.send({ "detail-type": "Step Functions Execution Status Change", detail }),
      );
  }
}
