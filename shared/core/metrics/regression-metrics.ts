import { dot } from "../numeric/arrays.ts";
import { type Metric, type Truth, weightedMean } from "./metric.ts";

/** `score` may overwrite the residuals. `spread` is the answers' variance. */
function residualMetric(
  higherIsBetter: boolean,
  score: (residuals: Float64Array, truth: Truth, spread: number) => number,
): Metric {
  return {
    problem: "regression",
    higherIsBetter,
    needsProbabilities: false,
    prepare(truth) {
      const answers = truth.values;
      const residuals = new Float64Array(answers.length);
      const spread = varianceOf(answers.slice(), truth);
      return ({ values }) => {
        for (let row = 0; row < answers.length; row++) residuals[row] = answers[row] - values[row];
        return score(residuals, truth, spread);
      };
    },
  };
}

function meanSquare(residuals: Float64Array, { weights }: Truth): number {
  if (!weights) return dot(residuals, residuals) / residuals.length;
  for (let row = 0; row < residuals.length; row++) residuals[row] *= residuals[row];
  return weightedMean(residuals, weights);
}

function varianceOf(residuals: Float64Array, truth: Truth): number {
  const centre = weightedMean(residuals, truth.weights);
  for (let row = 0; row < residuals.length; row++) residuals[row] -= centre;
  return meanSquare(residuals, truth);
}

function meanAbsolute(residuals: Float64Array, { weights }: Truth): number {
  for (let row = 0; row < residuals.length; row++) residuals[row] = Math.abs(residuals[row]);
  return weightedMean(residuals, weights);
}

export const meanSquaredError: Metric = residualMetric(false, meanSquare);

export const rootMeanSquaredError: Metric = residualMetric(false, (residuals, truth) =>
  Math.sqrt(meanSquare(residuals, truth)),
);

export const meanAbsoluteError: Metric = residualMetric(false, meanAbsolute);

/** As a fraction. It is not finite if an answer is 0. */
export const meanAbsolutePercentageError: Metric = residualMetric(false, (residuals, truth) => {
  for (let row = 0; row < residuals.length; row++) residuals[row] /= truth.values[row];
  return meanAbsolute(residuals, truth);
});

export const rSquared: Metric = residualMetric(
  true,
  (residuals, truth, spread) => 1 - meanSquare(residuals, truth) / spread,
);

export const explainedVariance: Metric = residualMetric(
  true,
  (residuals, truth, spread) => 1 - varianceOf(residuals, truth) / spread,
);
