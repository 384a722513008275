import { buffer } from "node:stream/consumers";
import { schemaOf } from "../../shared/core/table/schema.ts";
import { namesOf } from "../../shared/core/table/table.ts";
import { readTable } from "../../shared/formats/read-table.ts";
import { rewriteTable, unchangedRows } from "../../shared/formats/rewrite.ts";
import { openLaterTable } from "../../shared/formats/schema/later-table.ts";
import { sourceOf } from "../support/tables.js";

export const read = (name, content, options) => readTable(sourceOf(content, { name }), options);

/** Each column's cells by its name, with null for a blank. */
export async function columnsOf(name, content, options) {
  const cellsOf = ({ values, codes, levels }) =>
    values
      ? Array.from(values, (value) => (Number.isNaN(value) ? null : value))
      : Array.from(codes, (code) => levels[code] ?? null);
  const { table } = await read(name, content, options);
  return Object.fromEntries(table.columns.map((column) => [column.name, cellsOf(column)]));
}

/** Writes the table again, as a job that changes nothing would. */
export async function convert(name, content, { format = "csv", plan = unchangedRows, ...options } = {}) {
  const { table } = await read(name, content, options);
  const schema = schemaOf(table, namesOf(table.columns));
  const later = await openLaterTable(sourceOf(content, { name }), { schema, needed: [] }, options);
  return buffer(rewriteTable(later, plan(later.reader.names), format));
}

export const toCsvText = async (name, content, options) => String(await convert(name, content, options));
