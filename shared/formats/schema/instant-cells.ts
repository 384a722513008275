import type { ColumnSchema } from "../../core/table/schema.ts";
import type { DateOrder } from "../../core/table/table.ts";
import { isGapOrDash } from "../cell-rules.ts";
import type { Cell } from "../grid.ts";
import { textOf } from "../grid.ts";
import { DAY_MILLISECONDS, isSwappable, ORDER_REMEDY, orderShown, readInstant } from "../instants.ts";
import type { CellContext } from "./cell-context.ts";
import { Convention, cellError } from "./cell-context.ts";

/** As pandas and JavaScript write a date in JSON. These 13 digits span the years 2001 to 2286. */
const EPOCH_MILLISECONDS = /^\d{13}$/;

export class InstantCells {
  /** For swappable dates. Where neither options nor training give one, the file may show it. */
  order: DateOrder | undefined;
  private readonly column: ColumnSchema;
  private readonly context: CellContext;
  private readonly orders = new Convention<DateOrder>();

  constructor(column: ColumnSchema, context: CellContext) {
    this.column = column;
    this.context = context;
    this.order = context.options.dateOrder ?? column.dateOrder;
  }

  /** Days since 1970, or NaN for a blank. */
  valueOf(cell: Cell): number {
    const { column, orders } = this;
    const text = textOf(cell).trim();
    if (this.context.rules.isBlank(text)) return Number.NaN;
    const readings = readInstant(text);
    if (!readings) {
      if (isGapOrDash(text)) return Number.NaN;
      if (EPOCH_MILLISECONDS.test(text)) return Number(text) / DAY_MILLISECONDS;
      throw cellError(text, column, "where a date is needed. Repair it, or count it as blank with --missing");
    }
    const shown = orderShown(readings);
    const order = isSwappable(readings) ? this.order : (shown ?? "day-first");
    if (!order) throw cellError(text, column, `where day and month could be swapped. ${ORDER_REMEDY}`);
    if (shown) orders.show(shown);
    else if (isSwappable(readings)) orders.assume(order);
    if (orders.inConflict && !this.context.options.dateOrder)
      throw cellError(text, column, `and the column's dates are not all ${this.order}. ${ORDER_REMEDY}`);
    return readings[order] / DAY_MILLISECONDS;
  }

  spell(cell: Cell): string {
    const text = textOf(cell);
    return this.context.rules.isBlank(text) || isGapOrDash(text.trim()) ? "" : text;
  }
}
