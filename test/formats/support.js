import { buffer } from "node:stream/consumers";
import { readTable } from "../../shared/formats/read-table.ts";
import { keepColumns, rewriteTable } from "../../shared/formats/rewrite.ts";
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

const keepAll = (names) => keepColumns(names, [...names.keys()]);

export function convert(name, content, { format = "csv", plan = keepAll, ...options } = {}) {
  return buffer(rewriteTable(sourceOf(content, { name }), options, plan, format));
}

export const toCsvText = async (name, content, options) => String(await convert(name, content, options));
