import type { Finding } from "../core/chain/task-search.ts";
import type { Outcome } from "../core/methods/method.ts";
import { range } from "../core/numeric/arrays.ts";
import type { Table } from "../core/table/table.ts";
import type { Check } from "../core/verdict/check.ts";
import { digestOf } from "./job.ts";
import type { OpenJob } from "./open-job.ts";

export interface Reduction {
  table: Table;
  /** One for each step. */
  findings: Finding[];
  checks: Check[];
  /** Every unit's, the outer folds' included. */
  outcomes: Outcome[];
  /** A hash of the answer and of its searches' courses. Hosts, workers, timings and the verdict leave no trace. */
  digest: string;
}

function courseOf(outcome: Outcome): unknown {
  return "value" in outcome
    ? outcome
    : [outcome.best, outcome.evaluations, outcome.failures, outcome.history];
}

/** Combines one cell's units. It fails if any outcome is missing. */
export async function reduce(job: OpenJob, cell: number): Promise<Reduction> {
  const byStage = await Promise.all(
    job.units.ofCell[cell].map(({ start, end }) =>
      job.outcomes(range(end - start).map((index) => start + index)),
    ),
  );
  const experiment = await job.experiment(cell);
  const { findings, checks } = job.compute(() => experiment.conclude(byStage));
  const digest = digestOf(
    findings.map(({ answer, score, outcomes }) => [answer, score, outcomes.flat().map(courseOf)]),
  );
  return { table: experiment.table, findings, checks, outcomes: byStage.flat(), digest };
}
