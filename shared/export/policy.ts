// What the exports of sampling and weighting share: the Python of core/tasks/policy.

import { InputError } from "../core/errors.ts";
import type { Policy } from "../core/policy/policy.ts";
import type { ExportContext } from "./exporter.ts";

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

const CLASSES = `
def classes_of(X, y, balance, clean_common, clean_rare):
    """For each class: its rows, the most doubtful first; how many of them to drop; and how much it grows."""
    codes, margins = margins_of(scale(X), y)
    sizes = bincount(codes)
    for code, size in enumerate(sizes):
        members = flatnonzero(codes == code)
        wrong = (margins[members] < 0).sum()
        dropped = min(round(wrong * (clean_rare if size < sizes.mean() else clean_common)), int(0.6 * size))
        yield members[margins[members].argsort()], dropped, (sizes.max() / size) ** balance`;

const IMPORTS = {
  both: "numpy.bincount numpy.flatnonzero sklearn.model_selection.cross_val_predict sklearn.preprocessing.scale",
  classification: `numpy.arange numpy.unique sklearn.ensemble.RandomForestClassifier sklearn.metrics.f1_score
    sklearn.linear_model.LogisticRegression sklearn.model_selection.StratifiedKFold sklearn.neighbors.KNeighborsClassifier`,
  regression: `numpy.quantile numpy.zeros sklearn.ensemble.RandomForestRegressor sklearn.model_selection.KFold
    sklearn.neighbors.KNeighborsRegressor`,
};

/** Defines `classes_of`, and returns its keywords. */
export function definePolicy(
  { balance, cleanCommon, cleanRare }: Policy,
  { script, recipe }: ExportContext,
): Record<string, number> {
  const { problem } = recipe.target;
  script.define(problem === "classification" ? CLASS_MARGINS : VALUE_MARGINS, IMPORTS[problem]);
  script.define(CLASSES, IMPORTS.both);
  return { balance, clean_common: cleanCommon, clean_rare: cleanRare };
}

export function rowByRow(noun: string): InputError {
  return new InputError(
    `The paper's ${noun} picks single rows, which no rule can repeat. Train on the job's data file instead.`,
  );
}
