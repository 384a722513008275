// Timings choose how work is packed and sharded, and estimate its cost. They never reach an answer.

import type { ComputeUnit, Outcome, SearchUnit, Unit } from "../../core/methods/method.ts";
import { mean } from "../../core/numeric/arrays.ts";
import { seal } from "../checksum.ts";
import { digestOf } from "../job.ts";
import { outcomeKey } from "../keys.ts";
import type { OpenJob } from "../open-job.ts";
import { TimeLimitError, withinTimeLimit } from "../time-limit.ts";
import type { Span } from "../units.ts";

/** Long enough for the compiler to warm up. */
const SECONDS_A_PROBE = 0.2;
/** A rehearsal can afford several slow candidates of a stage. It takes them from several units, since those may differ. */
const REHEARSED = { candidates: 12, units: 4, mostSeconds: 3 };
const SECONDS_OF_PROBING = 15;
export const LONGEST_PROBE = 30;

export interface Pace {
  /** To prepare a fold, and to score one candidate on it. */
  setUp: number;
  candidate: number;
  /** Candidates in a generation. */
  population: number;
  /** A unit runs in one go, and cannot pause. */
  isWhole?: boolean;
}

/** By kind of stage; null where a probe could time nothing. */
export type Paces = Record<string, Pace | null>;

const seconds = (): number => performance.now() / 1000;

/** Stages of one kind score their candidates about as fast. Numbered rounds are of one kind. */
function kindOf({ job }: OpenJob, { cell, name }: Span): string {
  const { table, steps } = job.cells[cell];
  const parts = steps.map((step) => [
    step.task,
    step.method,
    step.population,
    step.searchModel ?? [step.model, step.modelOptions],
  ]);
  return JSON.stringify([table, name.replace(/ \d+$/, ""), parts]);
}

/** A name that is equal for spans of the same kinds. */
export function kindsOf(job: OpenJob, spans: Span[]): string {
  return digestOf([...new Set(spans.map((span) => kindOf(job, span)))]);
}

/** Scores ever more of the first generation, and goes by the last and longest part. It has `share` of a rehearsal. */
function timeSearch(unit: SearchUnit, share: number): Trial {
  const search = unit.open({});
  const { pending, sample } = search;
  const started = seconds();
  unit.evaluate({ genomes: pending.slice(0, 1), sample });
  const first = seconds() - started;
  let candidate = first;
  const wanted = share * Math.min(REHEARSED.mostSeconds, REHEARSED.candidates * first);
  const stopAt = seconds() + Math.max(SECONDS_A_PROBE, wanted);
  for (let from = 1; from < pending.length && seconds() < stopAt; from *= 2) {
    const genomes = pending.slice(from, 2 * from);
    const before = seconds();
    unit.evaluate({ genomes, sample });
    candidate = (seconds() - before) / genomes.length;
  }
  // A generation that is over at once was timed on cold code, so the search runs on.
  for (let scored = 0, before = seconds(); !search.done && seconds() + candidate * pending.length < stopAt;) {
    const fresh = search.outcome.generations > 0;
    scored += fresh ? search.pending.length : 0;
    search.advance(unit.evaluate({ genomes: search.pending, sample: search.sample }));
    if (fresh) candidate = (seconds() - before) / scored;
    else before = seconds();
  }
  return {
    pace: { setUp: Math.max(0, first - candidate), candidate, population: pending.length },
    outcome: search.outcome,
  };
}

interface Trial {
  pace: Pace | null;
  outcome?: Outcome;
}

function timeComputing(unit: ComputeUnit, { evaluations }: Span): Trial {
  const started = seconds();
  const outcome = unit.compute();
  return {
    pace: {
      setUp: 0,
      candidate: (seconds() - started) / Math.max(1, evaluations),
      population: 1,
      isWhole: true,
    },
    outcome,
  };
}

const unitsRehearsed = ({ start, end }: Span): number => Math.min(end - start, REHEARSED.units);

