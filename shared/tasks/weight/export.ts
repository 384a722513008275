import { rowByRow } from "../../core/policy/again.ts";
import type { Exporter } from "../../export/exporter.ts";
import { definePolicy } from "../common/policy-export.ts";
import type { WeightStep } from "./search/index.ts";

const weightedClass = (base: string): string => `
class Weighted${base}(${base}):
    """It weighs its own training rows. Any weights that it is given multiply those."""

    def fit(self, X, y, sample_weight=None, **options):
        numbers = get_dummies(DataFrame(X), dtype=float)
        numbers = numbers.fillna(numbers.mean()).fillna(0).to_numpy()
        weights = weigh(numbers, asarray(y), **POLICY) * (1 if sample_weight is None else asarray(sample_weight))
        return super().fit(X, y, sample_weight=weights, **options)`;

const BY_POLICY = `
def weigh(X, y, **policy):
    """A row weighs its class's growth, times how far its label is trusted."""
    weights, points = zeros(len(y)), scale(X)
    codes, margins, _ = margins_of(points, y)
    for members, trust, growth in classes_of(points, codes, margins, **policy):
        weights[members] = trust * growth
    return weights / weights.mean()`;

const BALANCED = `
def weigh(X, y):
    return compute_sample_weight("balanced", y)`;

export const exportWeighting: Exporter<WeightStep> = ({ method, policy }, context) => {
  const { script } = context;
  if (method === "paper") throw rowByRow();
  if (!policy && method !== "balanced") return {};
  script.constant("POLICY", script.call("dict", policy && definePolicy(policy, context)));
  if (policy) script.define(BY_POLICY, "numpy.zeros sklearn.preprocessing.scale");
  else script.define(BALANCED, "sklearn.utils.class_weight.compute_sample_weight");
  return {
    subclass(base) {
      script.define(weightedClass(base), "numpy.asarray pandas.get_dummies");
      return `Weighted${base}`;
    },
  };
};
