import { InputError, quote } from "../core/errors.ts";
import { type Column, findName, type Table } from "../core/table/table.ts";
import { type Cell, type Cells, type Frame, isList } from "./frame.ts";

function isBlank(cell: Cell): boolean {
  return cell === null || cell === undefined || cell === "" || Number.isNaN(cell);
}

function toNumbers(name: string, cells: Cells): Float64Array | undefined {
  const values = new Float64Array(cells.length);
  for (let row = 0; row < values.length; row++) {
    const cell = cells[row];
    if (isBlank(cell)) values[row] = Number.NaN;
    else if (typeof cell !== "number" && typeof cell !== "bigint") return undefined;
    else if (Number.isFinite(Number(cell))) values[row] = Number(cell) + 0;
    else
      throw new InputError(
        `Column ${quote(name)} holds ${cell} at index ${row}. Use a finite number, or null.`,
      );
  }
  return values;
}

export function toColumn(name: string, cells: Cells, categorical: boolean): Column {
  const values = categorical ? undefined : toNumbers(name, cells);
  if (values) return { name, type: "number", values };
  const levels = new Map<string, number>();
  const codes = Int32Array.from(cells, (cell, row) => {
    if (isBlank(cell)) return -1;
    if (typeof cell === "object") {
      throw new InputError(`Column ${quote(name)} holds an object at index ${row}. Use a number or a text.`);
    }
    const text = String(cell);
    return levels.get(text) ?? levels.set(text, levels.size).size - 1;
  });
  return { name, type: "category", codes, levels: [...levels.keys()] };
}

/** The features with the target as a last column, under a name that none of them has. */
export function toTable(
  frame: Frame,
  targets: Cells,
  categorical: string[] = [],
): { table: Table; target: string } {
  if (!isList(targets) || targets.length !== frame.rows) {
    throw new InputError(`The targets must be a list with one value for each of the ${frame.rows} rows.`);
  }
  const coded = new Set(categorical.map((name) => findName(frame.names, name)));
  let target = "target";
  while (frame.names.includes(target)) target += "_";
  const features = frame.names.map((name, position) =>
    toColumn(name, frame.column(position), coded.has(position)),
  );
  return { table: { rows: frame.rows, columns: [...features, toColumn(target, targets, false)] }, target };
}
