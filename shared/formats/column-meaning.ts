import { InputError, quote, quoteList } from "../core/errors.ts";
import { looksLikeId } from "../core/table/ids.ts";
import type { CategoryColumn, Column, DateOrder, NumberColumn } from "../core/table/table.ts";
import { HOURS, loosely, PERCENT } from "../core/table/table.ts";
import { count } from "../core/wording.ts";
import { areNumbers, BOOLEAN, type CellKind, type CellRules } from "./cell-rules.ts";
import type { ColumnBuilder, Word } from "./column-builder.ts";
import type { DateCells } from "./date-cells.ts";
import { settleOrder, withCompactDates } from "./date-cells.ts";
import { cellIn } from "./file-names.ts";
import type { ColumnType } from "./grid.ts";
import { isCode, isNumberUnderSomeMark, markInDoubt } from "./numbers.ts";
import type { ReadOptions } from "./source.ts";
import { splitUnit } from "./units.ts";

/** Up to this many different whole numbers may be a scale's steps, to which a word like "3+" belongs. */
const MOST_STEPS = 20;
/** With fewer numbers than this, the words beside them are never taken for mistakes. */
const FEWEST_NUMBERS = 3;
/** Words are mistakes up to these shares of a column's cells: on a scale, and among other numbers. */
const RARE_AMONG_STEPS = 0.01;
const RARE_AMONG_MEASURES = 0.05;
/** So few different words, such as "unknown", stand for missing measurements even if they are common. */
const FEW_SPELLINGS = 3;
const MOST_LEVELS_COMPARED = 1000;

export interface Context {
  fileName: string;
  rules: CellRules;
  types: ColumnType[] | undefined;
  notes: string[];
  options: Pick<ReadOptions, "dateOrder" | "ignore">;
  /** The order that the table's other dates show. */
  usualOrder?: DateOrder;
}

function isIgnored(name: string, { options }: Context): boolean {
  return options.ignore?.some((other) => loosely(other) === loosely(name)) ?? false;
}

function cellsOf(words: Word[]): number {
  return words.reduce((total, word) => total + word.count, 0);
}

function kindsOf(words: Word[]): Set<CellKind> {
  return new Set(words.map(({ kind }) => kind));
}

function ofKind(words: Word[], kind: CellKind): Word[] {
  return words.filter((word) => word.kind === kind);
}

/** Whether words among these numbers are likelier mistakes than categories. */
function areStrays(words: Word[], numbers: Float64Array): boolean {
  const cells = cellsOf(words);
  if (numbers.length < FEWEST_NUMBERS || cells >= numbers.length) return false;
  const steps = new Set<number>();
  const areSteps =
    numbers.every((value) => Number.isInteger(value) && steps.add(value).size <= MOST_STEPS) &&
    2 * steps.size <= numbers.length;
  const share = cells / (cells + numbers.length);
  if (areSteps) return cells === 1 || share <= RARE_AMONG_STEPS;
  return words.length <= FEW_SPELLINGS || share <= RARE_AMONG_MEASURES;
}

function refuseStrays(
  { name, position }: ColumnBuilder,
  words: Word[],
  numbers: Float64Array,
  context: Context,
): void {
  const { fileName, types } = context;
  const [{ text, firstLine }] = words;
  const opening = cellIn(fileName, { line: firstLine, text }, name);
  const categorical = `--categorical ${quote(name)}`;
  if (words.every((word) => isNumberUnderSomeMark(word.text))) throw markInDoubt(opening, name);
  if (types?.[position].kind === "number" || areStrays(words, numbers)) {
    throw new InputError(
      `${opening}, among numbers. Repair it, count it as blank with --missing ${quote(text)}, or use ${categorical}.`,
    );
  }
}

function findLookalikes(levels: string[]): string[] | undefined {
  const seen = new Map<string, string>();
  for (const level of levels.length <= MOST_LEVELS_COMPARED ? levels : []) {
    const key = level.normalize("NFKC").toLowerCase().replace(/\.$/, "");
    const other = seen.get(key);
    if (other !== undefined) return [other, level];
    seen.set(key, level);
  }
  return undefined;
}

/** Says where categories may not be what the user meant. */
function notesOnCategories(
  { name, position, words }: ColumnBuilder,
  levels: string[],
  rules: CellRules,
): string[] {
  const column = `Column ${quote(name)}`;
  const notes: string[] = [];
  const [stray] = ofKind(words, "word");
  if (stray && 2 * cellsOf(ofKind(words, "number")) > cellsOf(words)) {
    notes.push(`${column} mixes numbers with texts such as ${quote(stray.text)}, and is read as categories.`);
  } else if (!stray && levels.some((level) => splitUnit(level).unit)) {
    notes.push(`${column} mixes units, and is read as categories. Give all its cells one unit for numbers.`);
  } else if (levels.length > MOST_STEPS && !stray) {
    notes.push(`${column} stores its numbers as text, and is read as categories.`);
  }
  const lookalikes = findLookalikes(levels);
  if (lookalikes)
    notes.push(`${column} has ${quoteList(lookalikes)}, which are kept as different categories.`);
  if (position !== rules.target) return notes;
  for (const { text, count: cells } of ofKind(words, "gap")) {
    notes.push(
      `The target's ${quote(text)} is read as blank in ${count(cells, "row")}. If it is a class, use --categorical ${quote(name)}.`,
    );
  }
  for (const { text } of ofKind(words, "dash").filter((word) => levels.includes(word.text))) {
    notes.push(
      `The target's ${quote(text)} is read as a class. If it is a blank, use --missing ${quote(text)}.`,
    );
  }
  return notes;
}

