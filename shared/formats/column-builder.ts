import { expand, SPARSE_SHARE, type SparseCells, sparseColumn } from "../core/table/sparse.ts";
import type { CategoryColumn, NumberColumn } from "../core/table/table.ts";
import type { CellKind, CellRules } from "./cell-rules.ts";
import { DateCells, startsWithDates } from "./date-cells.ts";
import { type Cell, detached, type RowBatch, textOf } from "./grid.ts";
import { LIMITS } from "./limits.ts";
import { splitUnit } from "./units.ts";

const FIRST_CAPACITY = 64;
/** Room that is never written takes no memory, so generous steps cost nothing and save copying. */
const GROWTH = 4;

/** One of the different texts in a column. */
export interface Word {
  text: string;
  kind: CellKind;
  count: number;
  firstLine: number;
}

function grown<List extends Float64Array | Int32Array>(list: List, length: number): List {
  const larger = new (list.constructor as new (length: number) => List)(length);
  larger.set(list);
  return larger;
}

/** Gathers a column's cells: numbers by value unless `asText`, and all else as words. */
export class ColumnBuilder {
  readonly name: string;
  readonly position: number;
  readonly asText: boolean;
  words: Word[] = [];
  /** Set once there are too many words to hold. Nothing is held from then on. */
  overflowed = false;
  /** The first line with a cell over the limit. */
  longCellLine: number | undefined;
  /** Present if the column starts with dates. It then holds all the cells. */
  dates: DateCells | undefined;
  /** Each unit that was met, and how many numbers other than 0 were written with it. */
  readonly units = new Map<string, number>();
  private readonly rules: CellRules;
  private mayBeDates: boolean;
  /** The cells are in memory already, so there is no limit to how many may differ. */
  private readonly isHeld: boolean | undefined;
  private rows = 0;
  private values: Float64Array = new Float64Array(0);
  /** Each cell's position in `words`, counted from 1; 0 for a number. */
  private codes = new Int32Array(0);
  private positions: Map<string, number> | undefined;
  private characters = 0;
  /** In place of `values`, for as long as nearly all cells are 0. */
  private nonZeros: { rows: number[]; values: number[] } | undefined;

  constructor(
    column: {
      name: string;
      position: number;
      asText: boolean;
      mayBeDates: boolean;
      isHeld?: boolean;
      mayBeSparse?: boolean;
    },
    rules: CellRules,
  ) {
    this.isHeld = column.isHeld;
    this.mayBeDates = column.mayBeDates;
    this.name = column.name;
    this.position = column.position;
    this.asText = column.asText;
    this.rules = rules;
    if (column.mayBeSparse && !column.asText) this.nonZeros = { rows: [], values: [] };
  }

  add(batch: RowBatch): void {
    const { position, rules, asText, rows: start } = this;
    const { rows } = batch;
    this.rows += rows.length;
    if (this.mayBeDates) {
      const areDates = startsWithDates(batch, position, { rules, asText });
      this.mayBeDates = areDates === undefined;
      if (areDates) this.dates = new DateCells(rules, start);
    }
    this.dates?.add(batch, position);
    if (this.overflowed || this.dates) return;
    const { nonZeros } = this;
    if (!asText && !nonZeros) this.values = this.withRoom(this.values);
    const { values } = this;
    for (let row = 0; row < rows.length; row++) {
      const cell = rows[row][position];
      if (asText) this.addUnusual(cell, batch, row);
      else {
        const quick = rules.quickNumber(cell);
        const value = Number.isNaN(quick) ? this.addUnusual(cell, batch, row) : quick;
        if (!nonZeros) values[start + row] = value;
        else if (!Object.is(value, 0)) {
          nonZeros.rows.push(start + row);
          nonZeros.values.push(value);
        }
      }
    }
    if (nonZeros && nonZeros.rows.length > SPARSE_SHARE * Math.max(FIRST_CAPACITY, this.rows)) {
      this.values = expand(this.sparseCells(nonZeros));
      this.nonZeros = undefined;
    }
    const isTooMany = this.words.length > LIMITS.levels || this.characters > LIMITS.levelCharacters;
    if (isTooMany && !this.isHeld) this.overflow();
  }

  /** The cells that it takes memory for. */
  get heldCells(): number {
    return this.nonZeros?.rows.length ?? this.rows;
  }

  toNumbers(): NumberColumn {
    if (this.nonZeros) return sparseColumn(this.name, this.sparseCells(this.nonZeros));
    return { name: this.name, type: "number", values: this.values.subarray(0, this.rows) };
  }

  /** `levelOf` gives a word's level, or `undefined` for a blank. */
  toCategories(levelOf: (word: Word) => string | undefined): CategoryColumn {
    const levels = new Map<string, number>();
    const wordLevels = new Int32Array(this.words.length + 1).fill(-1);
    for (const [position, word] of this.words.entries()) {
      const level = levelOf(word);
      if (level === undefined) continue;
      wordLevels[position + 1] = levels.getOrInsert(level, levels.size);
    }
    const codes = this.withRoom(this.codes).subarray(0, this.rows);
    for (let row = 0; row < codes.length; row++) codes[row] = wordLevels[codes[row]];
    return { name: this.name, type: "category", codes, levels: [...levels.keys()] };
  }

  private sparseCells({ rows, values }: { rows: number[]; values: number[] }): SparseCells {
    return { length: this.rows, rows: Int32Array.from(rows), values: Float64Array.from(values) };
  }

  private withRoom<List extends Float64Array | Int32Array>(list: List): List {
    return list.length < this.rows
      ? grown(list, Math.max(FIRST_CAPACITY, GROWTH * list.length, this.rows))
      : list;
  }

  /** For a cell that is not plainly a number. Returns its value if it is one after all, or else NaN. */
  private addUnusual(cell: Cell, batch: RowBatch, row: number): number {
    // A finite number comes here, among numbers, only when `--missing` lists it.
    if (cell === "" || (!this.asText && Number.isFinite(cell))) return Number.NaN;
    const text = typeof cell === "string" ? cell : textOf(cell);
    let position = this.positions?.get(text);
    if (position === undefined) {
      const value = this.asText ? Number.NaN : this.rules.number(text);
      if (!Number.isNaN(value)) {
        const { unit } = splitUnit(text);
        if (unit) this.units.set(unit, (this.units.get(unit) ?? 0) + Number(value !== 0));
        return value;
      }
      position = this.addWord(detached(text), batch.lineOf(row));
    }
    this.words[position - 1].count++;
    this.codes = this.withRoom(this.codes);
    this.codes[this.rows - batch.rows.length + row] = position;
    return Number.NaN;
  }

  private addWord(text: string, firstLine: number): number {
    if (text.length > LIMITS.cellCharacters) this.longCellLine ??= firstLine;
    this.characters += text.length;
    const position = this.words.push({
      text: text.trim(),
      kind: this.rules.kindOf(text),
      count: 0,
      firstLine,
    });
    this.positions ??= new Map();
    this.positions.set(text, position);
    return position;
  }

  private overflow(): void {
    this.overflowed = true;
    this.words = [];
    this.positions = undefined;
    this.values = new Float64Array(0);
    this.codes = new Int32Array(0);
  }
}
