import { InputError } from "../core/errors.ts";
import type { SampleStep } from "../job/tasks/sample.ts";
import type { Exporter } from "./exporter.ts";

const CLASSICS: Record<string, string> = {
  tomek: "imblearn.under_sampling.TomekLinks",
  enn: "imblearn.under_sampling.EditedNearestNeighbours",
  smote: "imblearn.over_sampling.SMOTE",
  borderline: "imblearn.over_sampling.BorderlineSMOTE",
  "smote-tomek": "imblearn.combine.SMOTETomek",
  "smote-enn": "imblearn.combine.SMOTEENN",
};

const CLASS_MARGINS = `
def margins_of(X, y):
    """Each row's class, and a margin below 0 if three other models get it wrong."""
    _, codes, sizes = unique(y, return_inverse=True, return_counts=True)
    judges = RandomForestClassifier(30, random_state=0), KNeighborsClassifier(min(10, len(y) // 2), weights="distance")
    judges += (LogisticRegression(),)
    folds = StratifiedKFold(min(5, sizes.min()), shuffle=True, random_state=0)
    odds = sum(cross_val_predict(judge, X, codes, cv=folds, method="predict_proba") for judge in judges)
    tilted = (odds / sizes ** (tilt / 10) for tilt in range(11))
    odds = max(tilted, key=lambda each: f1_score(codes, each.argmax(1), average="macro"))
    own = odds[arange(len(y)), codes].copy()
    odds[arange(len(y)), codes] = 0
    return codes, (own - odds.max(1)) / (own + odds.max(1))`;

const VALUE_MARGINS = `
def margins_of(X, y):
    """One class, and a margin below 0 for the tenth of the rows that a forest and its neighbours miss most."""
    judges = RandomForestRegressor(30, random_state=0), KNeighborsRegressor(min(10, len(y) // 2), weights="distance")
    folds = KFold(5, shuffle=True, random_state=0)
    errors = abs(sum(cross_val_predict(judge, X, y, cv=folds) for judge in judges) / 2 - y)
    return zeros(len(y), int), quantile(errors, 0.9) - errors`;

const RESAMPLE = `
def resample(X, y, balance, clean_common, clean_rare, fill, under_sample_only):
    """Drops the most doubtful rows of each class, then mixes new rows from neighbours that were kept."""
    X, y, random = asarray(X), asarray(y), default_rng(0)
    points = scale(X)
    codes, margins = margins_of(points, y)
    sizes = bincount(codes)
    growths = (sizes.max() / sizes) ** balance
    rows, targets = [], []
    for code, size in enumerate(sizes):
        members = flatnonzero(codes == code)
        members = members[margins[members].argsort()]
        share = clean_rare if size < sizes.mean() else clean_common
        dropped = min(round(share * (margins[members] < 0).sum()), int(0.6 * size))
        kept = members[dropped:]
        if under_sample_only:
            kept = kept[random.random(len(kept)) < growths[code] / growths.max()]
        rows.append(X[kept])
        targets.append(y[kept])
        if under_sample_only or size == 1:
            continue
        nearest = NearestNeighbors(n_neighbors=min(5, size - 1)).fit(points[members]).kneighbors()[1]
        parents = random.integers(size, size=round(size * (growths[code] * (1 + fill) - 1)))
        others = nearest[parents, random.integers(nearest.shape[1], size=len(parents))]
        both_kept = (parents >= dropped) & (others >= dropped)
        parents, others = members[parents[both_kept]], members[others[both_kept]]
        gaps = random.random(len(parents))
        rows.append(X[parents] + gaps[:, None] * (X[others] - X[parents]))
        targets.append(y[parents] + gaps * (y[others] - y[parents]) if len(sizes) == 1 else y[parents])
    return concatenate(rows), concatenate(targets)`;

const prefixed = (module: string, names: string): string[] =>
  names.split(" ").map((name) => `${module}.${name}`);

const IMPORTS = {
  both: [
    ...prefixed("numpy", "asarray bincount concatenate flatnonzero random.default_rng"),
    ...prefixed(
      "sklearn",
      "model_selection.cross_val_predict neighbors.NearestNeighbors preprocessing.scale",
    ),
  ],
  classification: [
    ...prefixed("numpy", "arange unique"),
    ...prefixed(
      "sklearn",
      "ensemble.RandomForestClassifier linear_model.LogisticRegression metrics.f1_score model_selection.StratifiedKFold neighbors.KNeighborsClassifier",
    ),
  ],
  regression: [
    ...prefixed("numpy", "quantile zeros"),
    ...prefixed(
      "sklearn",
      "ensemble.RandomForestRegressor model_selection.KFold neighbors.KNeighborsRegressor",
    ),
  ],
};

export const exportSampling: Exporter<SampleStep> = (
  { method, policy, underSampleOnly },
  { script, recipe },
) => {
  if (method === "paper") {
    throw new InputError(
      "The paper's sampling picks single rows, which no rule can repeat. Train on the job's data file instead.",
    );
  }
  if (Object.hasOwn(CLASSICS, method)) {
    const seeded = CLASSICS[method].includes("SMOTE");
    return { steps: [["sample", script.call(CLASSICS[method], { random_state: seeded ? 0 : undefined })]] };
  }
  if (!policy) return {};
  const { problem } = recipe.target;
  for (const path of [...IMPORTS.both, ...IMPORTS[problem]]) script.name(path);
  script.define(problem === "classification" ? CLASS_MARGINS : VALUE_MARGINS);
  script.define(RESAMPLE);
  const { balance, cleanCommon, cleanRare, fill } = policy;
  const settings = script.call("dict", {
    balance,
    clean_common: cleanCommon,
    clean_rare: cleanRare,
    fill,
    under_sample_only: underSampleOnly,
  });
  const sampler = script.call("imblearn.FunctionSampler", {
    func: script.name("resample"),
    kw_args: settings,
    validate: false,
  });
  return { steps: [["sample", sampler]] };
};
