import type { Exporter } from "../../export/exporter.ts";
import { definePolicy, rowByRow } from "../../export/policy.ts";
import type { WeightStep } from "./index.ts";

const WEIGHTED = `
class Weighted(BaseEstimator):
    """Fits the model with the weights that \`weigh\` gives its training rows."""

    def __init__(self, model, weigh):
        self.model, self.weigh = model, weigh

    def fit(self, X, y):
        self.model_ = clone(self.model).fit(X, y, sample_weight=self.weigh(asarray(X), asarray(y)))
        return self

    def predict(self, X):
        return self.model_.predict(X)

    def predict_proba(self, X):
        return self.model_.predict_proba(X)

    @property
    def classes_(self):
        return self.model_.classes_

    def __sklearn_tags__(self):
        return self.model.__sklearn_tags__()`;

const BY_POLICY = `
def weigh(X, y, **policy):
    """Doubtful rows get no weight, and the others their class's."""
    weights = zeros(len(y))
    for members, dropped, growth in classes_of(X, y, **policy):
        weights[members[dropped:]] = growth
    return weights / weights.mean()`;

const BALANCED = `
def weigh(X, y):
    return compute_sample_weight("balanced", y)`;

export const exportWeighting: Exporter<WeightStep> = ({ method, policy }, context) => {
  const { script } = context;
  if (method === "paper") throw rowByRow("weighting");
  if (!policy && method !== "balanced") return {};
  let weigh = script.name("weigh");
  if (policy) {
    weigh = script.call("functools.partial", definePolicy(policy, context), weigh);
    script.define(BY_POLICY, "numpy.zeros");
  } else script.define(BALANCED, "sklearn.utils.class_weight.compute_sample_weight");
  script.define(WEIGHTED, "numpy.asarray sklearn.base.BaseEstimator sklearn.base.clone");
  return { last: (learner) => script.call("Weighted", {}, learner(), weigh) };
};
