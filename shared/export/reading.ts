// The Python of formats/schema: it reads a DataFrame's cells as the recipe's schema says.

import type { ColumnKind, ColumnSchema } from "../core/table/schema.ts";
import { PERCENT } from "../core/table/table.ts";
import type { ExportContext, NamedStep } from "./exporter.ts";
import type { Value } from "./python.ts";
import { tuple } from "./python.ts";

const CELLS = String.raw`
def text_of(cell):
    """A cell as text, or None for a blank."""
    if isna(cell):
        return None
    text = normalize("NFC", str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell).strip())
    return None if not text or text in MISSING else text


def each_value(cells, read):
    """Reads each different cell once."""
    codes, seen = cells.astype(object).factorize(use_na_sentinel=False)
    return array([read(text_of(cell)) for cell in seen], object)[codes]


def is_gap(text):
    return text is None or bool(fullmatch(r"(?i)na|n/a|n\.a\.|#n/?a|<na>|-?nan|nat|null|\\n|\?|none|nil|missing|\.|[-–—]+", text))`;

const NUMBERS = String.raw`
def number_of(text, percent_is_fraction):
    if is_gap(text):
        return nan
    if text.lower() in ("true", "false"):
        return float(text.lower() == "true")
    if clock := fullmatch(r"(?i)(-?)(\d+):(\d\d)(?::([\d.]+))? ?(?:([ap])m)?", text):
        sign, hours, minutes, seconds, half = clock.groups()
        hour = int(hours) % 12 + 12 * (half in "pP") if half else int(hours)
        return float(sign + "1") * (3600 * hour + 60 * int(minutes) + float(seconds or 0)) / 3600
    signed = sub(r"^\((.*)\)$", r"-\1", text.replace("−", "-"))
    digits = sub(r"[A-Z]{0,2}[$¢£¥₠-⃀]|[%\s'’]", "", signed)
    marks = [mark for mark in digits if mark in ".,"]
    if fullmatch(r"[-+]?[1-9]\d{0,2}[.,]\d{3}", digits):
        decimal = "." if search(r"^[-+]?(US)?[$£¥₹]", signed) else DECIMAL
    else:
        decimal = marks[-1] if marks and marks.count(marks[-1]) == 1 else None
    plain = "".join("." if each == decimal else each for each in digits if each == decimal or each not in ".,")
    return float(plain + "e-2" if percent_is_fraction and "%" in text else plain)


def numbers_of(cells, percent_is_fraction):
    if is_numeric_dtype(cells):
        values = cells.to_numpy(float, na_value=nan)
    else:
        texts = cells.map(lambda cell: isinstance(cell, str) or not isinstance(cell, Number)).to_numpy(bool)
        values = each_value(cells.where(texts), lambda text: number_of(text, percent_is_fraction)).astype(float)
        values[~texts] = cells[~texts].to_numpy(float)
    return where(isin(values, to_numeric(MISSING, errors="coerce")), nan, values)`;

const DATES = String.raw`
def days_of(cells, order):
    """Days since 1970 in UTC."""

    def read(text):
        if is_gap(text):
            return nan
        if fullmatch(r"\d{13}", text):
            return int(text) / 86_400_000
        year_last = fullmatch(r"(\d\d?)[-/.](\d\d?)[-/.].*", text)
        if year_last and not order and max(map(int, year_last.groups())) <= 12 and int(year_last[1]) != int(year_last[2]):
            raise ValueError(f"Day and month could be swapped in {text!r}. Give the column as datetimes.")
        return to_datetime(text, dayfirst=bool(year_last) and order != "month-first", format="mixed", utc=True).timestamp() / 86_400

    return each_value(cells, read).astype(float)`;

const READER = String.raw`
def meaning_of(text):
    """Equal for spellings of one level, such as TRUE and True, or 1010 and 01010."""
    return float(text) if fullmatch(r"[-+]?\d{1,15}(\.\d+)?", text) else text.lower()


class ReadColumns(TransformerMixin, BaseEstimator):
    """Picks the columns by name, in any letter case, and reads each as its type in COLUMNS says."""

    def fit(self, table, y=None):
        self.levels_ = {}
        for name, kind, _ in COLUMNS:
            if kind == "category":
                self.levels_[name] = sorted(set(each_value(self.find(table, name), lambda text: text)) - {None})
        return self

    def transform(self, table):
        columns = {name: self.read(self.find(table, name), name, kind, detail) for name, kind, detail in COLUMNS}
        return DataFrame({name: Series(cells, table.index, cells.dtype) for name, cells in columns.items()}, table.index)

    def find(self, table, name):
        exact = [own for own in table.columns if str(own).strip() == name]
        found = exact or [own for own in table.columns if text_of(own) and text_of(own).lower() == name.lower()]
        if len(found) != 1:
            raise ValueError(f"The table needs one column named {name!r}, and has {len(found)}.")
        return table[found[0]]

    def read(self, cells, name, kind, detail):
        if kind == "number":
            return numbers_of(cells, detail)
        if kind == "date":
            return days_of(cells, detail)
        if kind == "text":
            return each_value(cells, lambda text: text or "")
        if kind == "boolean":
            truths = dict.fromkeys("true t yes y 1".split(), "True") | dict.fromkeys("false f no n 0".split(), "False")
            return each_value(cells, lambda text: nan if is_gap(text) else truths.get(text.lower(), text))
        levels = {level: level for level in self.levels_[name]}
        meanings = {meaning_of(level): level for level in levels}
        if len(meanings) < len(levels):
            meanings = {}
        values = each_value(cells, lambda text: nan if text is None else levels.get(text) or meanings.get(meaning_of(text), text))
        # Codes sort by their values. One that is no number is a new level.
        if meanings and all(isinstance(meaning, float) for meaning in meanings):
            return array([nan if isna(each) or is_gap(each) else meaning_of(each) if meaning_of(each) in meanings else 1e300 for each in values])
        return values`;

/** The `detail` of ReadColumns: for a number, whether 5% means 0.05; for a date, its order. */
function detailOf({ type, unit, withinOne, dateOrder }: ColumnSchema): Value {
  return type === "number" ? unit === PERCENT || Boolean(withinOne) : (dateOrder ?? null);
}

export function exportReading({ script, recipe: { schema }, columns }: ExportContext): NamedStep {
  const has = (kind: ColumnKind): boolean => columns.some(({ type }) => type === kind);
  script.constant(
    "COLUMNS",
    columns.map((column) => tuple(column.name, column.type, detailOf(column))),
  );
  script.constant("MISSING", schema.missing ?? []);
  script.define(CELLS, "numpy.array numpy.nan pandas.isna re.fullmatch unicodedata.normalize");
  if (has("number")) {
    script.constant("DECIMAL", schema.decimal ?? ".");
    script.define(
      NUMBERS,
      "numbers.Number numpy.isin numpy.where pandas.api.types.is_numeric_dtype pandas.to_numeric re.search re.sub",
    );
  }
  if (has("date")) script.define(DATES, "pandas.to_datetime");
  script.define(
    READER,
    "pandas.DataFrame pandas.Series sklearn.base.BaseEstimator sklearn.base.TransformerMixin",
  );
  return ["read", script.call("ReadColumns")];
}
