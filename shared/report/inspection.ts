import { quote } from "../core/errors.ts";
import { argsortDown, sum, tally } from "../core/numeric/arrays.ts";
import type { ColumnKind } from "../core/table/schema.ts";
import { kindOf } from "../core/table/schema.ts";
import type { Column } from "../core/table/table.ts";
import { PERCENT } from "../core/table/table.ts";
import { alignColumns, count, figure, plain } from "../core/wording.ts";
import { instantText } from "../formats/instants.ts";
import type { Reading } from "../formats/read-table.ts";

const LEVELS_SHOWN = 5;

export interface ColumnSummary {
  name: string;
  type: ColumnKind;
  missing: number;
  min?: number;
  mean?: number;
  max?: number;
  unit?: string;
  /** Of dates, in ISO 8601. */
  first?: string;
  last?: string;
  levels?: number;
  commonest?: string[];
}

export interface Inspection {
  rows: number;
  columns: ColumnSummary[];
  notes: string[];
}

function summarise(column: Column): ColumnSummary {
  const [name, type] = [column.name, kindOf(column)];
  if (column.type === "category") {
    const counts = tally(column.codes, column.levels.length);
    const commonest = argsortDown(counts).slice(0, LEVELS_SHOWN);
    const missing = column.codes.length - sum(counts);
    return {
      name,
      type,
      missing,
      levels: counts.length,
      commonest: commonest.map((code) => column.levels[code]),
    };
  }
  const { values } = column;
  let min = Infinity;
  let max = -Infinity;
  let total = 0;
  let present = 0;
  for (let row = 0; row < values.length; row++) {
    const value = values[row];
    if (Number.isNaN(value)) continue;
    if (value < min) min = value;
    if (value > max) max = value;
    total += value;
    present++;
  }
  const summary = { name, type, missing: values.length - present, unit: column.unit };
  if (present === 0) return summary;
  if (type !== "date") return { ...summary, min, mean: total / present, max };
  return { ...summary, first: instantText(min), last: instantText(max) };
}

export function inspectTable({ table, notes }: Reading): Inspection {
  return { rows: table.rows, columns: table.columns.map(summarise), notes };
}

function valuesText(summary: ColumnSummary): string {
  const { min, mean = 0, max = 0, levels = 0, commonest, first, last, unit } = summary;
  if (first) return `${first} to ${last}`;
  if (commonest)
    return `${count(levels, "level")}: ${commonest.map(quote).join(", ")}${levels > LEVELS_SHOWN ? ", …" : ""}`;
  if (min === undefined) return "";
  const values = `${figure(min)} to ${figure(max)}, mean ${figure(mean)}`;
  return unit ? `${values} (${unit === PERCENT ? "from percentages" : unit})` : values;
}

export function inspectionText({ rows, columns, notes }: Inspection): string {
  const lines = columns.map((column) => [
    plain(column.name),
    column.type,
    String(column.missing),
    valuesText(column),
  ]);
  const table = alignColumns([["column", "type", "missing", "values"], ...lines]);
  return [`${count(rows, "row")}, ${count(columns.length, "column")}`, ...notes, "", ...table].join("\n");
}
