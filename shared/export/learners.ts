import { InputError, quote } from "../core/errors.ts";
import { learners } from "../core/learners/registry.ts";
import type { ParameterValues } from "../core/parameters.ts";
import { resolveParameters } from "../options/validation.ts";
import type { ExportContext } from "./exporter.ts";
import type { Script } from "./python.ts";
import { Code } from "./python.ts";

type Kind = "Classifier" | "Regressor";
type LearnerExporter = (script: Script, settings: ParameterValues, kind: Kind) => Code;

// Our settings say "no limit" with 0, and scikit-learn's with None.
const tree: LearnerExporter = (script, { maxDepth }, kind) =>
  script.call(`sklearn.tree.DecisionTree${kind}`, { max_depth: maxDepth || null, random_state: 0 });

const boosting: LearnerExporter = (script, settings, kind) =>
  script.call(`xgboost.XGB${kind}`, {
    n_estimators: settings.rounds,
    learning_rate: settings.learningRate,
    max_depth: settings.maxDepth,
    min_child_weight: settings.minChildWeight,
    reg_lambda: settings.lambda,
    gamma: settings.gamma,
  });

const WITH_ANY_LABELS = `
class LabelledXGBClassifier(XGBClassifier):
    """XGBClassifier for any labels. XGBoost itself takes only numbers from 0."""

    def fit(self, X, y, **options):
        self.__dict__.pop("labels_", None)
        labels, codes = unique(y, return_inverse=True)
        super().fit(X, codes, **options)
        self.labels_ = labels
        return self

    def predict(self, X, **options):
        return self.labels_[super().predict(X, **options)]

    @property
    def classes_(self):
        return self.labels_ if "labels_" in self.__dict__ else super().classes_`;

/** The same call, of a subclass. */
export function asSubclass({ open, items, close }: Code, subclassOf: (base: string) => string): Code {
  return new Code(`${subclassOf(open.slice(0, -1))}(`, items, close);
}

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
  boosting,
  xgboost: boosting,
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
  const learner = learnerExporters[model](script, settings, kind);
  const areNumbered = recipe.target.classes.every((label, position) => label === String(position));
  if (learnerExporters[model] !== boosting || areNumbered) return learner;
  script.define(WITH_ANY_LABELS, "numpy.unique");
  return asSubclass(learner, () => "LabelledXGBClassifier");
}
