import { quote } from "../core/errors.ts";
import { valuesThatOccur } from "../core/table/sparse.ts";
import type { DateOrder, NumberColumn } from "../core/table/table.ts";
import type { CellRules } from "./cell-rules.ts";
import type { RowBatch } from "./grid.ts";
import { DAY_MILLISECONDS, isSwappable, ORDER_REMEDY, orderShown, readInstant } from "./instants.ts";

const SNIFFED_CELLS = 20;
const GREATEST_STRAY_SHARE = 0.05;

interface CellOnLine {
  text: string;
  line: number;
}

/** Whether most of a column's first filled cells are dates; `undefined` while there are none. */
export function startsWithDates(
  { rows }: RowBatch,
  position: number,
  { rules, asText }: { rules: CellRules; asText: boolean },
): boolean | undefined {
  let [filled, dates] = [0, 0];
  for (let row = 0; row < rows.length && filled < SNIFFED_CELLS; row++) {
    const cell = rows[row][position];
    const kind = rules.kindOf(cell);
    if (kind === "number" && !asText && filled === 0) return false;
    if (kind !== "word" && kind !== "number") continue;
    filled++;
    dates += Number(readInstant(String(cell)) !== undefined);
  }
  return filled === 0 ? undefined : 2 * dates > filled;
}

/** Gathers a column that starts with dates. Until the order of day and month is known, it holds both readings. */
export class DateCells {
  /** The orders that some cell shows. */
  readonly shown = new Set<DateOrder>();
  firstSwappable: CellOnLine | undefined;
  firstStray: CellOnLine | undefined;
  private readonly rules: CellRules;
  private readonly times: number[];
  /** What to add to each time if months come first. */
  private readonly shifts: number[];
  private dates = 0;
  private strays = 0;

  /** The column's first `rowsBefore` cells were blank. */
  constructor(rules: CellRules, rowsBefore: number) {
    this.rules = rules;
    this.times = Array.from({ length: rowsBefore }, () => Number.NaN);
    this.shifts = this.times.map(() => 0);
  }

  /** So many cells are not dates that they cannot be typing mistakes. */
  get areCategories(): boolean {
    return this.strays > GREATEST_STRAY_SHARE * (this.dates + this.strays);
  }

  add({ rows, lineOf }: RowBatch, position: number): void {
    for (let row = 0; row < rows.length; row++) {
      const text = String(rows[row][position]);
      const readings = this.rules.isBlank(text) ? undefined : readInstant(text);
      const order = readings && orderShown(readings);
      const swappable = readings && isSwappable(readings);
      this.times.push(readings?.[order ?? "day-first"] ?? Number.NaN);
      this.shifts.push(swappable ? readings["month-first"] - readings["day-first"] : 0);
      if (order) this.shown.add(order);
      if (swappable) this.firstSwappable ??= { text, line: lineOf(row) };
      if (readings) this.dates++;
      else if (["word", "number"].includes(this.rules.kindOf(text))) {
        this.strays++;
        this.firstStray ??= { text, line: lineOf(row) };
      }
    }
  }

  toColumn(name: string, dateOrder: DateOrder | undefined): NumberColumn {
    const share = Number(dateOrder === "month-first");
    const values = new Float64Array(this.times).map(
      (time, row) => (time + share * this.shifts[row]) / DAY_MILLISECONDS,
    );
    return { name, type: "number", kind: "date", dateOrder, values };
  }
}

/** Numbers that all spell days, as 20240313 does, become dates. */
export function withCompactDates(column: NumberColumn): NumberColumn {
  const known = new Map<number, number>();
  for (const value of valuesThatOccur(column)) {
    if (Number.isNaN(value) || known.has(value)) continue;
    const readings = Number.isInteger(value) ? readInstant(String(value)) : undefined;
    if (!readings) return column;
    known.set(value, readings["day-first"] / DAY_MILLISECONDS);
  }
  if (known.size === 0) return column;
  return { ...column, kind: "date", values: column.values.map((value) => known.get(value) ?? Number.NaN) };
}

/** The order that the columns show, if they agree on one. */
export function commonOrder(columns: (DateCells | undefined)[]): DateOrder | undefined {
  const orders = new Set(columns.flatMap((dates) => (dates && !dates.areCategories ? [...dates.shown] : [])));
  return orders.size === 1 ? [...orders][0] : undefined;
}

/** The column's order, or what is wrong with its dates. `usual` is the order that other columns show. */
export function settleOrder(
  { shown, firstStray, firstSwappable }: DateCells,
  { given, usual }: { given?: DateOrder; usual?: DateOrder },
): { order?: DateOrder; fault?: CellOnLine & { advice: string } } {
  if (firstStray) {
    return {
      fault: {
        ...firstStray,
        advice: `among dates. Repair it, count it as blank with --missing ${quote(firstStray.text)}`,
      },
    };
  }
  const order = given ?? (shown.size === 1 ? [...shown][0] : shown.size === 0 ? usual : undefined);
  if (order || !firstSwappable) return { order };
  return { fault: { ...firstSwappable, advice: `where day and month could be swapped. ${ORDER_REMEDY}` } };
}
