import { InputError, quote } from "../core/errors.ts";
import { learners } from "../core/learners/registry.ts";
import { resolveParameters } from "../options/validation.ts";
import { exportBoosting } from "./boosting.ts";
import type { ExportContext, LearnerExporter } from "./exporter.ts";
import { asSubclass } from "./exporter.ts";
import type { Code } from "./python.ts";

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
};

export function exportLearner(context: ExportContext): Code {
  const { script, recipe } = context;
  const { name: model, options } = recipe.model;
  const boosts = ["boosting", "xgboost", "lightgbm"].includes(model);
  if (!boosts && !Object.hasOwn(learnerExporters, model)) {
    throw new InputError(
      `The model ${quote(model)} has no counterpart in scikit-learn. Run the job with another --model to export it.`,
    );
  }
  const settings = resolveParameters(model, learners[model].parameters, options);
  const kind = recipe.target.problem === "classification" ? "Classifier" : "Regressor";
  return boosts ? exportBoosting(context, settings, kind) : learnerExporters[model](script, settings, kind);
}

const thresholdedClass = (base: string): string => `
class Thresholded${base}(${base}):
    """Predicts POSITIVE from a probability of THRESHOLD."""

    def predict(self, X, **options):
        positive = [meaning_of(text_of(label)) == meaning_of(POSITIVE) for label in self.classes_].index(True)
        chosen = self.predict_proba(X)[:, positive] >= THRESHOLD
        return self.classes_[where(chosen, positive, 1 - positive)]`;

export function withThreshold(learner: Code, { script, recipe: { model, training } }: ExportContext): Code {
  if (model.threshold === undefined) return learner;
  script.constant("POSITIVE", training.positive ?? "");
  script.constant("THRESHOLD", model.threshold);
  return asSubclass(learner, (base) => {
    script.define(thresholdedClass(base), "numpy.where");
    return `Thresholded${base}`;
  });
}
