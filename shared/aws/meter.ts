// Counts what a call uses, and holds it to what is left of its allowance.
import { LEAST_SECONDS, secondsFor } from "./allowances.ts";
import type { Metered, Tally } from "./events.ts";
import { nameServiceFault } from "./faults.ts";
import { s3, settings } from "./lambda-host.ts";
import { FUNCTION_SECONDS } from "./settings.ts";
import { dollarsOf, totalUsed, type Used } from "./usage.ts";
import { startWatchdog, stopWatchdog } from "./watchdog.ts";

/** What the workflow passes to every function. */
export interface Call<Event> {
  event: Event;
  /** Throttled tries of this call, each billed as a transition. */
  retries: number;
}

let requests = { reads: 0, writes: 0 };
s3.middlewareStack.add(
  (next, { commandName = "" }) =>
    (call) => {
      requests[/^(Get|Head)/.test(commandName) ? "reads" : "writes"]++;
      return next(call);
    },
  { step: "deserialize" },
);

/** The milliseconds of a cold start are billed too. They go on the first call. */
let startUp = performance.now();

export class Meter {
  /** The batches or shards that ran since the previous call. */
  readonly parts: Tally[];
  private readonly started = performance.now() - startUp;
  private readonly allowance: number;
  private before: Used;

  constructor({ event: { used, parts = [], allowance }, retries }: Call<Metered>) {
    startUp = 0;
    requests = { reads: 0, writes: 0 };
    this.parts = parts.flat();
    this.allowance = allowance;
    this.before = totalUsed([used, ...this.parts, { invocations: 1, transitions: 1 + retries }]);
  }

  get used(): Used {
    return totalUsed([this.before, { ...requests, seconds: (performance.now() - this.started) / 1000 }]);
  }

  get spent(): number {
    return dollarsOf(this.used, settings.memory);
  }

  get left(): number {
    return this.allowance - this.spent;
  }

  get secondsLeft(): number {
    return secondsFor(this.left, settings.memory);
  }

  /** Charges what the meter cannot count itself, such as the workflow's states around the call. */
  add(more: Partial<Used>): void {
    this.before = totalUsed([this.before, more]);
  }

  /** For the next call's event. */
  reading(): { used: Used; at: number } {
    return { used: this.used, at: Date.now() };
  }

  tally(fault?: Tally["fault"]): Tally {
    return { ...this.used, at: Date.now(), fault };
  }
}

/** Makes a Lambda handler of a step. The event's `parts` are moved to the meter. */
export function metered<Event extends Metered, Result>(
  step: (event: Event, meter: Meter) => Promise<Result>,
): (call: Call<Event>) => Promise<Result> {
  return async (call) => {
    const meter = new Meter(call);
    const { parts: _, failures: __, ...event } = call.event;
    if (meter.secondsLeft < FUNCTION_SECONDS) startWatchdog(Math.max(LEAST_SECONDS, meter.secondsLeft));
    try {
      return await step(event as Event, meter);
    } catch (error) {
      throw nameServiceFault(error);
    } finally {
      stopWatchdog();
    }
  };
}
