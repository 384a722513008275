import { sum } from "../core/numeric/arrays.ts";
import type { OpenJob } from "../job/open-job.ts";
import { forecast } from "../job/plan/forecast.ts";
import type { PaceOf } from "../job/plan/probe.ts";
import { fleetSpreading } from "./rounds.ts";
import { ONE_CORE_MEMORY, SLICE_SECONDS } from "./settings.ts";
import { dollarsOf, totalUsed } from "./usage.ts";

// Assumed, not measured on AWS: a step's requests, a generation's handing out, and a round's planning and start.
const SECONDS_A_CALL = 0.1;
const SECONDS_A_HAND_OUT = 0.5;
const SECONDS_A_ROUND = 4;

/** What a job would take on a fleet whose cores are as fast as those that were probed. */
export function fleetEstimate(
  job: OpenJob,
  paceOf: PaceOf,
  { workers, shards, memory }: { workers: number; shards?: number; memory: number },
): { seconds: number; dollars: number; workers: number } {
  const slowness = Math.max(1, ONE_CORE_MEMORY / memory);
  const slowed: PaceOf = (span) => {
    const { setUp, candidate, population } = paceOf(span);
    return { setUp: slowness * setUp, candidate: slowness * candidate, population };
  };
  const rounds = forecast(job, fleetSpreading(workers, slowed, shards), slowed, SECONDS_A_HAND_OUT);
  const batches = rounds
    .flatMap((round) => round.batches)
    .map(({ units, seconds, handOuts, shardCalls }) => {
      const slices = Math.max(1, handOuts || Math.ceil(seconds / SLICE_SECONDS));
      const invocations = slices + shardCalls;
      return {
        seconds: seconds + SECONDS_A_CALL * invocations,
        invocations,
        transitions: 2 + 2 * (slices + handOuts) + shardCalls,
        reads: units + slices + 2 * shardCalls,
        writes: units + slices + 2 * shardCalls,
      };
    });
  // The steps around the batches: ingesting, planning each round, and publishing.
  const overhead = {
    seconds: 1 + rounds.length,
    transitions: 10 + 3 * rounds.length,
    writes: 2 * job.job.cells.length,
  };
  return {
    seconds: SECONDS_A_ROUND + sum(rounds.map(({ seconds }) => SECONDS_A_ROUND + seconds)),
    dollars: dollarsOf(totalUsed([overhead, ...batches]), memory),
    workers,
  };
}
