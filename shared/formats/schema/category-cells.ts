import type { ColumnSchema } from "../../core/table/schema.ts";
import type { CategoryColumn } from "../../core/table/table.ts";
import type { Cell } from "../grid.ts";
import { textOf } from "../grid.ts";
import { isCode } from "../numbers.ts";
import type { CellContext } from "./cell-context.ts";
import { LevelFinder } from "./levels.ts";

const [BLANK, UNSEEN] = [-1, -2];

/** A loaded model may score many small tables, so each column's index of levels is built once. */
const finders = new WeakMap<ColumnSchema, LevelFinder>();

/** Reads a category, a boolean or a text. */
export class CategoryCells {
  unseenCells = 0;
  firstUnseen: string | undefined;
  private readonly column: ColumnSchema;
  private readonly context: CellContext;
  private readonly finder: LevelFinder;
  private readonly levels: string[];

  constructor(column: ColumnSchema, context: CellContext) {
    this.column = column;
    this.context = context;
    this.finder = finders.getOrInsertComputed(column, () => new LevelFinder(column));
    this.levels = this.finder.levels;
  }

  /** A new level keeps its text, whose words a step may read. Batches with none share one list of levels. */
  read(count: number, cellAt: (row: number) => Cell): CategoryColumn {
    const { name, type } = this.column;
    const known = this.levels.length;
    const added = new Map<string, number>();
    const blankIsUnseen = this.column.levels && !this.column.blanks && !this.context.schema.partial;
    const codes = new Int32Array(count);
    for (let row = 0; row < count; row++) {
      const cell = textOf(cellAt(row));
      codes[row] = this.codeOf(cell);
      // To a model, the blank is a level as any other.
      if (codes[row] === BLANK && blankIsUnseen) this.countUnseen("");
      if (codes[row] !== UNSEEN) continue;
      const level = cell.trim().normalize();
      if (this.column.levels) this.countUnseen(level);
      codes[row] = known + added.getOrInsert(level, added.size);
    }
    const levels = added.size > 0 ? [...this.levels, ...added.keys()] : this.levels;
    return {
      name,
      type: "category",
      kind: type === "text" || type === "boolean" ? type : undefined,
      codes,
      levels,
    };
  }

  /** A level that was spelt another way gets training's spelling. */
  spell(cell: Cell): string {
    const text = textOf(cell);
    if (text.trim() === "") return this.context.declared === "category" ? text : "";
    if (!this.column.levels) return this.context.rules.isBlank(text) ? "" : text;
    const code = this.codeOf(text);
    if (code === BLANK) return "";
    const isAsItWas =
      code === UNSEEN || this.context.schema.partial || this.levels[code] === text.trim().normalize();
    return isAsItWas ? text : this.levels[code];
  }

  private countUnseen(level: string): void {
    this.unseenCells++;
    this.firstUnseen ??= level;
  }

  private codeOf(cell: string): number {
    const { finder, column } = this;
    const { rules, schema } = this.context;
    if (rules.missing.size > 0 && rules.isBlank(cell)) return BLANK;
    const asItIs = finder.findExactly(cell);
    if (asItIs >= 0) return asItIs;
    const text = cell.trim().normalize();
    if (text === "") return BLANK;
    if (!column.levels) return UNSEEN;
    const exact = finder.findExactly(text);
    if (exact >= 0) return exact;
    const kind = rules.kindOf(text);
    const isGap = kind === "gap" && column.blanks;
    if (isGap || ((kind === "gap" || kind === "dash") && (finder.areCodes || column.type === "boolean")))
      return BLANK;
    // Where not all levels were recorded, "male" may have been one beside "Male".
    const code = !schema.partial
      ? finder.findRespelt(text)
      : finder.findExactly(kind === "number" && !isCode(text) ? String(rules.number(text)) : text);
    return code < 0 ? UNSEEN : code;
  }
}
