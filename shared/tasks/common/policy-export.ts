// What the exports of sampling and weighting share: the Python of core/policy.

import { CHANCE_FLOOR } from "../../core/policy/ensemble.ts";
import { LEAST_KEPT, type Policy } from "../../core/policy/policy.ts";
import type { ExportContext } from "../../export/exporter.ts";

const OUT_OF_FOLD = `
def boosting_for(y):
    root = len(y) ** 0.5
    return dict(max_iter=60, max_leaf_nodes=int(min(31, max(4, root / 3))), min_samples_leaf=int(min(20, 1 + root / 4)), random_state=0)


def predictions_of(models, X, y, new, method):
    """For each new row, each model's prediction. Each model has a limit on its training rows."""
    known = lambda most: arange(len(y)) if len(y) <= most else train_test_split(arange(len(y)), train_size=most, random_state=0)[0]
    return stack([getattr(clone(model).fit(X[known(most)], y[known(most)]), method)(new) for model, most in models], axis=1)


def out_of_fold(models, X, y, folds, method):
    """The same for each row, from folds that did not hold it."""
    parts = [(held, predictions_of(models, X[train], y[train], X[held], method)) for train, held in folds.split(X, y)]
    return concatenate([values for _, values in parts])[concatenate([held for held, _ in parts]).argsort()]`;

const CLASS_MARGINS = `
def margins_of(X, y):
    """Each row's class, and the log-odds that an ensemble gives it, once the priors suit the metric. Last, its class for new rows."""
    labels, codes, sizes = unique(y, return_inverse=True, return_counts=True)
    if sizes.min() < 2:
        return codes, ones(len(y)), None
    models = [
        (HistGradientBoostingClassifier(**boosting_for(y)), 20000),
        (RandomForestClassifier(100, random_state=0), 8000),
        (KNeighborsClassifier(min(10, len(y) // 2), weights="distance"), 3000),
        (LogisticRegression(), 8000),
    ]
    members = out_of_fold(models, X, codes, StratifiedKFold(min(5, sizes.min()), shuffle=True, random_state=0), "predict_proba")
    logits = lambda each: log((each[:, :, 1] + ${CHANCE_FLOOR}) / (each[:, :, 0] + ${CHANCE_FLOOR}))
    stacker = make_pipeline(StandardScaler(), LogisticRegression()).fit(logits(members), codes) if len(labels) == 2 else None
    combined = lambda each: (stacker.predict_proba(logits(each)) if stacker else each.mean(1)) + ${CHANCE_FLOOR} / len(labels)
    odds = combined(members)
    named = [code for code, label in enumerate(labels) if meaning_of(text_of(label)) == meaning_of(POSITIVE)]
    scored = (named or [sizes.argmin()]) if len(labels) == 2 else arange(len(labels))
    powers = arange(11) / 10
    scores = array([score_of(codes, (odds / sizes**power).argmax(1), scored) for power in powers])
    priors = sizes ** powers[(-scores).argsort(kind="stable")[:3]].mean()
    odds = odds / priors
    own = odds[arange(len(y)), codes].copy()
    odds[arange(len(y)), codes] = 0
    return codes, log(own / odds.max(1)), lambda new: labels[(combined(predictions_of(models, X, codes, new, "predict_proba")) / priors).argmax(1)]`;

const VALUE_MARGINS = `
def margins_of(X, y):
    """One class, and a margin below 0 for the tenth of the rows that an ensemble misses most."""
    models = [
        (HistGradientBoostingRegressor(**boosting_for(y)), 20000),
        (RandomForestRegressor(100, random_state=0), 8000),
        (KNeighborsRegressor(min(10, len(y) // 2), weights="distance"), 3000),
    ]
    errors = abs(out_of_fold(models, X, y, KFold(5, shuffle=True, random_state=0), "predict").mean(1) - y)
    limit = quantile(errors, 0.9, method="higher")
    return zeros(len(y), int), 2 * (1 - errors / limit) if limit else -1.0 * (errors > 0), None`;

