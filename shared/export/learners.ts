import { InputError, quote } from "../core/errors.ts";
import { learners } from "../core/learners/registry.ts";
import type { ParameterValues } from "../core/parameters.ts";
import { resolveParameters } from "../options/validation.ts";
import type { ExportContext } from "./exporter.ts";
import { type Code, type Script, tuple } from "./python.ts";

type Kind = "Classifier" | "Regressor";
type LearnerExporter = (script: Script, settings: ParameterValues, kind: Kind) => Code;

// Our settings say "no limit" with 0, and scikit-learn's with None.
const tree: LearnerExporter = (script, { maxDepth }, kind) =>
  script.call(`sklearn.tree.DecisionTree${kind}`, { max_depth: maxDepth || null, random_state: 0 });

const learnerExporters: Record<string, LearnerExporter> = {
  cart: tree,
  "ml-cart": tree,
  gnb: (script, { smoothing }) => script.call("sklearn.naive_bayes.GaussianNB", { var_smoothing: smoothing }),
  linear: (script) => script.call("sklearn.linear_model.LinearRegression"),
  logistic: (script, { c, maxIterations, tolerance }) =>
    script.call("sklearn.linear_model.LogisticRegression", { C: c, max_iter: maxIterations, tol: tolerance }),
  knn: (script, { k, votes, distance }, kind) =>
    script.call(`sklearn.neighbors.KNeighbors${kind}`, {
      n_neighbors: k,
      // None means the same, and avoids a shortcut in scikit-learn 1.8 that fails on text labels.
      weights: votes === "uniform" ? null : votes,
      metric: distance,
    }),
  forest: (script, settings, kind) =>
    script.call(`sklearn.ensemble.RandomForest${kind}`, {
      n_estimators: settings.trees,
      criterion: kind === "Classifier" ? settings.criterion : undefined,
      max_depth: settings.maxDepth || null,
      max_features: settings.splitColumns || (kind === "Classifier" ? "sqrt" : null),
      min_samples_split: settings.minSplitRows,
      max_leaf_nodes: settings.maxLeaves || null,
      bootstrap: settings.bootstrap,
      random_state: 0,
    }),
  mlp: (script, settings, kind) =>
    script.call(`sklearn.neural_network.MLP${kind}`, {
      hidden_layer_sizes: [settings.units],
      alpha: settings.alpha,
      learning_rate_init: settings.learningRate,
      batch_size: settings.batchRows,
      max_iter: settings.maxEpochs,
      tol: settings.tolerance,
      random_state: 0,
    }),
  boosting(script, settings, kind) {
    const booster = script.call(`xgboost.XGB${kind}`, {
      n_estimators: settings.rounds,
      learning_rate: settings.learningRate,
      max_depth: settings.maxDepth,
      min_child_weight: settings.minChildWeight,
      reg_lambda: settings.lambda,
      gamma: settings.gamma,
    });
    if (kind === "Regressor") return booster;
    // XGBoost takes only labels numbered from 0. A vote of one numbers them, and changes nothing else.
    return script.call("sklearn.ensemble.VotingClassifier", { voting: "soft" }, [tuple("xgboost", booster)]);
  },
};

export function exportLearner({ script, recipe }: ExportContext): Code {
  const { name: model, options } = recipe.model;
  if (!Object.hasOwn(learnerExporters, model)) {
    throw new InputError(
      `The model ${quote(model)} has no counterpart in scikit-learn. Run the job with another --model to export it.`,
    );
  }
  const settings = resolveParameters(model, learners[model].parameters, options);
  const kind = recipe.target.problem === "classification" ? "Classifier" : "Regressor";
  return learnerExporters[model](script, settings, kind);
}
