// origins.csv, which `sample` writes beside its data file.

import { range } from "../core/numeric/arrays.ts";
import type { Origins } from "../core/table/origins.ts";
import { namesOf } from "../core/table/table.ts";
import { readTable } from "./read-table.ts";
import type { Source } from "./source.ts";

export const ORIGINS_FILE = "origins.csv";
export const ORIGINS_HEADER = ["source_row", "mixed_with_row"];

/** Where the origins would be, if this path or address is that of a job's data file. */
export function originsBeside(name: string): string | undefined {
  const [, folder] = /^(.*[\\/]|)data\.(?:csv|parquet|xlsx)$/s.exec(name) ?? [];
  return folder === undefined ? undefined : folder + ORIGINS_FILE;
}

/** Absent if the file is some other, or of a table with other rows. */
export async function readOrigins(source: Source, rows: number): Promise<Origins | undefined> {
  const { table } = await readTable(source, { header: 1, separator: "," });
  if (table.rows !== rows || String(namesOf(table.columns)) !== String(ORIGINS_HEADER)) return undefined;
  const [sources, partners] = table.columns.map((column) =>
    Int32Array.from(range(rows), (row) => (column.type === "number" ? column.values[row] || 0 : 0) - 1),
  );
  return sources.includes(-1) ? undefined : { sources, partners };
}
