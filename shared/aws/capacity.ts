// Rough bounds on memory, to refuse a table before the fan-out. A function that runs out anyway says so too.

import { InputError, quote } from "../core/errors.ts";
import { sum } from "../core/numeric/arrays.ts";
import type { Table } from "../core/table/table.ts";
import type { Draft } from "../job/ingest/draft.ts";
import type { JobCell } from "../job/job.ts";
import { definitions } from "../tasks/registry.ts";

const MEGABYTE = 2 ** 20;
const MOST_MEMORY = 10_240;
const RUNTIME_MEGABYTES = 150;
/** While a file is parsed: its columns, their room to grow, and their stored form. */
const BYTES_A_FILE_BYTE = 3;
/** A prepared fold: its matrix, and the learner's own copies of it. */
const BYTES_A_CELL = 8 * 3;
/** Parents, offspring and an optimizer's memory, each also in a checkpoint. */
const BYTES_A_GENE = 4 * 6;
const MOST_COLUMNS_A_CATEGORY = 32;

function check(what: string, bytes: number, memory: number): void {
  const needed = Math.ceil(RUNTIME_MEGABYTES + bytes / MEGABYTE);
  if (needed <= memory) return;
  const remedy =
    needed <= MOST_MEMORY
      ? `Deploy the fleet with "memory": ${needed} or more.`
      : `Lambda allows "memory" up to ${MOST_MEMORY}, so run it without --fleet, or on fewer rows.`;
  throw new InputError(
    `${what} needs about ${needed} MB, and the fleet's functions have ${memory}. ${remedy}`,
  );
}

export function checkFileFits(name: string, size: number, memory: number): void {
  check(`Reading ${quote(name)}`, BYTES_A_FILE_BYTE * size, memory);
}

function checkSearchFits(
  { steps }: JobCell,
  { table, bytes }: { table: Table; bytes: Uint8Array },
  memory: number,
): void {
  const widths = table.columns.map((column) =>
    column.type === "category" ? Math.min(column.levels.length, MOST_COLUMNS_A_CATEGORY) : 1,
  );
  const genes = steps.map(
    ({ task, method, population }) =>
      population * (definitions[task].rowWiseMethods?.includes(method) ? table.rows : widths.length),
  );
  const searching = BYTES_A_CELL * table.rows * sum(widths) + BYTES_A_GENE * Math.max(...genes);
  check("Searching this table", 2 * bytes.length + searching, memory);
}

export function checkJobFits({ job, tables }: Draft, memory: number): void {
  for (const cell of job.cells) {
    const stored = tables.get(cell.table);
    if (stored) checkSearchFits(cell, stored, memory);
  }
}
