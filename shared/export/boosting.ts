import { REFIT_STRETCH } from "../core/learners/boosting/booster.ts";
import type { Library } from "../core/learners/boosting/libraries.ts";
import { LIGHTGBM, settingsOf, XGBOOST } from "../core/learners/boosting/libraries.ts";
import { leavesOfMembers, MOST_LEAVES } from "../core/learners/boosting/settings.ts";
import type { ParameterValues } from "../core/parameters.ts";
import type { ExportContext, Kind, LearnerExporter } from "./exporter.ts";
import { asSubclass } from "./exporter.ts";
import type { Code, Value } from "./python.ts";

/** The settings that differ from the library's defaults, under its names. */
function libraryKeywords({ entries }: Library, settings: ParameterValues): Record<string, Value> {
  return Object.fromEntries(Object.entries(settings).filter(([name, value]) => value !== entries[name][1]));
}

const xgboost: LearnerExporter = (script, settings, kind) =>
  script.call(`xgboost.XGB${kind}`, { ...libraryKeywords(XGBOOST, settings), enable_categorical: true });

const lightgbm: LearnerExporter = (script, settings, kind) =>
  script.call(`lightgbm.LGBM${kind}`, { ...libraryKeywords(LIGHTGBM, settings), verbose: -1 });

/** Our own settings, as LightGBM's. */
const boosting: LearnerExporter = (script, options, kind) => {
  const settings = settingsOf(options);
  const named = Object.entries(LIGHTGBM.entries).map(([name, [setting]]) => [name, settings[setting]]);
  const unlimited = {
    max_depth: settings.maxDepth || -1,
    num_leaves: settings.maxLeaves || MOST_LEAVES,
    subsample_freq: +(settings.rowShare < 1),
  };
  return lightgbm(script, { ...Object.fromEntries(named), ...unlimited }, kind);
};

/** How each library is given the rows that stop it, and asked for its best round. */
const STOPPING = {
  XGB: ["sample_weight_eval_set=[weights[held]], verbose=False", "trial.best_iteration + 1"],
  LGBM: ["eval_sample_weight=[weights[held]]", "trial.best_iteration_"],
};

function stoppedClass(base: string, library: keyof typeof STOPPING): string {
  const [keywords, best] = STOPPING[library];
  return `
class Stopped${base}(${base}):
    """Holds fifths of the rows back to find the number of rounds, and then fits on all of them."""

    def fit(self, X, y, sample_weight=None, **options):
        y, weights = asarray(y), ones(len(y)) if sample_weight is None else asarray(sample_weight, float)
        order = default_rng(0).permutation(len(y))
        if is_classifier(self):
            order = order[y[order].argsort(kind="stable")]
            codes = unique(y, return_inverse=True)[1]
            # Every class must stay in the fit.
            order = order[bincount(codes)[codes[order]] > 1]
        given, rounds = self.get_params(), []
        for held in (order[fifth::5] for fifth in range(STOPPING_FOLDS)):
            known, answers = setdiff1d(arange(len(y)), held), codes if is_classifier(self) else y
            rows = DataFrame(X).iloc
            trial = ${library}${base.endsWith("Regressor") ? "Regressor" : "Classifier"}(**given)
            trial.fit(rows[known], answers[known], sample_weight=weights[known], eval_set=[(rows[held], answers[held])], ${keywords})
            rounds.append(${best})
        self.set_params(n_estimators=min(given["n_estimators"], ceil(${REFIT_STRETCH} * sum(rounds) / len(rounds))), early_stopping_rounds=None)
        super().fit(X, y, sample_weight=weights, **options)
        return self.set_params(n_estimators=given["n_estimators"], early_stopping_rounds=given["early_stopping_rounds"])`;
}

function averagedClass(base: string, kind: Kind): string {
  const method = kind === "Classifier" ? "predict_proba" : "predict";
  return `
class Averaged${base}(${base}):
    """Averages itself with more members, each with its own draws and size of tree."""

    def fit(self, X, y, **options):
        own = [dict(num_leaves=max(2, round(factor * self.num_leaves)), random_state=1 + at) for at, factor in enumerate(LEAF_FACTORS)]
        self.others_ = [${base}(**self.get_params() | each).fit(X, y, **options) for each in own]
        return super().fit(X, y, **options)

    def ${method}(self, X, **options):
        return mean([each.${method}(X, **options) for each in [super(), *self.others_]], axis=0)`;
}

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

/** Each library's own class, or a subclass of it that takes any labels or stops early. */
export function exportBoosting(
  { script, recipe }: ExportContext,
  settings: ParameterValues,
  kind: Kind,
): Code {
  const model = recipe.model.name;
  let learner = ({ boosting, xgboost, lightgbm }[model] as LearnerExporter)(script, settings, kind);
  if (model === "xgboost" && recipe.target.classes.some((label, position) => label !== String(position))) {
    script.define(WITH_ANY_LABELS, "numpy.unique");
    learner = asSubclass(learner, () => "LabelledXGBClassifier");
  }
  if (settings.patience || settings.early_stopping_rounds) {
    script.constant("STOPPING_FOLDS", settings.stoppingFolds ?? 1);
    learner = asSubclass(learner, (base) => {
      script.define(
        stoppedClass(base, model === "xgboost" ? "XGB" : "LGBM"),
        "math.ceil numpy.arange numpy.asarray numpy.bincount numpy.ones numpy.random.default_rng numpy.setdiff1d numpy.unique sklearn.base.is_classifier",
      );
      return `Stopped${base}`;
    });
  }
  if (!(Number(settings.members) > 1)) return learner;
  const [own, ...others] = leavesOfMembers(settingsOf(settings));
  script.constant(
    "LEAF_FACTORS",
    others.map((leaves) => Number((leaves / own || 1).toFixed(3))),
  );
  return asSubclass(learner, (base) => {
    script.define(averagedClass(base, kind), "numpy.mean");
    return `Averaged${base}`;
  });
}
