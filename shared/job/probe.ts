// Timings choose how work is packed and sharded, and estimate its cost. They never reach an answer.
import type { SearchUnit } from "../core/experiment/method.ts";
import { mean } from "../core/numeric/arrays.ts";
import type { OpenJob } from "./open-job.ts";
import { TimeLimitError, withinTimeLimit } from "./time-limit.ts";
import type { Span } from "./units.ts";

/** Long enough for the compiler to warm up. */
const SECONDS_A_PROBE = 0.2;
const SECONDS_OF_PROBING = 15;
const LONGEST_PROBE = 30;

export interface Pace {
  /** To prepare a fold, and to score one candidate on it. */
  setUp: number;
  candidate: number;
  /** Candidates in a generation. */
  batch: number;
}

/** By kind of cell; null where a probe could time nothing. */
export type Paces = Record<string, Pace | null>;

const seconds = (): number => performance.now() / 1000;

/** Cells of one kind score their candidates about as fast. */
function kindOf({ job }: OpenJob, cell: number): string {
  const { table, steps } = job.cells[cell];
  const parts = steps.map((step) => [
    step.task,
    step.method,
    step.population,
    step.searchModel ?? [step.model, step.modelOptions],
  ]);
  return JSON.stringify([table, parts]);
}

/** Scores ever more of the first generation, and goes by the last and longest stretch. */
function timeSearch(unit: SearchUnit): Pace {
  const search = unit.open({});
  const { pending, sample } = search;
  const started = seconds();
  unit.evaluate({ genomes: pending.slice(0, 1), sample });
  const first = seconds() - started;
  let candidate = first;
  const stopAt = seconds() + SECONDS_A_PROBE;
  for (let from = 1; from < pending.length && seconds() < stopAt; from *= 2) {
    const genomes = pending.slice(from, 2 * from);
    const before = seconds();
    unit.evaluate({ genomes, sample });
    candidate = (seconds() - before) / genomes.length;
  }
  // A generation that is over at once was timed on cold code, so the search runs on.
  for (
    let scored = 0, before = seconds();
    !search.done && seconds() + candidate * pending.length < stopAt;
  ) {
    const fresh = search.outcome.generations > 0;
    scored += fresh ? search.pending.length : 0;
    search.advance(unit.evaluate({ genomes: search.pending, sample: search.sample }));
    if (fresh) candidate = (seconds() - before) / scored;
    else before = seconds();
  }
  return { setUp: Math.max(0, first - candidate), candidate, batch: pending.length };
}

async function probeUnit(job: OpenJob, number: number): Promise<Pace | null> {
  const limit = Math.min(job.timeLimit ?? Infinity, LONGEST_PROBE);
  try {
    const unit = await job.unit(number);
    return "compute" in unit ? null : withinTimeLimit(() => timeSearch(unit), limit);
  } catch (error) {
    // Any other fault comes up again in the search itself, which reports it.
    job.forget();
    const batch = job.job.cells[job.units.spanOf(number).cell].steps[0].population;
    return error instanceof TimeLimitError ? { setUp: 0, candidate: limit, batch } : null;
  }
}

/** Times one unit of each kind among `spans`, whose earlier stages are done, for as long as it may. */
export async function probe(job: OpenJob, spans: Span[]): Promise<Paces> {
  const paces: Paces = {};
  const stopAt = seconds() + SECONDS_OF_PROBING;
  for (const { cell, start } of spans) {
    const kind = kindOf(job, cell);
    if (!(kind in paces) && seconds() < stopAt) paces[kind] = await probeUnit(job, start);
  }
  return paces;
}

/** Each cell's pace. One that was not timed gets the mean of those that were; with none, there is no telling. */
export function paceFinder(job: OpenJob, paces: Paces): ((cell: number) => Pace) | undefined {
  const known = Object.values(paces).filter((pace) => pace !== null);
  if (known.length === 0) return undefined;
  const meanOf = (part: keyof Pace): number => mean(known.map((pace) => pace[part]));
  const typical = { setUp: meanOf("setUp"), candidate: meanOf("candidate"), batch: meanOf("batch") };
  const byCell = job.job.cells.map((_, cell) => paces[kindOf(job, cell)] ?? typical);
  return (cell) => byCell[cell];
}
