// Fits the planner's work to the fleet: its concurrency, its payloads, its histories and a job's cost cap.

import { range } from "../core/numeric/arrays.ts";
import { failureOf } from "../job/failures.ts";
import type { OpenJob } from "../job/open-job.ts";
import { dueUnits, FEW_BATCHES, planFrom, type Spreading } from "../job/plan/plan.ts";
import { kindsOf, type Pace, type PaceOf, type Paces, paceFinder, probe } from "../job/plan/probe.ts";
import type { Survey } from "../job/plan/survey.ts";
import { load, save } from "../job/store.ts";
import type { Span } from "../job/units.ts";
import { costOfCall, costOfGeneration, LEAST_SECONDS } from "./allowances.ts";
import type { Batch, Experience, Running, Tally } from "./events.ts";
import { capReached, goOnWith, JobStopped } from "./faults.ts";
import { FLEET_GRAIN, FUNCTION_SECONDS, MOST_BATCHES } from "./settings.ts";

/** A round adds about 16 events to the 25,000 that the job's own history may hold. */
const MOST_ROUNDS = 900;
/** The most batches for each worker in one round. */
const MOST_WAVES = 8;
const SHORT_PROBE_SECONDS = 0.25;
/** A call should afford this many times what its step is thought to take. */
const SAFETY_FACTOR = 3;
/** The share of the money left under the cap that one round may spend. */
const SHARE_AT_RISK = 0.5;
/** A sweep stops at this many failed cells, if most of its batches have failed too. */
const MOST_FAILED_CELLS = 10;

export const NO_EXPERIENCE: Experience = { rounds: 0, batches: 0, faults: 0, leastNeed: LEAST_SECONDS };

type Unfunded = Omit<Batch, "allowance">;

export function fleetSpreading(workers: number, paceOf?: PaceOf, shards?: number): Spreading {
  return {
    workers,
    shards: shards && Math.min(shards, workers),
    // Whole waves leave no worker idle at the end.
    mostBatches: workers * Math.min(MOST_WAVES, Math.floor(MOST_BATCHES / workers)),
    timing: paceOf && { ...FLEET_GRAIN, paceOf },
  };
}

/** A kind of stage is probed once, when its turn first comes. */
async function pacesOf(job: OpenJob, state: Survey): Promise<Paces> {
  const due = dueUnits(job, state);
  const spans = [...new Set(due.map((unit) => job.units.spanOf(unit)))];
  const key = `paces/${kindsOf(job, spans)}`;
  if (await job.store.get(key)) return load(job.store, key);
  // Each of a few expensive units gets a function whatever it takes, so timing one to its end would only repeat it.
  const paces = await probe(job, spans, {
    longestComputing: due.length <= FEW_BATCHES ? SHORT_PROBE_SECONDS : undefined,
  });
  await save(job.store, key, paces);
  return paces;
}

/** The seconds of one generation in one call, or of a unit that runs in one go. */
function secondsAStep(
  { setUp, candidate, population, isWhole }: Pace,
  { evaluations }: Span,
  shards: number,
): number {
  return setUp + (candidate * (isWhole ? evaluations : population)) / shards;
}

export async function workFor(
  job: OpenJob,
  state: Survey,
  { shards, experience }: Running,
  workers: number,
): Promise<Unfunded[]> {
  const paceOf = paceFinder(job, await pacesOf(job, state));
  return planFrom(job, state, fleetSpreading(workers, paceOf, shards)).map((work) => {
    const spans = new Set(Array.from(range(work.end - work.unit), (at) => job.units.spanOf(work.unit + at)));
    const steps = paceOf
      ? [...spans].map((span) => SAFETY_FACTOR * secondsAStep(paceOf(span), span, work.shards))
      : [];
    const need = Math.min(FUNCTION_SECONDS, Math.ceil(Math.max(experience.leastNeed, ...steps)));
    return { ...work, need, seconds: work.seconds && Number(work.seconds.toPrecision(4)) };
  });
}

/** A call that was cut short shows that the probe was wrong, so calls are given more from then on. */
export function afterRound({ rounds, batches, faults, leastNeed }: Experience, tallies: Tally[]): Experience {
  const cuts = tallies
    .filter(({ fault }) => fault === "cut")
    .map(({ seconds = leastNeed }) => SAFETY_FACTOR * seconds);
  return {
    rounds: rounds + 1,
    batches: batches + tallies.length,
    faults: faults + tallies.filter(({ fault }) => fault).length,
    leastNeed: Math.min(FUNCTION_SECONDS, Math.max(leastNeed, ...cuts)),
  };
}

const mostlyFails = ({ batches, faults }: Experience): boolean => 2 * faults > batches;

export async function checkMayGoOn(
  { store }: OpenJob,
  { failedCells }: Survey,
  { ticket, experience }: Running,
  stack: string,
): Promise<void> {
  if (experience.rounds > MOST_ROUNDS)
    throw new JobStopped(`The job has had the ${MOST_ROUNDS} rounds of one run. ${goOnWith(ticket, stack)}`);
  if (failedCells.size < MOST_FAILED_CELLS || !mostlyFails(experience)) return;
  const [first] = failedCells;
  throw new JobStopped(
    `The sweep was stopped, as ${failedCells.size} cells and most of its work had failed. One of them: ${await failureOf(store, first)} ${goOnWith(ticket, stack)}`,
  );
}

/** As much of `work` as the `left` dollars cover. Each batch gets what one generation needs, and a share of the rest. */
export function roundOf(
  work: Unfunded[],
  running: Pick<Running, "ticket" | "allowance" | "experience">,
  { left, workers, memory, stack }: { left: number; workers: number; memory: number; stack: string },
): { parts: Batch[]; atOnce: number; functions: number } {
  // If a batch dies, a call to `recover` has to be paid for.
  const reserve = costOfCall(LEAST_SECONDS, memory);
  const costs = work
    .slice(0, mostlyFails(running.experience) ? FEW_BATCHES : MOST_BATCHES)
    .map((batch) => reserve + costOfGeneration(batch, memory));
  // Money is kept back, so that the job can report its failure even if the whole round is wasted.
  const budget = Math.max(SHARE_AT_RISK * left, costs[0]);
  // The next plan, and the call that ends the job, must be paid for too.
  if (budget + 2 * reserve > left) throw capReached(running, stack);
  let [count, spare] = [0, budget];
  while (count < costs.length && costs[count] <= spare) spare -= costs[count++];
  const parts = work.slice(0, count).map((batch, at) => ({
    ...batch,
    allowance: Number((costs[at] - reserve + spare / count).toPrecision(3)),
  }));
  const widest = Math.max(...parts.map(({ shards }) => shards));
  const atOnce = Math.floor(workers / widest);
  return { parts, atOnce, functions: widest * Math.min(atOnce, count) };
}
