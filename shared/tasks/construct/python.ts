// The Python of search/: each piece is written into an export only if a column needs it.

import type { Operator } from "../../core/programs/tree.ts";
import { LEAST_SIZE } from "../../core/programs/tree.ts";
import { MOST_NEIGHBOUR_ROWS, TIE_BREAK, TIE_STEPS } from "./search/neighbours.ts";
import { MOST_RIDGE_ROWS } from "./search/ridge.ts";
import { CROSS_FITTING_FOLDS } from "./search/statistics.ts";

/** Its source, and the paths that it imports. */
export type Piece = [source: string, needs: string];

export const CELLS = {
  part: [
    `
def part(days, name):
    dates = Series(to_datetime((asarray(days, float) * 86_400_000).round(), unit="ms")).dt
    return getattr(dates, name.replace(" ", "")).to_numpy(float, na_value=nan)`,
    "pandas.to_datetime",
  ],
  wave: [
    `
def wave(values, turns, period, cosine):
    return (cos if cosine else sin)(2 * pi * turns * values / period)`,
    "numpy.cos numpy.pi numpy.sin",
  ],
  level: [
    `
def is_level(cells, level):
    wanted = level and meaning_of(level)
    return each_value(cells, lambda text: (text and meaning_of(text)) == wanted).astype(float)`,
    "",
  ],
  words: [
    String.raw`
def words_of(cell):
    return set(findall(r"\w{2,}", (text_of(cell) or "").lower()))`,
    "re.findall",
  ],
  measure: [
    String.raw`
def measure(texts, name):
    pattern = {"length": r"(?s).", "word count": r"\S+", "digit count": "[0-9]"}[name]
    return array([len(findall(pattern, text)) for text in texts], float)`,
    "re.findall",
  ],
} satisfies Record<string, Piece>;

export const OPERATIONS: Partial<Record<Operator, Piece>> = {
  divide: [
    `\ndef over(a, b):\n    return where(absolute(b) < ${LEAST_SIZE}, float32(nan), a / b)`,
    "numpy.absolute numpy.where",
  ],
  above: [
    "\ndef above(a, b):\n    return where(isnan(a - b), float32(nan), float32(a > b))",
    "numpy.isnan numpy.where",
  ],
  log: [
    `\ndef ln(a):\n    return where(absolute(a) < ${LEAST_SIZE}, float32(0), log(absolute(a)))`,
    "numpy.absolute numpy.log numpy.where",
  ],
};

const TARGET = `
def target_of(y, label):
    """The target as numbers. With a label, it is 1 for that class and 0 for the others."""
    return asarray(y, float) if label is None else is_level(Series(asarray(y, object)), label)`;

