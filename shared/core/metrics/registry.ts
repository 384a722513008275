import { accuracy, balancedAccuracy, f1, geometricMean, matthews, meanCost } from "./label-metrics.ts";
import type { Metric } from "./metric.ts";
import { logLoss, prAuc, rocAuc } from "./probability-metrics.ts";
import {
  explainedVariance,
  meanAbsoluteError,
  meanAbsolutePercentageError,
  meanSquaredError,
  rootMeanSquaredError,
  rSquared,
} from "./regression-metrics.ts";

export const metrics: Record<string, Metric> = {
  f1,
  accuracy,
  "balanced-accuracy": balancedAccuracy,
  "roc-auc": rocAuc,
  "pr-auc": prAuc,
  mcc: matthews,
  "g-mean": geometricMean,
  "log-loss": logLoss,
  cost: meanCost,
  rmse: rootMeanSquaredError,
  mse: meanSquaredError,
  mae: meanAbsoluteError,
  mape: meanAbsolutePercentageError,
  r2: rSquared,
  "explained-variance": explainedVariance,
};
