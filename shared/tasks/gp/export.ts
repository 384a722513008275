import type { Notation } from "../../core/programs/notation.ts";
import { GREATEST_SIZE, LEAST_SIZE, type Operator } from "../../core/programs/tree.ts";
import type { Exporter } from "../../export/exporter.ts";
import { literal, type Script } from "../../export/python.ts";
import { operatorsOf } from "./search/formula.ts";
import type { GpStep } from "./search/index.ts";
import type { Input } from "./search/inputs.ts";
import { formulaLines } from "./search/notation.ts";

/** The operators that are not Python's own signs, as numeric/kernels/programs.ts defines them. */
const FUNCTIONS: Partial<Record<Operator, [signature: string, body: string]>> = {
  multiply: ["times(a, b)", "bounded(a * b)"],
  divide: ["over(a, b)", `where(absolute(b) < ${LEAST_SIZE}, float32(1), bounded(divide(a, b)))`],
  min: ["least(a, b)", "minimum(a, b)"],
  max: ["greatest(a, b)", "maximum(a, b)"],
  above: ["above(a, b)", "float32(a > b)"],
  and: ["both(a, b)", "float32(minimum(a, b) > 0)"],
  or: ["either(a, b)", "float32(maximum(a, b) > 0)"],
  not: ["unless(a)", "float32(a <= 0)"],
  abs: ["size(a)", "absolute(a)"],
  sqrt: ["root(a)", "sqrt(absolute(a))"],
  log: ["ln(a)", `where(absolute(a) < ${LEAST_SIZE}, float32(0), log(absolute(a)))`],
  if: ["choose(a, b, c)", "where(a > 0, float32(b), float32(c))"],
  exp: ["grown(a)", "exp(clip(float32(a), -69, 69))"],
  sin: ["sine(a)", "sin(float32(a))"],
  cos: ["cosine(a)", "cos(float32(a))"],
  tanh: ["squashed(a)", "tanh(float32(a))"],
  power: ["raised(a, b)", "bounded(float64(a) ** b)"],
};

const NUMPY_NAMES =
  /\b(absolute|array|clip|column_stack|cos|sin|tanh|divide|errstate|exp|float32|float64|log|maximum|minimum|sqrt|where|zeros)\(/g;

const READERS = `
def bounded(a):
    return float32(clip(a, -${GREATEST_SIZE}, ${GREATEST_SIZE}))


def number(cells, fill, origin=0):
    return bounded(cells.astype(float).fillna(fill).to_numpy() - origin)


def has(cells, word):
    return float32([word in findall(r"\\w{2,}", text.lower()) for text in cells])


def matches(cell, text):
    """Whether pandas could have read the text as this cell. None stands for a blank."""
    if isna(cell) or not str(cell).strip():
        return text is None
    if text is None or isinstance(cell, str) and text.lower() not in ("true", "false"):
        return normalize("NFC", str(cell).strip()) == text
    return str(cell).lower() == text.lower() or bool(to_numeric(text, errors="coerce") == cell)


def among(cells, levels):
    codes, seen = cells.factorize(use_na_sentinel=False)
    return float32([any(matches(cell, level) for level in levels) for cell in seen])[codes]`;

const REGRESSOR = `
class Formula(RegressorMixin, BaseEstimator):
    """The evolved formula. Fitting changes nothing in it."""

    def fit(self, table, y=None):
        self.fitted_ = True
        return self

    def predict(self, table):
        return scores(table)[:, 0]`;

const CLASSIFIER = `
class Formula(ClassifierMixin, BaseEstimator):
    """The evolved formula. Fitting only learns how y spells the classes."""

    def fit(self, table, y):
        seen = set(y)
        labels = array([next((cell for cell in seen if matches(cell, text)), text) for text in CLASSES])
        self.order_ = labels.argsort()
        self.classes_ = labels[self.order_]
        return self

    def predict(self, table):
        chosen = (scores(table) - THRESHOLDS).argmax(axis=1)
        return self.classes_[self.order_.argsort()[chosen]]

    def predict_proba(self, table):
        odds = 1 / (1 + exp(-scores(table)[:, self.order_].clip(-36)))
        return odds / odds.sum(axis=1, keepdims=True)`;

function define(script: Script, source: string, needs?: string): void {
  for (const [, name] of source.matchAll(NUMPY_NAMES)) script.name(`numpy.${name}`);
  script.define(source, needs);
}

function inputCode(input: Input): string {
  const cells = `table[${literal(input.column).format()}]`;
  if ("fill" in input) return `number(${cells}, ${input.fill}${input.origin ? `, ${input.origin}` : ""})`;
  if ("word" in input) return `has(${cells}, ${literal(input.word).format()})`;
  if ("level" in input) return `among(${cells}, ${literal([input.level]).format()})`;
  return `(1 - among(${cells}, ${literal(input.otherThan).format()}))`;
}

function scoresCode({ inputs, formulas }: GpStep): string {
  const notation: Notation = {
    input: (position) => inputCode(inputs[position]),
    signs: { add: "+", subtract: "-" },
    nameOf: (operator) => FUNCTIONS[operator]?.[0].split("(")[0] ?? operator,
    factor: (tree) => `float64(${tree})`,
  };
  const sums = formulas.map((formula) => formulaLines(formula, notation).join("\n            "));
  const binary = formulas.length === 1 && formulas[0].label !== undefined;
  const described = binary ? "the other class and then the formula's" : "each formula";
  return `
def scores(table):
    """The scores of a DataFrame's rows, with a column for ${described}. Trees compute in 32-bit floats."""
    with errstate(all="ignore"):
        sums = [
${sums.map((sum) => `            ${sum},`).join("\n")}
        ]
    sums = column_stack([zeros(len(table)) + each for each in sums])
    return sums${binary ? " * [-1, 1]" : ""}`;
}

/** The formulas read the DataFrame themselves, so they take the place of both the preparation and the learner. */
export const exportFormulas: Exporter<GpStep> = (step, { script, recipe }) => {
  const { classes } = recipe.target;
  const [{ label, threshold }] = step.formulas;
  define(
    script,
    READERS,
    "re.findall pandas.isna pandas.to_numeric unicodedata.normalize sklearn.base.BaseEstimator",
  );
  for (const operator of operatorsOf(step.formulas)) {
    const [signature, body] = FUNCTIONS[operator] ?? [];
    if (signature) define(script, `def ${signature}:\n    return ${body}`);
  }
  define(script, scoresCode(step));
  script.name(`sklearn.base.${label === undefined ? "Regressor" : "Classifier"}Mixin`);
  define(script, label === undefined ? REGRESSOR : CLASSIFIER);
  if (label !== undefined) {
    const binary = step.formulas.length === 1;
    script.constant("CLASSES", binary ? [classes[1 - label], classes[label]] : classes);
    script.constant(
      "THRESHOLDS",
      binary ? [-threshold, threshold] : step.formulas.map((each) => each.threshold),
    );
  }
  return { preparation: [], last: script.call("Formula") };
};
