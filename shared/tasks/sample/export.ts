import type { Exporter } from "../../export/exporter.ts";
import { definePolicy, rowByRow } from "../../export/policy.ts";
import type { SampleStep } from "./index.ts";

const CLASSICS: Record<string, string> = {
  tomek: "imblearn.under_sampling.TomekLinks",
  enn: "imblearn.under_sampling.EditedNearestNeighbours",
  smote: "imblearn.over_sampling.SMOTE",
  borderline: "imblearn.over_sampling.BorderlineSMOTE",
  "smote-tomek": "imblearn.combine.SMOTETomek",
  "smote-enn": "imblearn.combine.SMOTEENN",
};

const RESAMPLE = `
def resample(X, y, fill, under_sample_only, **policy):
    """Drops the most doubtful rows of each class, then mixes new rows from neighbours that were kept."""
    X, y, random = asarray(X), asarray(y), default_rng(0)
    points, classes = scale(X), list(classes_of(X, y, **policy))
    rows, targets = [], []
    for members, dropped, growth in classes:
        size, kept = len(members), members[dropped:]
        if under_sample_only:
            kept = kept[random.random(len(kept)) < growth / max(each[2] for each in classes)]
        rows.append(X[kept])
        targets.append(y[kept])
        if under_sample_only or size == 1:
            continue
        nearest = NearestNeighbors(n_neighbors=min(5, size - 1)).fit(points[members]).kneighbors()[1]
        parents = random.integers(size, size=round(size * (growth * (1 + fill) - 1)))
        others = nearest[parents, random.integers(nearest.shape[1], size=len(parents))]
        both_kept = (parents >= dropped) & (others >= dropped)
        parents, others = members[parents[both_kept]], members[others[both_kept]]
        gaps = random.random(len(parents))
        rows.append(X[parents] + gaps[:, None] * (X[others] - X[parents]))
        targets.append(y[parents] + gaps * (y[others] - y[parents]) if len(classes) == 1 else y[parents])
    return concatenate(rows), concatenate(targets)`;

export const exportSampling: Exporter<SampleStep> = ({ method, policy, underSampleOnly }, context) => {
  const { script } = context;
  if (method === "paper") throw rowByRow("sampling");
  if (Object.hasOwn(CLASSICS, method)) {
    const seeded = CLASSICS[method].includes("SMOTE");
    return { steps: [["sample", script.call(CLASSICS[method], { random_state: seeded ? 0 : undefined })]] };
  }
  if (!policy) return {};
  const keywords = {
    ...definePolicy(policy, context),
    fill: policy.fill,
    under_sample_only: underSampleOnly,
  };
  script.define(
    RESAMPLE,
    "numpy.asarray numpy.concatenate numpy.random.default_rng sklearn.neighbors.NearestNeighbors",
  );
  const sampler = script.call("imblearn.FunctionSampler", {
    func: script.name("resample"),
    kw_args: script.call("dict", keywords),
    validate: false,
  });
  return { steps: [["sample", sampler]] };
};
