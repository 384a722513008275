import { chainEstimator, chainOf } from "../chain/chain.ts";
import { predictAfter } from "../chain/fitted-learner.ts";
import type { Finding, Rivals, Searches } from "../chain/task-search.ts";
import type { Predictions } from "../learners/learner.ts";
import type { HeldOut } from "../table/held-out.ts";

export const RESULT = "result";
export const UNTOUCHED = "untouched";

/** What the result, and each rival by name, predicted for rows that none of them saw. */
export interface Check {
  trainingRows: number;
  answers: Float64Array;
  predictions: Record<string, Predictions>;
}

export function runCheck(findings: Finding[], { answers, ...rows }: HeldOut, searches: Searches): Check {
  const [untouched] = findings;
  const chain = chainOf(findings, searches);
  const trial = { untouched, rows, predictions: predictAfter(untouched, untouched.dataset, rows) };
  const rivals: Rivals = Object.assign(
    {},
    ...findings.map(({ settings, answer }) => searches[settings.task].rivals(trial, answer)),
  );
  const predictions = {
    [RESULT]: chainEstimator(chain, searches).predict(rows),
    [UNTOUCHED]: trial.predictions,
    ...Object.fromEntries(Object.entries(rivals).map(([name, predict]) => [name, predict()])),
  };
  return { trainingRows: untouched.dataset.labelled.length, answers, predictions };
}
