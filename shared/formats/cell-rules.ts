import type { DecimalMark } from "../core/table/table.ts";
import { findName, loosely } from "../core/table/table.ts";
import type { Cell, Grid } from "./grid.ts";
import { parsePlainNumber, plainSpelling } from "./numbers.ts";
import { scanDecimal } from "./scan.ts";
import type { ReadOptions } from "./source.ts";

/**
 * A "gap" is how a program marks a missing value, and a "dash" is how a person might. Both are blank among
 * numbers. Among words they may well be real categories, such as North America's "NA" or a severity of "None".
 */
export type CellKind = "blank" | "number" | "gap" | "dash" | "word";

const GAP = /^(na|n\/a|n\.a\.|#n\/a|#na|<na>|-?nan|nat|null|\\n|\?)$/i;
const DASH = /^(none|nil|missing|\.|-+|[–—])$/i;

export const BOOLEAN = /^(true|false)$/i;

export function isGapOrDash(text: string): boolean {
  return GAP.test(text) || DASH.test(text);
}

function finite(value: number): number {
  return Number.isFinite(value) ? value + 0 : Number.NaN;
}

/** Whether a column with cells of these kinds holds numbers. */
export function areNumbers(kinds: Set<CellKind>): boolean {
  return !kinds.has("word") && (kinds.has("number") || !kinds.has("dash"));
}

/** What the cells of one file mean. Reading and rewriting share these rules. */
export class CellRules {
  readonly decimal: DecimalMark | undefined;
  /** The positions of the columns that options name; the target's is -1 without one. */
  readonly categorical: Set<number>;
  readonly target: number;
  readonly missing: Set<string>;
  private readonly missingNumbers: number[];

  constructor({ names, decimal }: Pick<Grid, "names" | "decimal">, options: ReadOptions) {
    const { target = "", missing = [] } = options;
    this.decimal = options.decimal ?? decimal;
    this.categorical = new Set(options.categorical?.map((name) => findName(names, name)));
    const hasTarget = names.some((name) => name !== "" && loosely(name) === loosely(target));
    this.target = hasTarget ? findName(names, target) : -1;
    this.missing = new Set(missing.map((text) => text.trim()));
    this.missingNumbers = missing.map((text) => this.parse(text)).filter((value) => !Number.isNaN(value));
  }

  /** Most numbers, quickly. NaN says only that the cell needs a closer look. */
  quickNumber(cell: Cell): number {
    const value = typeof cell === "string" ? scanDecimal(cell, this.decimal ?? ".") : finite(cell);
    return this.listsNumber(value) ? Number.NaN : value;
  }

  /** Whether `--missing` lists it. */
  listsNumber(value: number): boolean {
    return this.missingNumbers.length > 0 && this.missingNumbers.includes(value);
  }

  /** NaN unless the cell's kind is "number". */
  number(text: string): number {
    const value = this.parse(text);
    return this.listsNumber(value) ? Number.NaN : value;
  }

  /** Empty, or listed in `--missing`. */
  isBlank(cell: string): boolean {
    const text = cell.trim();
    if (text === "" || this.missing.has(text)) return true;
    return this.missingNumbers.length > 0 && this.missingNumbers.includes(this.parse(text));
  }

  kindOf(cell: Cell): CellKind {
    if (!Number.isNaN(this.quickNumber(cell))) return "number";
    if (Number.isFinite(cell)) return "blank";
    const text = String(cell).trim();
    if (this.isBlank(text)) return "blank";
    if (!Number.isNaN(this.parse(text))) return "number";
    if (GAP.test(text)) return "gap";
    return DASH.test(text) ? "dash" : "word";
  }

  /** Whether "NA" and its like are blank in this column even among words. */
  blanksGaps(position: number): boolean {
    return position === this.target && !this.categorical.has(position);
  }

  private parse(text: string): number {
    const plain = this.decimal === "," ? Number.NaN : parsePlainNumber(text.trim());
    return Number.isNaN(plain) ? Number(plainSpelling(text, this.decimal)) + 0 : plain;
  }
}