async function tryUnit(job: OpenJob, number: number, probing: Probing): Promise<Trial> {
  const { longestComputing = LONGEST_PROBE, rehearses } = probing;
  const span = job.units.spanOf(number);
  const limit = Math.min(job.timeLimit ?? Infinity, LONGEST_PROBE);
  let unit: Unit | undefined;
  try {
    const made = await job.unit(number);
    unit = made;
    return "compute" in made
      ? withinTimeLimit(() => timeComputing(made, span), Math.min(limit, longestComputing))
      : withinTimeLimit(() => timeSearch(made, rehearses ? 1 / unitsRehearsed(span) : 0), limit);
  } catch (error) {
    // Any other fault comes up again in the search itself, which reports it.
    job.forget();
    if (!unit || !(error instanceof TimeLimitError)) return { pace: null };
    if ("compute" in unit) return { pace: { setUp: limit, candidate: 0, population: 1 } };
    return { pace: { setUp: 0, candidate: limit, population: job.job.cells[span.cell].steps[0].population } };
  }
}

async function standIn({ store }: OpenJob, { start, end }: Span, outcome: Outcome): Promise<void> {
  const bytes = seal(outcome);
  for (let unit = start; unit < end; unit++) await store.put(outcomeKey(unit), bytes);
}

function meanPace(paces: Pace[]): Pace | null {
  if (paces.length === 0) return null;
  const meanOf = (part: "setUp" | "candidate"): number => mean(paces.map((pace) => pace[part]));
  return { ...paces[0], setUp: meanOf("setUp"), candidate: meanOf("candidate") };
}

interface Probing {
  /** A unit that runs in one go counts as expensive after so many seconds, and is given up. */
  longestComputing?: number;
  /** Each trial then stands in for its stage's outcomes, so that later stages can start. It spoils the job's store. */
  rehearses?: boolean;
}

/** A slow first unit ran on cold code, so a rehearsal goes by the next ones, if it can afford any. */
async function tryStage(job: OpenJob, span: Span, probing: Probing): Promise<Trial> {
  const started = seconds();
  const { pace, outcome } = await tryUnit(job, span.start, probing);
  const isSlow = pace && (pace.isWhole || REHEARSED.candidates * pace.candidate > SECONDS_A_PROBE);
  const later: Pace[] = [];
  for (let tried = 1; probing.rehearses && isSlow && tried < unitsRehearsed(span); tried++) {
    if (((seconds() - started) * (tried + 1)) / tried > REHEARSED.mostSeconds) break;
    later.push((await tryUnit(job, span.start + tried, probing)).pace ?? pace);
  }
  return { pace: meanPace(later) ?? pace, outcome };
}

/** Times each stage and kind among `spans`, whose earlier stages are done, for as long as it may. */
export async function probe(job: OpenJob, spans: Span[], probing: Probing = {}): Promise<Paces> {
  const timed = new Map<string, Pace[]>();
  const tried = new Set<string>();
  const stopAt = seconds() + SECONDS_OF_PROBING;
  for (const span of spans) {
    const kind = kindOf(job, span);
    if (tried.has(span.stage + kind) || seconds() > stopAt) continue;
    tried.add(span.stage + kind);
    const { pace, outcome } = await tryStage(job, span, probing);
    timed.getOrInsert(kind, []).push(...(pace ? [pace] : []));
    if (outcome && probing.rehearses) await standIn(job, span, outcome);
  }
  // Later rounds of a kind often have less to do than the first.
  return Object.fromEntries(Array.from(timed, ([kind, paces]) => [kind, meanPace(paces)]));
}

export function rehearse(job: OpenJob): Promise<Paces> {
  return probe(job, job.units.spans, { rehearses: true });
}

export type PaceOf = (span: Span) => Pace;

/** A kind that was not timed gets the median of those that were; with none, there is no telling. */
export function paceFinder(job: OpenJob, paces: Paces): PaceOf | undefined {
  const known = Object.values(paces).filter((pace) => pace !== null);
  if (known.length === 0) return undefined;
  const typical = known.sort((first, second) => first.candidate - second.candidate)[(known.length - 1) >> 1];
  const bySpan = new Map(job.units.spans.map((span) => [span, paces[kindOf(job, span)] ?? typical]));
  return (span) => bySpan.get(span) ?? typical;
}
