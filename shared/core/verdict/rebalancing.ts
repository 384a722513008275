import { plainEstimator, predictAfter } from "../chain/fitted-learner.ts";
import type { Finding, Rivals, Trial } from "../chain/task-search.ts";
import { MODEL_ALONE } from "../chain/task-search.ts";
import { thresholdOf } from "../chain/threshold.ts";
import { learners } from "../learners/registry.ts";
import type { MethodContext } from "../methods/method.ts";
import { decideAt, needsProbabilities, TUNED } from "../metrics/scorers.ts";
import { fillClasses } from "../resampling/classics.ts";
import { resampled } from "../resampling/sample.ts";
import { balancedWeights, weighted } from "../resampling/weights.ts";

/** The untouched model, deciding at the probability that cross-validates best. A job with a threshold has that already. */
export function thresholdRival({ untouched, predictions }: Trial): Rivals {
  const { dataset, settings } = untouched;
  if (dataset.target.classes.length !== 2 || needsProbabilities(settings)) return {};
  const tuning: MethodContext = { ...untouched, settings: { ...settings, threshold: TUNED } };
  const threshold = (): number | undefined =>
    thresholdOf(tuning, dataset, (training) => plainEstimator(tuning, training));
  return {
    "a tuned threshold": {
      job: { ...MODEL_ALONE, threshold: TUNED },
      predict: () => decideAt(predictions, dataset.target.positive, threshold()),
    },
  };
}

/** The usual ways to deal with uneven classes. */
export function rebalancingRivals(trial: Trial, { settings: { task, method } }: Finding): Rivals {
  const { untouched, rows } = trial;
  const { dataset, settings } = untouched;
  if (dataset.target.classes.length === 0) return {};
  const rivals: Rivals = {
    SMOTE: {
      job: { task: "sample", method: "smote" },
      predict: () => predictAfter(untouched, resampled(dataset, fillClasses(untouched)), rows),
    },
  };
  if (!learners[settings.model].ignoresWeights) {
    rivals["balanced weights"] = {
      job: { task: "weight", method: "balanced" },
      predict: () => predictAfter(untouched, weighted(dataset, balancedWeights(dataset)), rows),
    };
  }
  const others = Object.entries(rivals).filter(([, { job }]) => job.task !== task || job.method !== method);
  return { ...Object.fromEntries(others), ...thresholdRival(trial) };
}
