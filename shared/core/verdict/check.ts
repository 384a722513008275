import { tasks } from "../../tasks/searches.ts";
import type { Finding } from "../chain/task-search.ts";
import type { Predictions } from "../learners/learner.ts";
import type { HeldOut } from "../table/held-out.ts";
import { baselinesFor } from "./baselines.ts";

export const RESULT = "result";

/** What the result, and each baseline by name, predicted for rows that none of them saw. */
export interface Check {
  trainingRows: number;
  answers: Float64Array;
  predictions: Record<string, Predictions>;
}

export function runCheck(findings: Finding[], heldOut: HeldOut): Check {
  const last = findings[findings.length - 1];
  const { answers, ...rows } = heldOut;
  const predictions = {
    [RESULT]: tasks[last.settings.task].predict(last, rows),
    ...baselinesFor(findings, rows),
  };
  return { trainingRows: last.dataset.labelled.length, answers, predictions };
}