export const STATISTICS = {
  target: [TARGET, ""],
  groups: [
    `
class GroupStatistic(BaseEstimator):
    """A group's mean of a column or of the target, drawn towards the overall mean. With no smoothing, its share of the rows."""

    def __init__(self, keys, column=None, label=None, smoothing=None):
        self.keys, self.column, self.label, self.smoothing = keys, column, label, smoothing

    @property
    def reads_target(self):
        return self.column is None and self.smoothing is not None

    def groups(self, table):
        keys = [table[name] if piece is None else part(table[name], piece) for name, piece in self.keys]
        # Adding 0 makes -0.0 and 0.0 one group.
        cells = [[cell + 0 if isinstance(cell, float) else cell for cell in key.tolist()] for key in keys]
        return Series(map(repr, zip(*cells)), dtype=object)

    def fit(self, table, y):
        groups = self.groups(table)
        if self.smoothing is None:
            self.values_, self.otherwise_ = groups.value_counts(normalize=True), 0
            return self
        values = Series(target_of(y, self.label) if self.column is None else table[self.column].to_numpy())
        totals, self.otherwise_ = values.groupby(groups).agg(["sum", "count"]), values.mean()
        self.values_ = (totals["sum"] + self.smoothing * self.otherwise_) / (totals["count"] + self.smoothing)
        return self

    def predict(self, table):
        return self.groups(table).map(self.values_).fillna(self.otherwise_).to_numpy(float)`,
    "",
  ],
  neighbours: [
    `
class NearestMean(BaseEstimator):
    """The mean target of the nearest training rows, in standardised columns."""

    def __init__(self, columns, count, label=None, per=None):
        self.columns, self.count, self.label, self.per = columns, count, label, per

    def fit(self, table, y):
        rows = slice(None, None, -(-len(table) // ${MOST_NEIGHBOUR_ROWS}))
        self.scaler_ = make_pipeline(SimpleImputer(keep_empty_features=True), StandardScaler())
        points = self.scaler_.fit_transform(table[self.columns].iloc[rows].to_numpy())
        # A tiny shift by position settles ties.
        points += ${TIE_BREAK} * (arange(len(points))[:, None] * array(${JSON.stringify(TIE_STEPS).replaceAll(",", ", ")})[: points.shape[1]] % 1)
        self.targets_ = (target_of(y, self.label) / (1 if self.per is None else table[self.per].replace(0, nan).to_numpy()))[rows]
        self.finder_ = NearestNeighbors(n_neighbors=min(self.count, len(points)), algorithm="kd_tree").fit(points)
        return self

    def predict(self, table):
        points = self.scaler_.transform(table[self.columns].to_numpy())
        return self.targets_[self.finder_.kneighbors(points, return_distance=False)].mean(1)`,
    "numpy.arange sklearn.impute.SimpleImputer sklearn.neighbors.NearestNeighbors sklearn.pipeline.make_pipeline sklearn.preprocessing.StandardScaler",
  ],
  score: [
    `
class LinearScore(BaseEstimator):
    """A ridge regression on standardised numbers and logarithms, on categories' levels, and on words."""

    def __init__(self, numbers, logarithms, levels, words, penalty, label=None, multiplies=False):
        self.numbers, self.logarithms, self.levels, self.words = numbers, logarithms, levels, words
        self.penalty, self.label, self.multiplies = penalty, label, multiplies

    def numbers_in(self, table):
        return table[self.numbers].assign(**{f"log {at}": log(table[name].clip(self.least_[name])) for at, name in enumerate(self.logarithms)})

    def terms_in(self, table):
        terms = [{} for _ in range(len(table))]
        for name in self.levels:
            for own, cell in zip(terms, table[name].tolist()):
                own[repr((name, cell))] = 1
        for name in self.words:
            for own, cell in zip(terms, table[name].tolist()):
                own.update({repr((name, word, 0)): 1 for word in words_of(cell)})
        return [own or {"": 0} for own in terms]

    def design(self, table):
        numbers = ((self.numbers_in(table) - self.centres_) / self.spreads_).fillna(0).to_numpy()
        return block_array([[csr_array(numbers), self.terms_.transform(self.terms_in(table))]], format="csr")

    def fit(self, table, y):
        rows = slice(None, None, -(-len(table) // ${MOST_RIDGE_ROWS}))
        table, y = table.iloc[rows], target_of(y, self.label)[rows]
        y = log(y.clip(${LEAST_SIZE})) if self.multiplies else y
        self.least_ = {name: table[name][table[name] > 0].min() for name in self.logarithms}
        numbers = self.numbers_in(table)
        self.centres_, self.spreads_ = numbers.mean(), numbers.std(ddof=0).replace(0, 1)
        self.terms_, self.intercept_ = DictVectorizer().fit(self.terms_in(table)), y.mean()
        self.model_ = Ridge(self.penalty, fit_intercept=False, solver="lsqr", tol=1e-12, max_iter=10_000)
        self.model_.fit(self.design(table), y - self.intercept_)
        return self

    def predict(self, table):
        scores = self.intercept_ + self.model_.predict(self.design(table))
        return exp(scores) if self.multiplies else scores`,
    "numpy.exp numpy.log scipy.sparse.block_array scipy.sparse.csr_array sklearn.feature_extraction.DictVectorizer sklearn.linear_model.Ridge",
  ],
} satisfies Record<string, Piece>;

export const TRANSFORMER: Piece = [
  `
class Construct(TransformerMixin, BaseEstimator):
    """Adds columns. In fit_transform, a row's statistics come from other rows alone, so its own label never reaches it."""

    def __init__(self, make, statistics, time=None):
        self.make, self.statistics, self.time = make, statistics, time

    def fit(self, table, y):
        self.statistics_ = {name: clone(each).fit(table, y) for name, each in self.statistics.items()}
        return self

    def transform(self, table):
        return self.add(table, {name: each.predict(table) for name, each in self.statistics_.items()})

    def fit_transform(self, table, y):
        y, learnt = asarray(y), {name: full(len(table), nan) for name in self.statistics}
        for name, each in self.statistics.items():
            for known, held in self.folds(table, ${CROSS_FITTING_FOLDS.ofTarget} if getattr(each, "reads_target", True) else ${CROSS_FITTING_FOLDS.ofFeatures}):
                learnt[name][held] = clone(each).fit(table.iloc[known], y[known]).predict(table.iloc[held])
        return self.fit(table, y).add(table, learnt)

    def folds(self, table, count):
        """In time, each period learns from those before it. Otherwise equal rows share a fold."""
        if self.time is None:
            folds = hash_pandas_object(table, index=False).to_numpy() % count
            pairs = [(folds != fold, folds == fold) for fold in range(count)]
        else:
            periods = (table[self.time].rank(method="max").to_numpy() - 1) * ${CROSS_FITTING_FOLDS.inTime + 1} // len(table)
            pairs = [(periods < period, periods == period) for period in range(${CROSS_FITTING_FOLDS.inTime + 1})]
        return [(known, held) for known, held in pairs if known.any() and held.any()]

    def add(self, table, learnt):
        with errstate(all="ignore"):
            return concat([table, DataFrame(self.make(table, learnt), table.index)], axis=1)


def finish(values, decimals, least=None, most=None):
    values = asarray(values, float)
    return (values if least is None else values.clip(least, most)).round(decimals)`,
  "numpy.asarray numpy.errstate numpy.float32 numpy.full pandas.concat pandas.util.hash_pandas_object sklearn.base.clone",
];
