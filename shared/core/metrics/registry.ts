import { accuracy, balancedAccuracy, f1, geometricMean, matthews } from "./label-metrics.ts";
import type { Metric } from "./metric.ts";
import { logLoss, prAuc, rocAuc } from "./probability-metrics.ts";
import { explainedVariance, meanAbsoluteError, meanSquaredError, rSquared } from "./regression-metrics.ts";

export const metrics: Record<string, Metric> = {
  f1,
  accuracy,
  "balanced-accuracy": balancedAccuracy,
  "roc-auc": rocAuc,
  "pr-auc": prAuc,
  mcc: matthews,
  "g-mean": geometricMean,
  "log-loss": logLoss,
  mse: meanSquaredError,
  mae: meanAbsoluteError,
  r2: rSquared,
  "explained-variance": explainedVariance,
};
