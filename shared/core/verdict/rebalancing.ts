import { predictAfter } from "../chain/fitted-learner.ts";
import type { Rivals, Trial } from "../chain/task-search.ts";
import type { Predictions } from "../learners/learner.ts";
import { learners } from "../learners/registry.ts";
import { type MethodContext, streamOf } from "../methods/method.ts";
import { prepareScorer } from "../methods/scoring.ts";
import { flipSign } from "../metrics/metric.ts";
import { metrics } from "../metrics/registry.ts";
import { argmin, gather, range } from "../numeric/arrays.ts";
import { fillClasses } from "../resampling/classics.ts";
import { resampled } from "../resampling/sample.ts";
import { balancedWeights, weighted } from "../resampling/weights.ts";
import { crossValidation } from "../table/splits.ts";

const THRESHOLD_FOLDS = 3;
const THRESHOLDS_TRIED = 100;

/** The untouched model, deciding at the probability that scores best in cross-validation. */
function movedThreshold(context: MethodContext, untouched: Predictions): Predictions {
  const { dataset, settings } = context;
  const splits = crossValidation(dataset, THRESHOLD_FOLDS, streamOf(context, "threshold"));
  const secondClass = ({ values, probabilities }: Predictions): Float64Array =>
    probabilities.subarray(values.length);
  const chances = splits.flatMap(({ train, validation }) => {
    return [
      ...secondClass(
        predictAfter(
          context,
          { ...dataset, labelled: train },
          { columns: dataset.features, rows: validation },
        ),
      ),
    ];
  });
  const answers = gather(
    dataset.target.values,
    splits.flatMap(({ validation }) => [...validation]),
  );
  const score = prepareScorer(dataset.target, settings.metric, answers);
  const decide = (given: ArrayLike<number>, threshold: number): Predictions => ({
    values: Float64Array.from(given, (chance) => +(chance > threshold)),
    probabilities: untouched.probabilities,
  });
  const sorted = Float64Array.from(chances).sort();
  const thresholds = [
    0.5,
    ...Array.from(
      range(THRESHOLDS_TRIED),
      (at) => sorted[Math.floor((at * sorted.length) / THRESHOLDS_TRIED)],
    ),
  ];
  const losses = thresholds.map((threshold) =>
    flipSign(metrics[settings.metric], score(decide(chances, threshold))),
  );
  return decide(secondClass(untouched), thresholds[argmin(losses)]);
}

/** The usual ways to deal with uneven classes. */
export function rebalancingRivals({ untouched, rows, predictions }: Trial): Rivals {
  const { dataset, settings } = untouched;
  const { classes } = dataset.target;
  if (classes.length === 0) return {};
  const rivals: Rivals = {
    SMOTE: () => predictAfter(untouched, resampled(dataset, fillClasses(untouched)), rows),
  };
  if (!learners[settings.model].ignoresWeights)
    rivals["balanced weights"] = () =>
      predictAfter(untouched, weighted(dataset, balancedWeights(dataset)), rows);
  if (classes.length === 2 && !metrics[settings.metric].needsProbabilities)
    rivals["moved threshold"] = () => movedThreshold(untouched, predictions);
  return rivals;
}
