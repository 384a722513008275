import { shippedEstimator } from "../chain/chain.ts";
import { predictAfter } from "../chain/fitted-learner.ts";
import type { Finding, RecipeStep, Rival, Searches } from "../chain/task-search.ts";
import type { Predictions } from "../learners/learner.ts";
import { streamOf } from "../methods/method.ts";
import type { Truth } from "../metrics/metric.ts";
import { blocksOf } from "./blocks.ts";
import type { HeldOut } from "./held-out.ts";

export const RESULT = "result";
export const UNTOUCHED = "untouched";

/** What the result, and each rival by name, predicted for rows that none of them saw. */
export interface Check {
  truth: Truth;
  /** The rows' numbers in their table. */
  rows: Int32Array;
  /** For each row, the block that is resampled with it. */
  blocks: Int32Array;
  /** Test rows that were left out, as copies of training rows. */
  copies?: number;
  /** How many of the table's columns the result read. */
  columns: number;
  steps: RecipeStep[];
  predictions: Record<string, Predictions>;
  /** For each rival that can be shipped, the options of the job that gives it. */
  jobs: Record<string, Rival["job"]>;
}

export function runCheck(findings: Finding[], heldOut: HeldOut, searches: Searches, checks: number): Check {
  const [untouched] = findings;
  const { truth, copies, columns } = heldOut;
  const rows = { columns, rows: heldOut.rows };
  const estimator = shippedEstimator(
    findings.map((finding) => finding.fitted()),
    [untouched, findings[findings.length - 1]],
    searches,
  );
  const trial = { untouched, rows, predictions: predictAfter(untouched, untouched.dataset, rows) };
  const rivals = findings.flatMap((finding) =>
    Object.entries(searches[finding.settings.task].rivals(trial, finding)),
  );
  const each = <Value>(pick: (rival: Rival) => Value): Record<string, Value> =>
    Object.fromEntries(Array.from(new Map(rivals), ([name, rival]) => [name, pick(rival)]));
  return {
    truth,
    rows: heldOut.rows,
    blocks: blocksOf(heldOut, checks, streamOf(untouched, "blocks")),
    copies,
    columns: estimator.reads.length,
    steps: findings.map((finding) => finding.fitted().step),
    predictions: {
      [RESULT]: estimator.predict(rows),
      [UNTOUCHED]: trial.predictions,
      ...each(({ predict }) => predict()),
    },
    jobs: each(({ job }) => job),
  };
}
