import { InputError, quote, quoteList } from "../core/errors.ts";
import type { CategoryColumn, Column } from "../core/table/table.ts";
import { count } from "../core/wording.ts";
import { areNumbers, type CellKind, type CellRules } from "./cell-rules.ts";
import type { ColumnBuilder, Word } from "./column-builder.ts";
import { placeIn } from "./file-names.ts";
import type { ColumnType } from "./grid.ts";
import { isCode, isNumberUnderSomeMark, markInDoubt } from "./numbers.ts";

/** Up to this many different whole numbers may be a scale's steps, to which a word like "3+" belongs. */
const MOST_STEPS = 20;
const FEWEST_NUMBERS = 3;
const RARE_AMONG_STEPS = 0.01;
const RARE_AMONG_MEASURES = 0.05;
const FEW_SPELLINGS = 3;
const MOST_LEVELS_COMPARED = 1000;
const AMOUNT = /^-?([$€£¥] ?-?\d[\d.,]*|\d[\d.,]* ?[$€£¥%])$/;

export interface Context {
  fileName: string;
  rules: CellRules;
  types: ColumnType[] | undefined;
  notes: string[];
}

function cellsOf(words: Word[]): number {
  return words.reduce((total, word) => total + word.count, 0);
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
  const opening = `${placeIn(fileName, firstLine)} has ${quote(text)} in column ${quote(name)}`;
  const categorical = `--categorical ${quote(name)}`;
  if (words.every((word) => isNumberUnderSomeMark(word.text))) {
    throw markInDoubt(opening, name);
  }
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
  } else if (levels.length > MOST_STEPS && !stray) {
    notes.push(`${column} stores its numbers as text, and is read as categories.`);
  } else if (levels.length > 1 && levels.every((level) => AMOUNT.test(level))) {
    notes.push(
      `${column} is read as categories. Remove the unit from ${quote(levels[0])} and its like for numbers.`,
    );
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

function toCategories(builder: ColumnBuilder, { rules, types, notes }: Context): CategoryColumn {
  const { position, words } = builder;
  const areCodes =
    types?.[position].kind !== "category" && areNumbers(new Set(words.map(({ kind }) => kind)));
  const column = builder.toCategories(({ text, kind }) => {
    if (kind === "blank" || (kind === "gap" && rules.blanksGaps(position))) return undefined;
    if (!areCodes) return text.normalize();
    if (kind !== "number") return undefined;
    return isCode(text) ? text : String(rules.number(text));
  });
  if (!rules.categorical.has(position)) notes.push(...notesOnCategories(builder, column.levels, rules));
  return column;
}

/** The finished column, or `undefined` for categories that must be read again for their numbers' text. */
export function finishColumn(builder: ColumnBuilder, context: Context): Column | undefined {
  if (builder.asText) return toCategories(builder, context);
  const column = builder.toNumbers();
  const kinds = new Set(builder.words.map(({ kind }) => kind));
  if (areNumbers(kinds)) return column;
  const numbers = column.values.filter((value) => !Number.isNaN(value));
  if (numbers.length > 0) kinds.add("number");
  if (areNumbers(kinds)) return column;
  if (kinds.has("word")) refuseStrays(builder, ofKind(builder.words, "word"), numbers, context);
  return numbers.length > 0 ? undefined : toCategories(builder, context);
}
