// Fits the planner's work to the fleet: its concurrency, its payloads, its histories and a job's cost cap.

import type { Work } from "../job/messages.ts";
import type { OpenJob } from "../job/open-job.ts";
import { dueUnits, FEW_BATCHES, planFrom, type Spreading } from "../job/plan/plan.ts";
import { kindsOf, type PaceOf, type Paces, paceFinder, probe } from "../job/plan/probe.ts";
import type { Survey } from "../job/plan/survey.ts";
import { load, save } from "../job/store.ts";
import type { Planned, Running } from "./events.ts";
import { JobStopped } from "./faults.ts";
import { FLEET_GRAIN, MOST_BATCHES } from "./settings.ts";
import { dollarsText } from "./usage.ts";

/** A round adds about 16 events to the 25,000 that the job's own history may hold. */
const MOST_ROUNDS = 900;
const MOST_WAVES = 8;
const SECONDS_OF_A_GLANCE = 0.25;
/** With less, a batch would spend its share on being started. */
const LEAST_ALLOWANCE = 0.0003;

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
    longestComputing: due.length <= FEW_BATCHES ? SECONDS_OF_A_GLANCE : undefined,
  });
  await save(job.store, key, paces);
  return paces;
}

export async function workFor(job: OpenJob, state: Survey, { workers, shards }: Running): Promise<Work[]> {
  const paceOf = paceFinder(job, await pacesOf(job, state));
  return planFrom(job, state, fleetSpreading(workers, paceOf, shards)).map((work) => ({
    ...work,
    seconds: work.seconds && Number(work.seconds.toPrecision(4)),
  }));
}

/** As much of `work` as one round can take, when the job has spent `spent` in this run. */
export function roundOf(
  work: Work[],
  { ticket, workers, costCap, rounds }: Running,
  spent: number,
): Pick<Planned, "round" | "atOnce" | "allowance"> {
  const resume = `Its work is saved; go on with: evoprep resume ${ticket}`;
  const affordable = Math.floor((costCap - spent) / LEAST_ALLOWANCE);
  if (affordable < 1)
    throw new JobStopped(`The job reached its cost cap of ${dollarsText(costCap)}. ${resume}`);
  if (rounds >= MOST_ROUNDS)
    throw new JobStopped(`The job has had the ${MOST_ROUNDS} rounds of one run. ${resume}`);
  const round = work.slice(0, Math.min(MOST_BATCHES, affordable));
  const widest = Math.max(...round.map(({ shards }) => shards));
  return { round, atOnce: Math.floor(workers / widest), allowance: (costCap - spent) / round.length };
}
