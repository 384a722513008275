import { csvFormatRows } from "d3-dsv";

const NEEDS_QUOTES = /[",\r\n]/;

export function formatCell(cell: string): string {
  return NEEDS_QUOTES.test(cell) ? csvFormatRows([[cell]]) : cell;
}

export function formatCells(cells: string[]): string {
  // One test for a row is much quicker than one for each cell.
  return (NEEDS_QUOTES.test(cells.join("")) ? cells.map(formatCell) : cells).join(",");
}

export function formatCsv(rows: string[][]): string {
  // A lone blank cell is quoted, or readers would take its row for an empty line.
  return rows.map((cells) => `${formatCells(cells) || '""'}\n`).join("");
}

/** For a file that people open in a spreadsheet, which would run text that starts like a formula. */
export function asText(value: string | number): string {
  return typeof value === "string" && /^[=+\-@\t\r]/.test(value) && !/^[+-][\d.]+$/.test(value)
    ? `'${value}`
    : String(value);
}
