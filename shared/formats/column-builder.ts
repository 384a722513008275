import { InputError, quote } from "../core/errors.ts";
import type { CategoryColumn, Column } from "../core/table/table.ts";
import { type DecimalMark, fitsEitherMark, parseNumber, parsePlainNumber } from "./numbers.ts";

/** Blank among numbers. Among words, "NA" or "None" may well be a real category, and stays one. */
const MISSING_NUMBER = /^(na|n\/a|n\.a\.|#n\/a|#na|<na>|nan|-nan|null|none|nil|missing|\\n|\?|\.|-+|[–—])$/i;
/** Text that a number would not give back: a leading zero, or more digits than a float holds. */
const KEEPS_ITS_TEXT = /^(0\d|-?\d{16,}$)/;
const MOST_LEVELS = 1_000_000;
/** With at least this share of numbers, a column's words are more likely mistakes than categories. */
const MOSTLY_NUMBERS = 0.8;
const FIRST_CAPACITY = 64;

export interface ColumnRules {
  categorical: boolean;
  /** Cells that are blank in any column. */
  missing: Set<string>;
  decimal: DecimalMark | undefined;
}

/** Its message lacks a subject, which the reader supplies: the row's line in a file, or its number. */
export class CellError extends Error {
  readonly row: number;

  constructor(row: number, predicate: string) {
    super(predicate);
    this.row = row;
  }
}

interface Word {
  text: string;
  count: number;
  firstRow: number;
}

function grown<List extends Float64Array | Int32Array>(list: List, length: number): List {
  const larger = new (list.constructor as new (length: number) => List)(length);
  larger.set(list);
  return larger;
}

/** Takes a column's cells one by one, and decides at the end whether they are numbers or categories. */
export class ColumnBuilder {
  private readonly name: string;
  private readonly rules: ColumnRules;
  private rows = 0;
  private values = new Float64Array(FIRST_CAPACITY);
  /** For a cell that is not a plain number: its word's position, counted from 1. */
  private codes: Int32Array | undefined;
  private readonly positions = new Map<string, number>();
  private readonly words: Word[] = [];
  private readonly quick: boolean;

  constructor(name: string, rules: ColumnRules) {
    this.name = name;
    this.rules = rules;
    this.quick = !rules.categorical && rules.missing.size === 0 && rules.decimal !== ",";
  }

  add(cell: string): void {
    if (this.rows === this.values.length) {
      this.values = grown(this.values, 2 * this.rows);
      this.codes &&= grown(this.codes, 2 * this.rows);
    }
    let value = this.quick ? parsePlainNumber(cell) : Number.NaN;
    if (Number.isNaN(value) || ((cell.length > 15 || cell[0] === "0") && KEEPS_ITS_TEXT.test(cell))) {
      value = this.addUnusual(cell.trim());
    }
    this.values[this.rows++] = value;
  }

  finish(): Column {
    const values = this.values.subarray(0, this.rows);
    const numbers = this.words.map(({ text }) => parseNumber(text, this.rules.decimal ?? "."));
    if (this.rules.categorical || !this.holdsNumbers(values, numbers)) return this.toCategories(values);
    this.codes?.subarray(0, this.rows).forEach((code, row) => {
      if (code > 0) values[row] = numbers[code - 1];
    });
    return { name: this.name, type: "number", values };
  }

  private addUnusual(text: string): number {
    const { missing, decimal } = this.rules;
    let position = this.positions.get(text);
    if (position === undefined) {
      if (text === "" || missing.has(text)) return Number.NaN;
      const value = decimal === "," ? parseNumber(text, decimal) : parsePlainNumber(text);
      if (!Number.isNaN(value) && !KEEPS_ITS_TEXT.test(text)) return value;
      if (this.words.length === MOST_LEVELS) {
        throw new InputError(
          `Column ${quote(this.name)} has over ${MOST_LEVELS} different texts. Remove that column.`,
        );
      }
      position = this.words.push({ text, count: 0, firstRow: this.rows });
      this.positions.set(text, position);
    }
    this.words[position - 1].count++;
    this.codes ??= new Int32Array(this.values.length);
    this.codes[this.rows] = position;
    return Number.NaN;
  }

  private holdsNumbers(values: Float64Array, numbers: number[]): boolean {
    const { words } = this;
    const cellsOf = (some: Word[]): number => some.reduce((total, { count }) => total + count, 0);
    const written = words.filter((_, position) => !Number.isNaN(numbers[position]));
    const strays = words.filter(
      ({ text }, position) => Number.isNaN(numbers[position]) && !MISSING_NUMBER.test(text),
    );
    if (words.length === 0) return true;
    const numeric =
      cellsOf(written) + values.reduce((count, value) => count + Number(!Number.isNaN(value)), 0);
    if (strays.length > 0) {
      const loneStray = cellsOf(strays) === 1 && numeric > 1;
      if (!loneStray && numeric < MOSTLY_NUMBERS * (numeric + cellsOf(strays))) return false;
      throw this.refusal(
        strays[0],
        `among numbers. Mend it, count it as blank with --missing, or use --categorical ${quote(this.name)}`,
      );
    }
    const doubtful = this.rules.decimal ? undefined : written.find(({ text }) => fitsEitherMark(text));
    if (doubtful)
      throw this.refusal(
        doubtful,
        'with a comma that may mark decimals or thousands. Use --decimal "," or "."',
      );
    return true;
  }

  private refusal({ text, firstRow }: Word, advice: string): CellError {
    return new CellError(firstRow, `has ${quote(text)} in column ${quote(this.name)}, ${advice}.`);
  }

  private toCategories(values: Float64Array): CategoryColumn {
    const levels = new Map<string, number>();
    const levelOf = (text: string): number => levels.get(text) ?? levels.set(text, levels.size).size - 1;
    const wordLevels = this.words.map(({ text }) => levelOf(text.normalize()));
    const codes = new Int32Array(this.rows);
    for (let row = 0; row < codes.length; row++) {
      const word = this.codes?.[row];
      if (word) codes[row] = wordLevels[word - 1];
      else codes[row] = Number.isNaN(values[row]) ? -1 : levelOf(String(values[row]));
    }
    return { name: this.name, type: "category", codes, levels: [...levels.keys()] };
  }
}
