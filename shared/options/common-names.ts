// What people and other libraries call our models and metrics.

export const MODEL_NAMES = {
  cart: "tree decision-tree dt",
  gnb: "naive-bayes nb gaussian-nb",
  linear: "linear-regression ols",
  logistic: "logistic-regression logreg logit",
  knn: "nearest-neighbours nearest-neighbors kneighbors",
  forest: "rf random-forest randomforest",
  mlp: "neural-network nn perceptron",
  boosting: "gbm gbdt gradient-boosting",
  xgboost: "xgb",
  lightgbm: "lgbm lgb",
};

export const METRIC_NAMES = {
  f1: "f1-score f-score f1-macro",
  accuracy: "acc",
  "roc-auc": "auc auroc roc roc-auc-ovr",
  "pr-auc": "average-precision ap auprc aucpr",
  mcc: "matthews matthews-corrcoef",
  "g-mean": "gmean geometric-mean",
  "log-loss": "logloss cross-entropy neg-log-loss binary-logloss multi-logloss mlogloss",
  rmse: "root-mean-squared-error neg-root-mean-squared-error",
  mse: "mean-squared-error neg-mean-squared-error l2",
  mae: "mean-absolute-error neg-mean-absolute-error l1",
  mape: "mean-absolute-percentage-error",
  r2: "r-squared r2-score r²",
};
