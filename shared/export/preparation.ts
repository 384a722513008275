import { learners } from "../core/learners/registry.ts";
import { LEAST_ROWS_A_LEVEL, USUAL_INDICATORS } from "../core/preparation/fit.ts";
import type { Preparation } from "../core/preparation/preparation.ts";
import type { ColumnKind } from "../core/table/schema.ts";
import { namesOf } from "../core/table/table.ts";
import type { ExportContext, NamedStep } from "./exporter.ts";
import { type Code, type Script, tuple } from "./python.ts";

/** An estimator for each type of column. Each is made only if the recipe has such columns. */
interface ByType {
  number(): Code;
  category(): Code;
}

export function exportImputer(script: Script, strategy: string): Code {
  return script.call("sklearn.impute.SimpleImputer", { strategy, keep_empty_features: true });
}

/** One encoder serves all the categories, so its limit is that of the one which got the most indicators here. */
export function exportPooledOneHot(script: Script, fitted: Preparation[]): Code {
  const widths = fitted.map((each) =>
    each.type === "category" && !each.native ? each.levels.length + 1 : 0,
  );
  return script.call("sklearn.preprocessing.OneHotEncoder", {
    min_frequency: LEAST_ROWS_A_LEVEL,
    max_categories: Math.max(USUAL_INDICATORS, ...widths),
    handle_unknown: "infrequent_if_exist",
    sparse_output: false,
  });
}

function exportWords(script: Script): Code {
  return script.call("sklearn.feature_extraction.text.CountVectorizer", {
    binary: true,
    min_df: LEAST_ROWS_A_LEVEL,
    max_features: USUAL_INDICATORS,
  });
}

/** Gives the numbers, then the categories, then the words of each text. */
export function exportColumns({ script, columns }: ExportContext, estimators: ByType): NamedStep {
  const namesWith = (...types: ColumnKind[]): string[] =>
    namesOf(columns.filter(({ type }) => types.includes(type)));
  const groups = [
    ["numbers", estimators.number, namesWith("number", "date")],
    ["categories", estimators.category, namesWith("category", "boolean")],
  ] as const;
  const parts = groups.flatMap(([label, estimator, names]) =>
    names.length > 0 ? tuple(label, estimator(), script.freshConstant(label.toUpperCase(), names)) : [],
  );
  const texts = namesWith("text").map((name, at) => tuple(`text${at + 1}`, exportWords(script), name));
  return [
    "columns",
    script.call("sklearn.compose.ColumnTransformer", { sparse_threshold: texts.length > 0 ? 0 : undefined }, [
      ...parts,
      ...texts,
    ]),
  ];
}

export function exportFixedColumns(context: ExportContext, standardises = false): NamedStep {
  const { script } = context;
  return exportColumns(context, {
    number: () =>
      standardises
        ? script.call(
            "sklearn.pipeline.make_pipeline",
            {},
            exportImputer(script, "mean"),
            script.call("sklearn.preprocessing.StandardScaler"),
          )
        : exportImputer(script, "mean"),
    category: () => exportPooledOneHot(script, context.recipe.model.preparation),
  });
}

const NEAR_ZERO = `
class NearZero(TransformerMixin, BaseEstimator):
    """Moves a column such as epoch milliseconds to its median, as trees would merge its values in 32-bit floats."""

    def fit(self, X, y=None):
        X = asarray(X, float)
        merges = [len(unique(float32(values - median(values)))) > len(unique(float32(values))) for values in X.T]
        self.origins_ = median(X, axis=0) * merges
        return self

    def transform(self, X):
        return asarray(X, float) - self.origins_`;

/** The step that keeps large values apart, where some column needs it. */
export function exportOrigins({ script, recipe, columns }: ExportContext): NamedStep[] {
  if (learners[recipe.model.name]?.wantsStandardised || !columns.some(({ farFromZero }) => farFromZero))
    return [];
  script.define(
    NEAR_ZERO,
    "numpy.asarray numpy.float32 numpy.median numpy.unique sklearn.base.BaseEstimator sklearn.base.TransformerMixin",
  );
  return [["origins", script.call("NearZero")]];
}

const NATIVE_COLUMNS = `
class NativeColumns(TransformerMixin, BaseEstimator):
    """Numbers keep their blanks, and categories get pandas' own type. A rare or new level becomes a blank."""

    def fit(self, table, y=None):
        self.fills_, self.origins_, self.levels_, self.words_ = {}, {}, {}, {}
        for name, kind in FEATURES:
            cells = table[name]
            if kind == "text":
                self.words_[name] = build_words().fit(cells)
            elif kind in ("category", "boolean"):
                counts = cells.astype(str).fillna("").value_counts()
                self.levels_[name] = counts.index[counts >= ${LEAST_ROWS_A_LEVEL}].sort_values()
            else:
                # With no blanks to learn from, a new one becomes the mean. Trees compare 32-bit floats.
                self.fills_[name] = nan if cells.isna().any() else cells.mean()
                self.origins_[name] = cells.median() if name in FAR_FROM_ZERO else 0
        return self

    def transform(self, table):
        columns = [(table[name].fillna(fill) - self.origins_[name]).to_numpy() for name, fill in self.fills_.items()]
        for name, levels in self.levels_.items():
            codes = levels.get_indexer(table[name].astype(str).fillna(""))
            columns.append(Categorical.from_codes(codes, range(max(1, len(levels)))))
        for name, words in self.words_.items():
            columns.extend(words.transform(table[name]).toarray().T)
        return DataFrame({f"x{at}": cells for at, cells in enumerate(columns)})`;

/** For XGBoost and LightGBM, which take blanks and categories themselves. */
export function exportNativePreparation({ script, columns }: ExportContext): NamedStep[] {
  script.constant(
    "FEATURES",
    columns.map(({ name, type }) => tuple(name, type)),
  );
  script.constant("FAR_FROM_ZERO", namesOf(columns.filter(({ farFromZero }) => farFromZero)));
  script.defineReturning("build_words()", exportWords(script));
  script.define(NATIVE_COLUMNS, "pandas.Categorical");
  return [["columns", script.call("NativeColumns")]];
}

/** The fixed preparation, and the standardising that some learners get. */
export function exportFixedPreparation(context: ExportContext): NamedStep[] {
  return [exportFixedColumns(context, learners[context.recipe.model.name]?.wantsStandardised)];
}
