import pMap from "p-map";
import { range } from "../core/numeric/arrays.ts";
import type { Experiment, Outcome } from "../core/tasks/experiment.ts";
import type { Answer } from "../core/tasks/task.ts";
import { digestOf } from "./job.ts";
import { outcomeKey } from "./keys.ts";
import type { OpenJob } from "./open-job.ts";
import { load } from "./store.ts";

const READS_AT_ONCE = 32;

export interface Reduction {
  experiment: Experiment;
  outcomes: Outcome[];
  answer: Answer;
  score: number;
  /** A hash of the answer and of every search's course. Hosts, workers and timings leave no trace in it. */
  digest: string;
}

/** Combines one cell's searches. It fails if any outcome is missing. */
export async function reduce(job: OpenJob, cell: number): Promise<Reduction> {
  const first = job.starts[cell];
  const outcomes = await pMap(
    range(job.starts[cell + 1] - first),
    (search) => load<Outcome>(job.store, outcomeKey(first + search)),
    { concurrency: READS_AT_ONCE },
  );
  const experiment = await job.experiment(cell);
  const { answer, score } = experiment.reduce(outcomes);
  // An error's wording can differ between Node releases.
  const courses = outcomes.map(({ firstFailure: _, ...course }) => course);
  return { experiment, outcomes, answer, score, digest: digestOf({ answer, score, courses }) };
}
