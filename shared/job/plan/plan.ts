import { sum } from "../../core/numeric/arrays.ts";
import type { Work } from "../messages.ts";
import type { OpenJob } from "../open-job.ts";
import type { Span } from "../units.ts";
import type { PaceOf } from "./probe.ts";
import type { Survey } from "./survey.ts";

/** What is left of a timed job's seconds after reading the table and writing the results. */
const SHARE_OF_TIME_SEARCHING = 0.92;
/** Many short batches for each worker even out their loads. */
const BATCHES_A_WORKER = 64;
export const FEW_BATCHES = 16;
/** About what a new function takes to start. */
const SECONDS_WORTH_A_BATCH = 1;

/** Below these a host spends too much on handing work over, and above the last it cannot wait. */
export interface Grain {
  leastBatchSeconds: number;
  leastShardSeconds: number;
  mostShardSeconds: number;
}

export interface Spreading {
  /** How many steps run at once. */
  workers: number;
  shards?: number;
  /** Units are packed into no more batches than this, where they lie side by side. */
  mostBatches?: number;
  /** With these, cheap units are packed and expensive ones sharded. */
  timing?: Grain & { paceOf: PaceOf };
}

/** The shards for a generation that takes `seconds` in one piece, when `idle` workers could share it. */
export function shardsThatPay(
  seconds: number,
  idle: number,
  grain: Omit<Grain, "leastBatchSeconds">,
): number {
  const worthwhile = Math.floor(Math.min(idle, seconds / grain.leastShardSeconds));
  return Math.max(1, worthwhile, Math.ceil(seconds / grain.mostShardSeconds));
}

/** A timed cell's seconds go to its stages by their planned candidates, and then to each wave of units. */
function secondsFor({ job, units }: OpenJob, span: Span, workers: number): number | undefined {
  const { time } = job.cells[span.cell].steps[0];
  if (time === undefined) return undefined;
  const weightOf = ({ start, end, evaluations, cost }: Span): number => (end - start) * evaluations * cost;
  const share = weightOf(span) / sum(units.ofCell[span.cell].map(weightOf));
  return (SHARE_OF_TIME_SEARCHING * time * share) / Math.ceil((span.end - span.start) / workers);
}

/** The unfinished units of the earliest stage that has any. */
export function dueUnits({ units }: OpenJob, { unfinished }: Survey): number[] {
  return unfinished.filter((unit) => units.spanOf(unit).stage === units.spanOf(unfinished[0]).stage);
}

/** Each due unit as a batch of its own, with what it weighs: seconds if they are known, else candidates. */
function weighUnits(job: OpenJob, state: Survey, spreading: Spreading): { work: Work; weight: number }[] {
  const { workers, timing } = spreading;
  const due = dueUnits(job, state);
  return due.map((unit) => {
    const span = job.units.spanOf(unit);
    const seconds = secondsFor(job, span, workers);
    const work = {
      unit,
      generation: state.latest.get(unit) ?? 0,
      end: unit + 1,
      shards: spreading.shards ?? 1,
      seconds,
    };
    if (!timing) return { work, weight: span.evaluations };
    const { setUp, candidate, population } = timing.paceOf(span);
    const paying = shardsThatPay(candidate * population, workers / due.length, timing);
    work.shards = spreading.shards ?? Math.min(paying, Math.ceil(population), workers);
    return { work, weight: seconds ?? setUp + candidate * span.evaluations };
  });
}

/** A few batches cost next to nothing, so a small round is spread more thinly than would pay for a large one. */
function leastBatch(seconds: number, workers: number, { leastBatchSeconds }: Grain): number {
  const batches = Math.min(workers, FEW_BATCHES, Math.floor(seconds / SECONDS_WORTH_A_BATCH));
  return Math.min(leastBatchSeconds, seconds / Math.max(1, batches));
}

/** The next round's work, packed into batches of about equal weight. There is none once the job is done. */
export function planFrom(job: OpenJob, state: Survey, spreading: Spreading): Work[] {
  const { workers, timing, mostBatches = BATCHES_A_WORKER * workers } = spreading;
  const weighed = weighUnits(job, state, spreading);
  const total = sum(weighed.map(({ weight }) => weight));
  // A failure puts off the rest of its batch for a round, so after the first they are kept short.
  const least = timing && state.failedCells.size === 0 ? leastBatch(total, workers, timing) : 0;
  if (least === 0 && weighed.length <= mostBatches) return weighed.map(({ work }) => work);
  const batchWeight = Math.max(least, total / mostBatches);
  const round: Work[] = [];
  let [passed, latestSlot] = [0, -1];
  for (const { work, weight } of weighed) {
    const slot = Math.floor((passed + weight / 2) / batchWeight);
    const open = round.at(-1);
    // A timed job's seconds are shared out for waves of `workers`, which packing must not thin.
    const alike = open?.shards === work.shards && open.seconds === work.seconds;
    const mayJoin = work.generation === 0 && (work.seconds === undefined || weighed.length > mostBatches);
    if (slot === latestSlot && alike && mayJoin && open.end === work.unit) open.end++;
    else round.push(work);
    passed += weight;
    latestSlot = slot;
  }
  return round;
}
