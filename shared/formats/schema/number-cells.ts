import type { ColumnSchema } from "../../core/table/schema.ts";
import type { DecimalMark } from "../../core/table/table.ts";
import { HOURS, PERCENT } from "../../core/table/table.ts";
import { BOOLEAN, isGapOrDash } from "../cell-rules.ts";
import type { Cell } from "../grid.ts";
import { textOf } from "../grid.ts";
import { LineError } from "../lines.ts";
import { ambiguousMark, findDecimalMark, isNumberUnderSomeMark, plainSpelling } from "../numbers.ts";
import { scanDecimal } from "../scan.ts";
import { splitUnit } from "../units.ts";
import type { CellContext } from "./cell-context.ts";
import { cellError } from "./cell-context.ts";

/** In a column of percentages that stayed within 100%, a bare number above this has lost its sign. */
const GREATEST_BARE_SHARE = 1.5;
/** Where training's fractions had at most this many digits before the mark, 1,234 is unlikely to be a thousand. */
const SMALL_DIGITS = 2;
const THOUSAND_DIGITS = 4;
const MARK_OF_SEPARATOR: Record<string, DecimalMark> = { ",": ".", ";": "," };

export class NumberCells {
  /** A point in this column is a decimal mark, so plain numbers can take the quick scan. */
  readonly takesPoints: boolean;
  private readonly takesAnyNumber: boolean;
  private readonly column: ColumnSchema;
  private readonly context: CellContext;
  /** The mark that options or the format fix. */
  private readonly fixed: DecimalMark | undefined;

  constructor(column: ColumnSchema, context: CellContext) {
    this.column = column;
    this.context = context;
    this.takesAnyNumber = context.rules.missing.size === 0 && column.unit !== PERCENT;
    this.fixed = context.declared === "number" ? "." : context.options.decimal;
    this.takesPoints = this.fixed
      ? this.fixed === "."
      : this.markOfAmbiguous(".") === "." && !context.marks.contradicts(".");
  }

  /** NaN for a blank. */
  valueOf(cell: Cell): number {
    const quick = typeof cell === "number" ? cell : this.takesPoints ? scanDecimal(cell, ".") : Number.NaN;
    return this.takesAnyNumber && Number.isFinite(quick) ? quick + 0 : this.readSlowly(cell, quick);
  }

  private readSlowly(cell: Cell, quick: number): number {
    if (Number.isFinite(quick)) return this.checkBare(cell, quick + 0);
    const plain = this.plainOf(textOf(cell));
    return plain === "" ? Number.NaN : Number(plain) + 0;
  }

  /** As other programs write numbers. A cell that is none stays as it is, and so does a time such as 9:30. */
  spell(cell: Cell): string {
    const text = textOf(cell);
    const isPlain = typeof cell === "number" || (this.takesPoints && !Number.isNaN(scanDecimal(text, ".")));
    if (isPlain) return this.context.rules.listsNumber(Number(text)) ? "" : text;
    try {
      const plain = this.plainOf(text);
      return plain !== "" && this.column.unit === HOURS ? text : plain;
    } catch (error) {
      if (error instanceof LineError) return text;
      throw error;
    }
  }

  private checkBare(cell: Cell, value: number): number {
    const { column } = this;
    if (this.context.rules.listsNumber(value)) return Number.NaN;
    if (column.unit === PERCENT && column.withinOne && Math.abs(value) > GREATEST_BARE_SHARE)
      throw cellError(
        cell,
        column,
        `which held percentages in training. Write it as ${value}% or as a fraction`,
      );
    return value;
  }

  /**
   * The decimal mark for a cell such as 1.234, whose own mark is `written`. It is training's, unless the column
   * held only small fractions, or a new separator brings a mark under which the cell is more like training's.
   */
  private markOfAmbiguous(written: DecimalMark): DecimalMark {
    const { schema, separator = "" } = this.context;
    const { whole = false, digits = Infinity } = this.column;
    if (!whole && digits <= SMALL_DIGITS && separator !== ",") return written;
    const implied = separator === schema.separator ? undefined : MARK_OF_SEPARATOR[separator];
    const heldThousands = whole && digits >= THOUSAND_DIGITS;
    return implied && (written === implied) !== heldThousands ? implied : (schema.decimal ?? ".");
  }

  private markOf(text: string): DecimalMark {
    if (this.fixed) return this.fixed;
    const { marks } = this.context;
    const [written, shown] = [ambiguousMark(text), findDecimalMark([text])];
    const mark = written ? this.markOfAmbiguous(written) : (shown ?? ".");
    if (written) marks.assume(mark);
    else if (shown) marks.show(shown);
    if ((written || shown) && marks.inConflict)
      throw cellError(
        text,
        this.column,
        'and the file\'s decimal mark is not training\'s. Name it with --decimal "," or "."',
      );
    return mark;
  }

  private plainOf(cell: string): string {
    const { column } = this;
    const { rules } = this.context;
    const text = cell.trim();
    if (text === "" || rules.missing.has(text) || isGapOrDash(text)) return "";
    if (column.whole && column.withinOne && BOOLEAN.test(text)) return /^t/i.test(text) ? "1" : "0";
    const { unit } = splitUnit(text);
    const isPercent = unit === PERCENT;
    if (unit && unit !== column.unit && (column.unit || unit === HOURS))
      throw cellError(text, column, `whose unit in training was ${column.unit ?? "none"}. Convert it`);
    // If training had bare numbers above 1, such as 45, then 45% here means 45 and not 0.45.
    const written = isPercent && !column.unit && !column.withinOne ? text.replace(PERCENT, "") : text;
    const plain = plainSpelling(written, this.markOf(text));
    if (plain === undefined) {
      const remedy = isNumberUnderSomeMark(text)
        ? "name its mark with --decimal"
        : "count it as blank with --missing";
      throw cellError(text, column, `where a number is needed. Repair it, or ${remedy}`);
    }
    const value = Number(plain);
    const isBlank = unit ? rules.listsNumber(value) : Number.isNaN(this.checkBare(text, value));
    return isBlank ? "" : plain;
  }
}
