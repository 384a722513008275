// The metric, its prices and the threshold.

import { InputError, quote } from "../core/errors.ts";
import { type Scoring, TUNED } from "../core/metrics/scorers.ts";
import type { Dataset, Target } from "../core/table/dataset.ts";
import { checkMetric } from "./suitability.ts";

interface Asked {
  metric?: string;
  cost?: Record<string, number>;
  threshold?: Scoring["threshold"];
}

export function usualMetric({ classes }: Target): string {
  return classes.length === 0 ? "rmse" : classes.length === 2 ? "roc-auc" : "log-loss";
}

function checkTwoClasses({ classes, name }: Target, flag: string): void {
  if (classes.length === 2) return;
  throw new InputError(
    `${flag} needs two classes, but the target ${quote(name)} ${classes.length > 0 ? `has ${classes.length}` : "is a number"}. Leave it out.`,
  );
}

/** `usual` is the metric for a job that names none. */
export function resolveScoring({ target, labelled }: Dataset, asked: Asked, usual: string): Scoring {
  const metric = asked.metric ?? (asked.cost ? "cost" : usual);
  if (asked.cost && metric !== "cost")
    throw new InputError(`--cost sets the metric, so leave out --metric ${metric}.`);
  if (metric === "cost") checkTwoClasses(target, "--cost");
  if (metric === "cost" && !asked.cost)
    throw new InputError("--metric cost needs its prices, such as --cost fn=5,fp=1.");
  if (asked.threshold !== undefined) checkTwoClasses(target, "--threshold");
  checkMetric(target, metric);
  const zero = metric === "mape" ? labelled.find((row) => target.values[row] === 0) : undefined;
  if (zero !== undefined)
    throw new InputError(
      `--metric mape divides by the target, but ${quote(target.name)} is 0 in row ${zero + 1}. Use mae or rmse.`,
    );
  return {
    metric,
    cost: asked.cost && { fn: 1, fp: 1, ...asked.cost },
    threshold: asked.threshold ?? (asked.cost && TUNED),
  };
}
