import { predictSample } from "../../tasks/sample/search/index.ts";
import { filterScores } from "../../tasks/select/search/filters.ts";
import type { Selection } from "../../tasks/select/search/selection.ts";
import { balancedWeights } from "../../tasks/weight/search/policy.ts";
import type { Finding } from "../chain/task-search.ts";
import type { Predictions } from "../learners/learner.ts";
import { learners } from "../learners/registry.ts";
import { type MethodContext, streamOf } from "../methods/method.ts";
import { predictWith, prepareScorer } from "../methods/scoring.ts";
import { flipSign } from "../metrics/metric.ts";
import { metrics } from "../metrics/registry.ts";
import { argmin, argsortDown, gather, range, sum } from "../numeric/arrays.ts";
import { anovaF } from "../operators/filters.ts";
import { fillClasses } from "../resampling/classics.ts";
import type { NewRows } from "../table/held-out.ts";
import { crossValidation } from "../table/splits.ts";

export const UNTOUCHED = "untouched";

const THRESHOLD_FOLDS = 3;
const THRESHOLDS_TRIED = 100;

/** The columns with the best ANOVA F, as many as the search kept. */
function filtered(finding: Finding, rows: NewRows): Predictions {
  const scores = filterScores(finding.dataset, anovaF);
  const features = new Uint8Array(scores.length);
  const size = sum((finding.answer as Selection).features);
  for (const feature of argsortDown(scores).slice(0, size)) features[feature] = 1;
  return predictWith(finding, rows, { features });
}

/** The untouched model, deciding at the probability that scores best in cross-validation. */
function movedThreshold(context: MethodContext, untouched: Predictions): Predictions {
  const { dataset, settings } = context;
  const splits = crossValidation(dataset, THRESHOLD_FOLDS, streamOf(context, "threshold"));
  const secondClass = ({ values, probabilities }: Predictions): Float64Array =>
    probabilities.subarray(values.length);
  const chances = splits.flatMap(({ train, validation }) => {
    const inner = { ...context, dataset: { ...dataset, labelled: train } };
    return [...secondClass(predictWith(inner, { columns: dataset.features, rows: validation }, {}))];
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

function rebalanced(
  context: MethodContext,
  rows: NewRows,
  untouched: Predictions,
): Record<string, Predictions> {
  const { dataset, settings } = context;
  const baselines: Record<string, Predictions> = {
    SMOTE: predictSample(context, fillClasses(context), rows),
  };
  if (!learners[settings.model].ignoresWeights) {
    const weights = gather(balancedWeights(dataset).weights, dataset.labelled);
    baselines["balanced weights"] = predictWith(context, rows, { weights });
  }
  if (dataset.target.classes.length === 2 && !metrics[settings.metric].needsProbabilities) {
    baselines["moved threshold"] = movedThreshold(context, untouched);
  }
  return baselines;
}

/** What a user could have had in a moment, for the kinds of change that the steps make. */
export function baselinesFor(findings: Finding[], rows: NewRows): Record<string, Predictions> {
  const [first] = findings;
  const untouched = predictWith(first, rows, {});
  const selects = first.settings.task === "select";
  const changesMore = findings.some(({ settings }) => settings.task !== "select");
  return {
    [UNTOUCHED]: untouched,
    ...(selects && { "ANOVA filter": filtered(first, rows) }),
    ...(changesMore &&
      first.dataset.target.problem === "classification" &&
      rebalanced(first, rows, untouched)),
  };
}
