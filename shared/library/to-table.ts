import { InputError, quote } from "../core/errors.ts";
import type { Column, NumberColumn, Table } from "../core/table/table.ts";
import { findName, loosely } from "../core/table/table.ts";
import { CellRules } from "../formats/cell-rules.ts";
import { ColumnBuilder } from "../formats/column-builder.ts";
import { finishColumn } from "../formats/column-meaning.ts";
import { withCompactDates } from "../formats/date-cells.ts";
import type { Cell as FileCell } from "../formats/grid.ts";
import type { ReadOptions } from "../formats/source.ts";
import type { Cell, Cells, Frame } from "./frame.ts";
import { isList } from "./frame.ts";

const SUBJECT = "the data";

function isBlank(cell: Cell): boolean {
  return cell === null || cell === undefined || cell === "" || Number.isNaN(cell);
}

/** A program's value as a file would hold it. */
export function asFileCell(cell: Cell, name: string, index: number): FileCell {
  if (typeof cell === "string" || Number.isFinite(cell)) return cell as FileCell;
  if (isBlank(cell)) return "";
  if (cell instanceof Date) return Number.isNaN(cell.getTime()) ? "" : cell.toISOString();
  if (typeof cell === "boolean" || typeof cell === "bigint") return String(cell);
  const [held, remedy] =
    typeof cell === "number" ? [cell, "a finite number, or null"] : ["an object", "a number or a text"];
  throw new InputError(`Column ${quote(name)} holds ${held} at index ${index}. Use ${remedy}.`);
}

function toNumbers(name: string, cells: Cells): NumberColumn | undefined {
  const values = new Float64Array(cells.length);
  for (let row = 0; row < values.length; row++) {
    const cell = cells[row];
    if (isBlank(cell)) values[row] = Number.NaN;
    else if (typeof cell !== "number" && typeof cell !== "bigint") return undefined;
    else values[row] = Number(asFileCell(cell, name, row)) + 0;
  }
  return { name, type: "number", values };
}

export interface ColumnOptions extends Pick<ReadOptions, "dateOrder" | "ignore"> {
  categorical?: boolean;
  isTarget?: boolean;
}

/** Text is read as it is in a file that declares it so: as dates, booleans or amounts if it is those. */
export function toColumn(
  name: string,
  cells: Cells,
  { categorical, isTarget, ...options }: ColumnOptions = {},
): Column {
  const numbers = categorical ? undefined : toNumbers(name, cells);
  if (numbers) return isTarget ? numbers : withCompactDates(numbers);
  const rules = new CellRules({ names: [name] }, { categorical: categorical ? [name] : [] });
  const rows = Array.from(cells, (cell, row) => [asFileCell(cell, name, row)]);
  const build = (mayBeDates: boolean): Column | undefined => {
    const builder = new ColumnBuilder({ name, position: 0, asText: true, mayBeDates, isHeld: true }, rules);
    builder.add({ rows, lineOf: (row) => row + 1 });

    return finishColumn(builder, {
      fileName: SUBJECT,
      rules,
      options,
      types: [{ kind: "category" }],
      notes: [],
    });
  };
  return build(!categorical && !isTarget) ?? (build(false) as Column);
}

/** The features with the target as a last column, under a name that none of them has. */
export function toTable(
  frame: Frame,
  targets: Cells,
  { categorical = [], dateOrder, ignore }: Pick<ReadOptions, "categorical" | "dateOrder" | "ignore">,
): { table: Table; target: string } {
  if (!isList(targets) || targets.length !== frame.rows) {
    throw new InputError(`The targets must be a list with one value for each of the ${frame.rows} rows.`);
  }
  const coded = new Set(categorical.map((name) => findName(frame.names, name)));
  let target = "target";
  while (frame.names.some((name) => loosely(name) === target)) target += "_";
  const features = frame.names.map((name, position) =>
    toColumn(name, frame.column(position), { categorical: coded.has(position), dateOrder, ignore }),
  );
  return {
    table: { rows: frame.rows, columns: [...features, toColumn(target, targets, { isTarget: true })] },
    target,
  };
}
