import { variance } from "../numeric/arrays.ts";
import type { Metric } from "./metric.ts";

function residualMetric(
  higherIsBetter: boolean,
  score: (residuals: Float64Array, spread: number) => number,
): Metric {
  return {
    problem: "regression",
    higherIsBetter,
    needsProbabilities: false,
    prepare({ values: answers }) {
      const residuals = new Float64Array(answers.length);
      const spread = variance(answers);
      return ({ values }) => {
        for (let row = 0; row < answers.length; row++) residuals[row] = answers[row] - values[row];
        return score(residuals, spread);
      };
    },
  };
}

function meanSquare(residuals: Float64Array): number {
  let total = 0;
  for (let row = 0; row < residuals.length; row++) total += residuals[row] * residuals[row];
  return total / residuals.length;
}

function meanSize(residuals: Float64Array): number {
  let total = 0;
  for (let row = 0; row < residuals.length; row++) total += Math.abs(residuals[row]);
  return total / residuals.length;
}

export const meanSquaredError: Metric = residualMetric(false, meanSquare);

export const meanAbsoluteError: Metric = residualMetric(false, meanSize);

export const rSquared: Metric = residualMetric(
  true,
  (residuals, spread) => 1 - meanSquare(residuals) / spread,
);

export const explainedVariance: Metric = residualMetric(
  true,
  (residuals, spread) => 1 - variance(residuals) / spread,
);