const CLASSES = `
def edited(X, codes, editing):
    """Whether each row is in a Tomek link (1), or has another class among its three nearest (2)."""
    if not editing:
        return zeros(len(X), bool)
    nearest = NearestNeighbors(n_neighbors=min(3, len(X) - 1)).fit(X).kneighbors()[1]
    strangers = codes[nearest] != codes[:, None]
    return strangers.any(1) if editing == 2 else strangers[:, 0] & (nearest[nearest[:, 0], 0] == arange(len(X)))


def classes_of(X, codes, margins, balance, clean_common, clean_rare, fade, editing):
    """For each class: its rows, the likeliest mislabelled first; how much each counts; and how much the class grows."""
    sizes, cleaned = bincount(codes), edited(X, codes, editing)
    for code, size in enumerate(sizes):
        members, rare = flatnonzero(codes == code), size < sizes.mean()
        members = members[margins[members].argsort(kind="stable")]
        goes = arange(size) < int(0.5 + (margins[members] < 0).sum() * (clean_rare if rare else clean_common))
        goes |= cleaned[members] & (not rare)
        goes &= goes.cumsum() <= int(${1 - LEAST_KEPT} * size)
        yield members, ~goes * expit(fade * margins[members]) / expit(fade * margins.max()), (sizes.max() / size) ** balance`;

/** By metric: the function to import, and the score. Any other metric gives way to F1, as it does in the search. */
const SCORES: Record<string, [string, string]> = {
  f1: ["f1_score", 'f1_score(codes, chosen, labels=scored, average="macro")'],
  accuracy: ["accuracy_score", "accuracy_score(codes, chosen)"],
  "balanced-accuracy": ["balanced_accuracy_score", "balanced_accuracy_score(codes, chosen)"],
  mcc: ["matthews_corrcoef", "matthews_corrcoef(codes, chosen)"],
  cost: [
    "confusion_matrix",
    "-confusion_matrix(codes == scored[0], chosen == scored[0]).ravel() @ [0, COST['fp'], COST['fn'], 0]",
  ],
  "g-mean": ["recall_score", "recall_score(codes, chosen, average=None).prod()"],
};

const IMPORTS = {
  both: `numpy.arange numpy.stack numpy.zeros scipy.special.expit sklearn.neighbors.NearestNeighbors
    numpy.bincount numpy.concatenate numpy.flatnonzero sklearn.base.clone
    sklearn.model_selection.train_test_split `,
  classification: `sklearn.ensemble.HistGradientBoostingClassifier
    numpy.log numpy.ones numpy.unique sklearn.ensemble.RandomForestClassifier
    sklearn.linear_model.LogisticRegression sklearn.model_selection.StratifiedKFold
    sklearn.neighbors.KNeighborsClassifier sklearn.pipeline.make_pipeline sklearn.preprocessing.StandardScaler`,
  regression: `sklearn.ensemble.HistGradientBoostingRegressor
    numpy.quantile sklearn.ensemble.RandomForestRegressor sklearn.model_selection.KFold
    sklearn.neighbors.KNeighborsRegressor`,
};

/** Defines `margins_of` and `classes_of`, and returns the keywords of the second. */
export function definePolicy(
  { balance, cleanCommon, cleanRare, fade, editing }: Policy,
  { script, recipe }: ExportContext,
): Record<string, number> {
  const { problem } = recipe.target;
  const { metric, cost, positive = "" } = recipe.training;
  script.define(OUT_OF_FOLD, IMPORTS.both);
  if (problem === "classification") {
    const [name, score] = SCORES[Object.hasOwn(SCORES, metric) ? metric : "f1"];
    script.constant("POSITIVE", positive);
    if (cost) script.constant("COST", script.call("dict", { ...cost }));
    script.define(`def score_of(codes, chosen, scored):\n    return ${score}`, `sklearn.metrics.${name}`);
  }
  script.define(problem === "classification" ? CLASS_MARGINS : VALUE_MARGINS, IMPORTS[problem]);
  script.define(CLASSES);
  return { balance, clean_common: cleanCommon, clean_rare: cleanRare, fade, editing };
}