/** Each spelling of true or of false becomes the first one that was met. */
function toBooleans(builder: ColumnBuilder): CategoryColumn | undefined {
  const truths = builder.words.filter(({ kind }) => kind !== "blank" && kind !== "gap");
  if (truths.length === 0 || !truths.every(({ text }) => BOOLEAN.test(text))) return undefined;
  const firstLike = ({ text }: Word): string | undefined =>
    truths.find((other) => loosely(other.text) === loosely(text))?.text;
  return { ...builder.toCategories(firstLike), kind: "boolean" };
}

/** Mostly different cells, most of them of several words. */
function isText(column: CategoryColumn): boolean {
  return (
    looksLikeId(column) && 2 * column.levels.filter((level) => /\s/.test(level)).length > column.levels.length
  );
}

/** Amounts that a format stores as text, such as "$5" in Parquet, are numbers as they are in CSV. */
function toAmounts(builder: ColumnBuilder, { rules }: Context): NumberColumn | undefined {
  const { name, words } = builder;
  if (!areNumbers(kindsOf(words))) return undefined;
  const [unit, ...others] = new Set(ofKind(words, "number").map(({ text }) => splitUnit(text).unit));
  if (!unit || others.length > 0) return undefined;
  const { codes, levels } = builder.toCategories(({ text }) => text);
  const numbers = levels.map((level) => rules.number(level));
  return {
    name,
    type: "number",
    unit,
    values: Float64Array.from(codes, (code) => numbers[code] ?? Number.NaN),
  };
}

/** A bare 5 beside $7 is an amount too. Beside 7% or 7:00 it could mean two things, though a bare 0 could not. */
function mixesUnits({ units }: ColumnBuilder, column: NumberColumn): boolean {
  const own = units.get(PERCENT) ?? units.get(HOURS);
  return units.size > 1 || (own !== undefined && own < column.values.filter((value) => value).length);
}

function toDates({ name }: ColumnBuilder, dates: DateCells, context: Context): NumberColumn | undefined {
  if (dates.areCategories) return undefined;
  const { order, fault } = settleOrder(dates, {
    given: context.options.dateOrder,
    usual: context.usualOrder,
  });
  if (!fault) return dates.toColumn(name, order);
  if (isIgnored(name, context)) return undefined;
  throw new InputError(
    `${cellIn(context.fileName, fault, name)}, ${fault.advice}, or use --categorical ${quote(name)}.`,
  );
}

function toCategories(builder: ColumnBuilder, { rules, types, notes }: Context): CategoryColumn {
  const { position, words } = builder;
  const isAsGiven = rules.categorical.has(position);
  const booleans = isAsGiven ? undefined : toBooleans(builder);
  if (booleans) return booleans;
  const areCodes = types?.[position].kind !== "category" && areNumbers(kindsOf(words));
  const column = builder.toCategories(({ text, kind }) => {
    if (kind === "blank" || (kind === "gap" && rules.blanksGaps(position))) return undefined;
    if (!areCodes) return text.normalize();
    if (kind !== "number") return undefined;
    return isCode(text) || splitUnit(text).unit ? text : String(rules.number(text));
  });
  if (isAsGiven) return column;
  if (position !== rules.target && isText(column)) return { ...column, kind: "text" };
  notes.push(...notesOnCategories(builder, column.levels, rules));
  return column;
}

/** The finished column, or `undefined` for categories that must be read again, for the text of their numbers or dates. */
export function finishColumn(builder: ColumnBuilder, context: Context): Column | undefined {
  const { rules } = context;
  if (builder.dates) return toDates(builder, builder.dates, context);
  if (builder.asText) {
    const amounts = rules.categorical.has(builder.position) ? undefined : toAmounts(builder, context);
    return amounts ?? toCategories(builder, context);
  }
  const column = builder.toNumbers();
  const finished = (): NumberColumn | undefined => {
    if (mixesUnits(builder, column)) return undefined;
    const [unit] = builder.units.keys();
    if (unit) return { ...column, unit };
    return builder.position === rules.target ? column : withCompactDates(column);
  };
  const kinds = kindsOf(builder.words);
  if (areNumbers(kinds)) return finished();
  const numbers = column.values.filter((value) => !Number.isNaN(value));
  if (numbers.length > 0) kinds.add("number");
  if (areNumbers(kinds)) return finished();
  if (kinds.has("word") && !isIgnored(builder.name, context))
    refuseStrays(builder, ofKind(builder.words, "word"), numbers, context);
  return numbers.length > 0 ? undefined : toCategories(builder, context);
}
